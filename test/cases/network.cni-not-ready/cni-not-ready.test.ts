import { describe, expect, test } from 'vitest';
import { testSandboxErrors } from '../../harness/rules/network';
import * as k from '../../harness/rules/world';

describe('a sandbox with no network', () => {
  testSandboxErrors('network.cni-not-ready', [
    'open /run/flannel/subnet.env: no such file or directory',
    'failed to find plugin "bridge" in path [/opt/cni/bin]',
  ]);

  test('is the node’s fault where its condition says so', () => {
    const message =
      'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized';
    const node = {
      ...k.node('n1'),
      status: { conditions: [{ type: 'Ready', status: 'False', reason: 'KubeletNotReady', message }] },
    };
    expect(k.diagnose([node]).outline).toEqual([
      'error network.cni-not-ready Node/n1',
      '→ error node.not-ready Node/n1',
    ]);
  });
});

const STALLED = ['error rollout.stalled Deployment/api'];

test('a sandbox gets its tries from the pod’s placement on', () => {
  const outline = (placed: number, text: string) => {
    const conditions = [{ type: 'PodScheduled', status: 'True', lastTransitionTime: k.ago(placed) }];
    const pod = k.pod('a', k.waiting('ContainerCreating'), { ip: '', status: { conditions } });
    return k.diagnose([...k.stuck(), pod, k.event(pod, 'FailedCreatePodSandBox', text, { at: 1 })]).outline;
  };
  const known = 'failed to setup network for sandbox "1f": plugin type="cilium-cni" failed (add): not yet';
  expect([outline(14, known), outline(14, 'odd')]).toEqual([[], []]);
  expect([outline(60, known), outline(60, 'odd')]).toEqual([k.stalling('network.cni-not-ready'), STALLED]);
});
