// The lab has one node, which every test shares. These wordings are the kubelet's and the node controller's.
import { describe, expect, test } from 'vitest';
import { pending, worker } from '../../harness/rules/placement';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const down = (status: string, reason: string, message: string, spec: object = {}) =>
  worker('n1', spec, {}, [{ type: 'Ready', status, reason, message }]);
const lost = (spec: object = {}) => down('Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting node status.', spec);
const creating = k.pod('a', k.waiting('ContainerCreating'), { ip: '' });
const NO_SOCKET =
  'rpc error: code = Unavailable desc = connection error: dial unix /run/containerd/containerd.sock: connect: connection refused';
const STALLED = '→ error rollout.stalled Deployment/api';

describe('node.not-ready', () => {
  test('is one finding, with its pods as effects', () => {
    const { outline, first } = k.diagnose([...k.stuck(), lost(), creating]);
    expect(outline).toEqual(['error node.not-ready Node/n1', STALLED]);
    expect(first.summary).toBe('Node n1 is not ready: its kubelet has stopped reporting.');
  });

  test('does not explain a pod on another node', () => {
    const elsewhere = k.pod('a', k.waiting('ContainerCreating'), { ip: '', spec: { nodeName: 'n2' } });
    expect(k.diagnose([...k.stuck(), lost(), worker('n2'), elsewhere]).outline).toEqual([
      'error node.not-ready Node/n1',
    ]);
  });

  test('explains its taint', () => {
    const node = lost({ taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }] });
    const refused = pending('1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }');
    expect(k.diagnose([...k.stuck(), node, refused]).outline).toEqual([
      'error node.not-ready Node/n1',
      '→ error schedule.taint Deployment/api',
      `→ ${STALLED}`,
    ]);
  });

  test('explains logs that cannot be fetched', () => {
    const { outline } = explain(
      'NAME   STATUS     ROLES    AGE   VERSION',
      'n1     NotReady   <none>   9d    v1.30.1',
      '$ kubectl get pods -o wide',
      'NAME   READY   STATUS    RESTARTS   AGE   IP         NODE',
      'web    1/1     Running   0          9d    10.1.0.4   n1',
      '$ kubectl exec web -- ls',
      'Error from server: error dialing backend: dial tcp n1:10250: connect: connection refused',
    );
    expect(outline).toEqual(['error node.not-ready Node/n1', '→ error api.kubelet-unreachable']);
  });

  test('is not a node that is ready again, joining or being removed', () => {
    const pod = k.pod('a', k.running());
    expect(
      k.diagnose([...k.settled(), worker('n1'), pod, k.event(pod, 'NodeNotReady', 'Node is not ready')]).outline,
    ).toEqual([]);
    const joining = { ...lost(), metadata: { name: 'n1', creationTimestamp: k.ago(20) } };
    const leaving = lost({ taints: [{ key: 'ToBeDeletedByClusterAutoscaler', effect: 'NoSchedule' }] });
    for (const node of [joining, leaving]) expect(k.diagnose([node]).outline).toEqual(['info node.not-ready Node/n1']);
    const { outline } = explain(
      'LAST SEEN   TYPE     REASON         OBJECT    MESSAGE',
      '9m          Normal   NodeNotReady   node/n1   Node n1 status is now: NodeNotReady',
      '8m          Normal   NodeReady      node/n1   Node n1 status is now: NodeReady',
    );
    expect(outline).toEqual([]);
  });
});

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

describe('node.pressure', () => {
  const evicted = (message: string) =>
    k.pod('e', undefined, { status: { phase: 'Failed', reason: 'Evicted', message } });
  const forMemory = evicted('The node was low on resource: memory. Container main was using 3Gi, request is 0.');

  test('explains its taint', () => {
    const taints = [{ key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' }];
    const node = worker('n1', { taints }, {}, [{ type: 'DiskPressure', status: 'True' }]);
    const refused = pending('1 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }');
    const { outline, first } = k.diagnose([...k.stuck(), node, refused]);
    expect(outline).toEqual(['error node.pressure Node/n1', '→ error schedule.taint Deployment/api', `→ ${STALLED}`]);
    expect(first.brief).toBe('n1 is low on disk space');
  });

  test('is not a pod that was evicted once', () => {
    expect(k.diagnose([...k.settled(), worker('n1'), k.pod('a', k.running()), forMemory]).outline).toEqual([]);
  });

  test('a pod’s own limit is not laid on the node', () => {
    const overLimit = evicted('Pod ephemeral local storage usage exceeds the total limit of containers 10Mi.');
    const { outline, first } = k.diagnose([...k.settled(), worker('n1'), k.pod('a', k.running()), overLimit]);
    expect(outline).toEqual(['error node.pressure Deployment/api']);
    expect(first.brief).toBe('evicted: wrote over 10Mi');
  });
});

test.for<[string, string[]]>([
  ['n1   NotReady   <none>   3d   v1.29.0', ['error node.not-ready Node/n1']],
  [
    'E0301 10:00:00.1 7 run.go:74] "command failed" err="failed to run Kubelet: running with swap on is not supported"',
    ['error node.not-ready'],
  ],
  ['0/1 nodes are available: 1 node(s) were not ready.', ['error node.not-ready', '→ error schedule.taint']],
  [
    '0/1 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }.',
    ['error node.pressure', '→ error schedule.taint'],
  ],
  ['The node was low on resource: ephemeral-storage.', ['error node.pressure']],
  ['PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s', ['error node.runtime-down']],
  [
    '[ERROR CRI]: container runtime is not running: unknown service runtime.v1alpha2.RuntimeService',
    ['error node.runtime-down'],
  ],
  ['"Skipping pod synchronization" err="PLEG is not healthy: pleg has yet to be successful"', []],
  ['Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?', []],
])('a bare line: %s', ([line, outline]) => {
  expect(explain(line).outline).toEqual(outline);
});
