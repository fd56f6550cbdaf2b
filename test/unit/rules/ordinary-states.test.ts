// States that pass by themselves or are meant, each beside the fault that it resembles.
import { describe, expect, test } from 'vitest';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const problems = ({ outline }: { outline: string[] }) => outline.filter((line) => !line.startsWith('info'));
const STALLED = ['error rollout.stalled Deployment/api'];
const NOT_READY = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' };

function newNode(age: number, message = 'NetworkReady=false cni plugin not initialized') {
  const ready = { type: 'Ready', status: 'False', reason: 'KubeletNotReady', message };
  const node = worker('w9', { taints: [NOT_READY] }, {}, [ready]);
  return { ...node, metadata: { ...node.metadata, creationTimestamp: k.ago(age) } };
}

describe('a node that is joining', () => {
  test.for([
    ['NetworkReady=false cni plugin not initialized', 'network.cni-not-ready'],
    ['container runtime is down', 'node.runtime-down'],
    ['CSINode is not yet initialized', 'node.not-ready'],
  ])('may say %s', ([message, cause]) => {
    expect(k.diagnose([newNode(20, message)]).outline).toEqual(['info node.not-ready Node/w9']);
    expect(k.diagnose([newNode(900, message)]).outline[0]).toBe(`error ${cause} Node/w9`);
  });

  test('keeps pods off for now', () => {
    const pod = pending('7 node(s) had untolerated taint {node.kubernetes.io/not-ready: }');
    expect(problems(k.diagnose([...k.stuck(), newNode(20), pod]))).toEqual([]);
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

describe('a scale-up', () => {
  const waiting = (age: number) => pending('7 Insufficient cpu', {}, { meta: { creationTimestamp: k.ago(age) } });
  const nominated = k.event(k.pod('other', undefined), 'Nominated', 'Pod should schedule on: nodeclaim/spot-x1');
  const signs = {
    'another pod’s event': nominated,
    'a node that is joining': newNode(15),
    'Karpenter’s nodes': worker('w1', {}, { 'karpenter.sh/nodepool': 'spot' }),
  };
  const full = k.stalling('schedule.insufficient-resources');

  test.for(Object.entries(signs))('is shown by %s, for a while and unless it is refused', ([, sign]) => {
    const refusal = k.event(
      waiting(40),
      'FailedScheduling',
      'Failed to schedule pod, no instance type has enough resources',
    );
    expect(problems(k.diagnose([...k.stuck(), sign, waiting(40)]))).toEqual([]);
    expect(problems(k.diagnose([...k.stuck(), sign, waiting(200)]))).toEqual(full);
    expect(problems(k.diagnose([...k.stuck(), sign, waiting(40), refusal]))).toEqual(full);
  });

  test('that is announced has 10 minutes, also in a list of events', () => {
    const announced = (age: number) => {
      const event = k.event(waiting(age), 'TriggeredScaleUp', 'pod triggered scale-up: [{pool 3->4 (max: 9)}]', {
        at: age,
      });
      return problems(k.diagnose([...k.stuck(), waiting(age), { ...event, firstTimestamp: k.ago(age) }]));
    };
    expect([announced(400), announced(700)]).toEqual([[], full]);
    const { outline } = explain(
      'LAST SEEN   TYPE      REASON             OBJECT      MESSAGE',
      '20s         Warning   FailedScheduling   pod/till    0/3 nodes are available: 3 Insufficient cpu.',
      '15s         Normal    TriggeredScaleUp   pod/till    pod triggered scale-up: [{pool 3->4 (max: 9)}]',
    );
    expect(outline).toEqual(['info schedule.insufficient-resources Pod/till']);
  });

  test('is not assumed', () => {
    expect(k.diagnose([...k.stuck(), worker('w1'), waiting(40)]).outline).toEqual(full);
  });
});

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

test('a container’s own restartPolicy overrides its pod’s', () => {
  const outline = (exitCode: number, restartPolicy?: string) => {
    const pod = k.pod('a', k.running());
    pod.spec.containers.push({ name: 'warm', restartPolicy });
    pod.status.containerStatuses.push({ name: 'warm', restartCount: 0, state: k.exited(exitCode) });
    pod.status.conditions[0].status = 'False';
    return k.diagnose([...k.stuck(), pod]).outline;
  };
  expect(outline(0, 'Never')).toEqual(['info rollout.stalled Deployment/api']);
  expect(outline(3, 'Never')).toEqual(k.stalling('container.crash'));
  expect(outline(0)).toEqual(['warning container.crash Deployment/api']);
});

describe('a pod’s own resources', () => {
  test('count for the scheduler, with its overhead', () => {
    const spec = { resources: { requests: { cpu: '3' } }, overhead: { cpu: '250m' } };
    expect(k.diagnose([...k.stuck(), pending('7 Insufficient cpu', spec)]).first.brief).toBe('no node has 3250m cpu');
  });

  test.for([
    [undefined, /patch .*"resources":\{"limits":\{"memory":"512Mi"\}\},"containers":\[\{"name":"main"\}/],
    ['200Mi', /patch .*"400Mi".*"400Mi"/],
    ['100Mi', /^set resources .*200Mi$/],
  ] as const)('bound a container whose limit is %s', ([memory, command]) => {
    const options = {
      container: { resources: { limits: memory && { memory } } },
      spec: { resources: { limits: { memory: '256Mi' } } },
    };
    const { first } = k.diagnose([
      ...k.stuck(),
      k.pod('a', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })), options),
    ]);
    expect(first.brief).toBe(`out of memory at ${memory ?? '256Mi'}`);
    expect(commandOf(first)).toMatch(command);
  });
});

describe('a workload that does not serve', () => {
  const unready = (seconds: number, { ready = false, container = {}, spec = {} } = {}) => {
    const since = { lastTransitionTime: k.ago(seconds) };
    const conditions = [
      { type: 'Ready', status: 'False', ...since },
      { type: 'ContainersReady', status: ready ? 'True' : 'False', ...since },
    ];
    return k.pod('a', { ...k.running(seconds), ready }, { container, spec, status: { conditions } });
  };

  test('has the start-up time that it declares', () => {
    const container = { startupProbe: { tcpSocket: { port: 80 }, periodSeconds: 10, failureThreshold: 40 } };
    const outlines = [unready(200), unready(300, { container }), unready(300), unready(500, { container })].map(
      (pod) => k.diagnose([...k.stuck(), pod]).outline,
    );
    expect(outlines).toEqual([[], [], STALLED, STALLED]);
  });

  test('names the readiness gate that it waits for', () => {
    const gated = (seconds: number) =>
      k.diagnose([
        ...k.stuck(),
        unready(seconds, { ready: true, spec: { readinessGates: [{ conditionType: 'lb/up' }] } }),
      ]);
    expect([gated(60).outline, gated(200).outline]).toEqual([[], STALLED]);
    expect(gated(200).evidence?.[0]).toContain('readiness gate lb/up');
  });

  test('is not excused by having no pods, or only new ones', () => {
    const conditions = [{ type: 'Available', status: 'False', lastTransitionTime: k.ago(900) }];
    const rollout = [k.deployment({ conditions }), k.replicaSet(2, 0)];
    expect(k.diagnose(rollout).outline).toEqual(STALLED);
    expect(k.diagnose([...rollout, unready(5)]).outline).toEqual(['warning rollout.stalled Deployment/api']);
  });

  test('may be between two pods, or just past its init containers', () => {
    const meta = { creationTimestamp: k.ago(9000), generation: 3 };
    const set = k.object('StatefulSet', 'db', { replicas: 1 }, { replicas: 1, observedGeneration: 3 }, meta);
    const leaving = k.pod(
      'db-0',
      { ...k.running(), ready: false },
      { meta: { ...k.ownedBy('StatefulSet', 'db'), deletionTimestamp: k.ago(-20) } },
    );
    const initialized = unready(400, {
      container: { startupProbe: { tcpSocket: { port: 80 }, failureThreshold: 30 } },
    });
    initialized.status.containerStatuses[0].state = k.running(60).state;
    expect(
      [[set], [set, leaving], [...k.stuck(), initialized]].flatMap((objects) => k.diagnose(objects).outline),
    ).toEqual([]);
  });

  test('shows in a description, unless its rollout has just moved', () => {
    const outline = (age: string) =>
      explain(
        'Name:               till',
        'CreationTimestamp:  Mon, 02 Feb 2026 08:00:00 +0000',
        'Replicas:           2 desired | 2 updated | 2 total | 0 available | 2 unavailable',
        'StrategyType:       Recreate',
        'Conditions:',
        '  Progressing  True  ReplicaSetUpdated',
        'Events:',
        `  Normal  ScalingReplicaSet  ${age}  deployment-controller  Scaled up replica set till-5d8 from 0 to 2`,
      ).outline;
    expect([outline('8s'), outline('8m')]).toEqual([[], ['warning rollout.stalled Deployment/till']]);
  });

  test('shows in tables', () => {
    const deployments = (age: string) =>
      explain('NAME READY UP-TO-DATE AVAILABLE AGE', `till 0/2   2          0         ${age}`).outline;
    expect([deployments('20s'), deployments('9m')]).toEqual([[], ['warning rollout.stalled Deployment/till']]);
    const pods = (gates: string) => explain(`till-0  1/1  Running  0  9m  10.1.0.4  w1  <none>  ${gates}`).outline;
    expect([pods('1/1'), pods('<none>'), pods('0/1').length]).toEqual([[], [], 1]);
  });
});
