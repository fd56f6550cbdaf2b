import { describe, expect, test } from 'vitest';
import { pending } from '../../harness/rules/placement';
import { CONTROL_PLANE, master } from '../../harness/rules/schedule';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

test.each([
  ['web   0/1   ImagePullBackOff   0   2m', 'error rollout.stalled Pod/web'],
  ['Back-off pulling image "corp/api:7"', 'error rollout.stalled'],
  ['  Warning  Failed  5s (x2 over 19s)  kubelet  Error: ImagePullBackOff', 'error rollout.stalled'],
])('%s says what to fetch', (line, finding) => {
  const { outline, findings } = explain(line);
  expect(outline).toEqual([finding]);
  expect(findings[0].toSettle).toMatch(/"Failed to pull image" event: kubectl describe pod/);
});

const STALLED = ['error rollout.stalled Deployment/api'];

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
    expect([pods('1/1'), pods('<none>'), pods('0/1')]).toEqual([[], [], ['error probe.readiness-gate Pod/till-0']]);
  });
});

test('a sandbox that fails in words that no rule knows is a stall, and in known words only their cause', () => {
  const event = 'Warning  FailedCreatePodSandBox  1m  kubelet  Failed to create pod sandbox';
  expect(explain(`${event}.`).outline).toEqual(['error rollout.stalled']);
  expect(explain(`${event}: no IP addresses available in range set: 10.1.0.1-10.1.0.2`).outline).toEqual([
    'error network.ip-exhausted',
  ]);
});

describe('rollout.stalled by itself', () => {
  const unready = (seconds: number) =>
    k.pod(
      'a',
      { ...k.running(), ready: false },
      { status: { conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: k.ago(seconds) }] } },
    );

  test('a slow start is silent until the deadline, while the old revision serves', () => {
    const rollout = [k.deployment({ replicas: 2, readyReplicas: 1 }), k.replicaSet(1, 1), k.replicaSet(2, 0)];
    expect(k.diagnose([...rollout, unready(500)]).outline).toEqual([]);
    expect(k.diagnose([...rollout, unready(700)]).outline).toEqual(['error rollout.stalled Deployment/api']);
  });

  test('reports a lone pod that the kubelet refused, and a CronJob whose failed run is gone', () => {
    const status = { phase: 'Failed', reason: 'OutOfmemory', message: 'Node did not have enough resource: memory' };
    expect(k.diagnose([k.pod('p', undefined, { meta: { ownerReferences: [] }, status })]).outline).toEqual([
      'error rollout.stalled Pod/p',
    ]);
    const cronJob = (success: number) =>
      k.object('CronJob', 'c', {}, { lastScheduleTime: k.ago(60), lastSuccessfulTime: k.ago(success) });
    expect(k.diagnose([cronJob(500)]).outline).toEqual(['warning rollout.stalled CronJob/c']);
    expect(k.diagnose([cronJob(50)]).outline).toEqual([]);
  });

  test('rolls back past a revision that failed too', () => {
    const retired = (revision: number) => k.replicaSet(revision, 0, { image: `corp/api:${revision}` }, { replicas: 0 });
    const gone = k.event(k.pod('api-r2-x', undefined), 'Failed', 'Error: ErrImagePull');
    const blocked = k.pod('a', k.waiting('ErrImagePull', 'manifest unknown'), { revision: 3 });
    const { first } = k.diagnose([k.deployment(), retired(1), retired(2), k.replicaSet(3, 0), gone, blocked], {
      kubeconfig: '/etc/kc',
    });
    expect(first.fixes[0].command?.join(' ')).toBe(
      'kubectl --context ctx --kubeconfig /etc/kc -n prod rollout undo deployment/api --to-revision=1',
    );
  });

  test('quotes a refusal that no rule knows', () => {
    const message = 'pods "api-r2-" is forbidden: no PriorityClass with name gold was found';
    const refused = k.replicaSet(
      2,
      0,
      {},
      { conditions: [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message }] },
    );
    const { outline, first } = k.diagnose([k.deployment({ replicas: 0, updatedReplicas: 0 }), refused]);
    expect(outline).toEqual(['error rollout.stalled Deployment/api']);
    expect(first.brief).toBe('stuck: no PriorityClass with name gold was found');
  });
});

describe('the scheduler is quoted', () => {
  test.for([
    [`6 node(s) had no accelerator slice, ${CONTROL_PLANE}`, 'no accelerator slice'],
    [`1 Insufficient cpu, 6 node(s) were vetoed by the quota plugin`, 'vetoed by the quota plugin'],
    [`${CONTROL_PLANE}, 6 node(s) didn't satisfy plugin(s) [DynamicResources]`, 'DynamicResources'],
    ['pod group is not ready', 'pod group is not ready'],
    [CONTROL_PLANE, 'untolerated taint'],
  ])('for %s', ([reasons, words]) => {
    const live = k.diagnose([...k.stuck(), master, pending(reasons)]);
    expect(live.outline).toEqual(['error rollout.stalled Deployment/api']);
    expect([live.first.brief, live.first.fixes.some(({ command }) => command)]).toEqual([
      expect.stringContaining(words),
      false,
    ]);
    const pasted = explain(`0/7 nodes are available: ${reasons}.`);
    expect([pasted.outline, pasted.findings[0].evidence[0].text]).toEqual([
      ['error rollout.stalled'],
      expect.stringContaining(words),
    ]);
  });
});

test('the JSON of a Deployment that has just started shows no outage', () => {
  const conditions = [
    { type: 'Available', status: 'False', lastUpdateTime: k.ago(120), lastTransitionTime: k.ago(120) },
    { type: 'Progressing', status: 'True', lastUpdateTime: k.ago(120), lastTransitionTime: k.ago(120) },
  ];
  const items = [k.deployment({ conditions }), k.replicaSet(2, 0), k.pod('api-r2-a', { ...k.running(), ready: false })];
  const list = { apiVersion: 'v1', items: items.map((item) => ({ apiVersion: 'v1', ...item })), kind: 'List' };
  expect(explain(JSON.stringify(list, undefined, 4)).outline).toEqual([]);
});
