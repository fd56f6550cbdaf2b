import { describe, expect, test } from 'vitest';
import { down, newNode } from '../../harness/rules/nodes';
import { pending, worker } from '../../harness/rules/placement';
import { explain, testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const lost = (spec: object = {}) => down('Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting node status.', spec);
const creating = k.pod('a', k.waiting('ContainerCreating'), { ip: '' });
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

testPastes([
  ['n1   NotReady   <none>   3d   v1.29.0', ['error node.not-ready Node/n1']],
  [
    'E0301 10:00:00.1 7 run.go:74] "command failed" err="failed to run Kubelet: running with swap on is not supported"',
    ['error node.not-ready'],
  ],
  ['0/1 nodes are available: 1 node(s) were not ready.', ['error node.not-ready', '→ error schedule.taint']],
]);

describe('a node that is joining', () => {
  test.for<[string, string[]]>([
    [
      'NetworkReady=false cni plugin not initialized',
      ['error network.cni-not-ready Node/w9', '→ error node.not-ready Node/w9'],
    ],
    ['container runtime is down', ['error node.runtime-down Node/w9']],
    ['CSINode is not yet initialized', ['error node.not-ready Node/w9']],
  ])('may say %s', ([message, later]) => {
    expect(k.diagnose([newNode(20, message)]).outline).toEqual(['info node.not-ready Node/w9']);
    expect(k.diagnose([newNode(900, message)]).outline).toEqual(later);
  });

  test('keeps pods off for now', () => {
    const pod = pending('7 node(s) had untolerated taint {node.kubernetes.io/not-ready: }');
    expect(k.diagnose([...k.stuck(), newNode(20), pod]).outline).toEqual([
      'info schedule.taint Deployment/api',
      'info node.not-ready Node/w9',
    ]);
  });

  test('in a table is told by its age', () => {
    const table = (age: string) =>
      explain(
        'NAME STATUS   ROLES  AGE VERSION',
        'w1   Ready    <none> 40d v1.33.1',
        `w9   NotReady <none> ${age} v1.33.1`,
      ).outline;
    expect([table('12s'), table('12m')]).toEqual([['info node.not-ready Node/w9'], ['error node.not-ready Node/w9']]);
  });
});

test('a dead node is blamed only if it would take the pod', () => {
  const [team, unreachable] = ['team', 'node.kubernetes.io/unreachable'].map((key) => ({ key, effect: 'NoSchedule' }));
  const causeOfTaint = (taints: object[]) => {
    const dead = worker('w2', { taints }, {}, [{ type: 'Ready', status: 'Unknown', reason: 'NodeStatusUnknown' }]);
    const nodes = [worker('w1', { taints: [team] }), dead];
    const { findings, outline } = k.diagnose([...k.stuck(), ...nodes, pending('7 node(s) had untolerated taint(s)')]);
    return [findings.find(({ cause }) => cause === 'schedule.taint')!.brief, outline];
  };
  expect(causeOfTaint([unreachable, team])).toEqual([
    'taint team not tolerated',
    ['error schedule.taint Deployment/api', '→ error rollout.stalled Deployment/api', 'error node.not-ready Node/w2'],
  ]);
  expect(causeOfTaint([unreachable])).toEqual([
    'taint unreachable not tolerated',
    [
      'error node.not-ready Node/w2',
      '→ error schedule.taint Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ],
  ]);
});
