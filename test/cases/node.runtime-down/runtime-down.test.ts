import { describe, expect, test } from 'vitest';
import { down } from '../../harness/rules/nodes';
import { worker } from '../../harness/rules/placement';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const creating = k.pod('a', k.waiting('ContainerCreating'), { ip: '' });
const NO_SOCKET =
  'rpc error: code = Unavailable desc = connection error: dial unix /run/containerd/containerd.sock: connect: connection refused';
const STALLED = '→ error rollout.stalled Deployment/api';

describe('node.runtime-down', () => {
  const sandbox = (at: number) => k.event(creating, 'FailedCreatePodSandBox', NO_SOCKET, { at });

  test('takes the place of node.not-ready', () => {
    const node = down('False', 'KubeletNotReady', 'container runtime is down');
    expect(k.diagnose([...k.stuck(), node, creating, sandbox(6)]).outline).toEqual([
      'error node.runtime-down Node/n1',
      STALLED,
    ]);
  });

  test('is seen before the node’s status changes, and not long after', () => {
    expect(k.diagnose([...k.stuck(), worker('n1'), creating, sandbox(6)]).outline).toEqual([
      'error node.runtime-down Node/n1',
      STALLED,
    ]);
    expect(k.diagnose([...k.settled(), worker('n1'), k.pod('a', k.running()), sandbox(100)]).outline).toEqual([]);
  });
});

testPastes([
  ['PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s', ['error node.runtime-down']],
  [
    '[ERROR CRI]: container runtime is not running: unknown service runtime.v1alpha2.RuntimeService',
    ['error node.runtime-down'],
  ],
  ['"Skipping pod synchronization" err="PLEG is not healthy: pleg has yet to be successful"', []],
  ['Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?', []],
]);
