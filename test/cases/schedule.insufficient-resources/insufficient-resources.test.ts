import { describe, expect, test } from 'vitest';
import { newNode } from '../../harness/rules/nodes';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { testVerdicts } from '../../harness/rules/schedule';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('a scale-up', () => {
  const waiting = (age: number) => pending('7 Insufficient cpu', {}, { meta: { creationTimestamp: k.ago(age) } });
  const nominated = k.event(k.pod('other', undefined), 'Nominated', 'Pod should schedule on: nodeclaim/spot-x1');
  const signs: [string, object, string[]][] = [
    ['another pod’s event', nominated, []],
    ['a node that is joining', newNode(15), ['info node.not-ready Node/w9']],
    ['Karpenter’s nodes', worker('w1', {}, { 'karpenter.sh/nodepool': 'spot' }), []],
  ];
  const wait = 'info schedule.insufficient-resources Deployment/api';
  const full = k.stalling('schedule.insufficient-resources');

  test.for(signs)('is shown by %s, for a while and unless it is refused', ([, sign, beside]) => {
    const refusal = k.event(
      waiting(40),
      'FailedScheduling',
      'Failed to schedule pod, no instance type has enough resources',
    );
    expect(k.diagnose([...k.stuck(), sign, waiting(40)]).outline).toEqual([wait, ...beside]);
    expect(k.diagnose([...k.stuck(), sign, waiting(200)]).outline).toEqual([...full, ...beside]);
    expect(k.diagnose([...k.stuck(), sign, waiting(40), refusal]).outline).toEqual([...full, ...beside]);
  });

  test('that is announced has 10 minutes, also in a list of events', () => {
    const announced = (age: number) => {
      const event = k.event(waiting(age), 'TriggeredScaleUp', 'pod triggered scale-up: [{pool 3->4 (max: 9)}]', {
        at: age,
      });
      return k.diagnose([...k.stuck(), waiting(age), { ...event, firstTimestamp: k.ago(age) }]).outline;
    };
    expect([announced(400), announced(700)]).toEqual([[wait], full]);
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

describe('a pod’s own resources', () => {
  test('count for the scheduler, with its overhead', () => {
    const spec = { resources: { requests: { cpu: '3' } }, overhead: { cpu: '250m' } };
    expect(k.diagnose([...k.stuck(), pending('7 Insufficient cpu', spec)]).first.brief).toBe('no node has 3250m cpu');
  });
});

const leaving = k.pod('old', k.running(), { revision: 1, meta: { deletionTimestamp: k.ago(-20) } });

describe('schedule.insufficient-resources', () => {
  const asks = (memory: string) => ({ container: { resources: { requests: { memory } } } });
  const verdict =
    '0/41 nodes are available: 40 node(s) had untolerated taint {gpu: true}, 1 Insufficient memory. preemption: 1 Insufficient cpu.';
  const pending = k.unscheduled('a', verdict, asks('3Gi'));

  test('does the sums for the nodes that the pod could use, and says when the old revision holds the place', () => {
    const nodes = [
      k.node('n1', {}, { memory: '4Gi' }),
      k.node('gpu', { taints: [{ effect: 'NoSchedule' }] }, { memory: '64Gi' }),
    ];
    const old = k.pod('old', k.running(), { revision: 1, ...asks('2560Mi') });
    const { outline, first, evidence } = k.diagnose([...k.stuck(), k.replicaSet(1, 1), ...nodes, old, pending]);
    expect(outline).toEqual(k.stalling('schedule.insufficient-resources'));
    expect(first.brief).toBe('no node has 3Gi memory');
    expect(evidence?.slice(1)).toEqual([
      'Needs 3Gi memory; the roomiest node, n1, has 1536Mi of 4Gi free',
      'The old revision holds 2560Mi there, and is kept until a new pod is ready',
    ]);
  });

  test('waits for an old pod that is leaving, and for an autoscaler', () => {
    expect(k.diagnose([...k.stuck(), pending, leaving]).outline).toEqual([
      'info schedule.insufficient-resources Deployment/api',
    ]);
    const scaleUp = k.event(pending, 'TriggeredScaleUp', 'pod triggered scale-up');
    expect(k.diagnose([...k.stuck(), pending, scaleUp]).outline).toEqual([
      'info schedule.insufficient-resources Deployment/api',
    ]);
  });

  test('a rolling update or a Job that advances with little room is only a wait', () => {
    const old = k.pod('old', k.running(), { revision: 1 });
    const starting = k.pod('b', { ...k.running(3), ready: false });
    expect(k.diagnose([...k.stuck(), k.replicaSet(1, 1), old, starting, pending]).outline).toEqual([
      'info schedule.insufficient-resources Deployment/api',
    ]);
    expect(k.diagnose([...k.stuck(), starting, pending]).outline).toEqual(
      k.stalling('schedule.insufficient-resources'),
    );
    const ofJob = { meta: k.ownedBy('Job', 'batch') };
    const job = [
      k.object('Job', 'batch', { parallelism: 2 }, { active: 2 }),
      k.pod('j1', k.running(), ofJob),
      k.unscheduled('j2', verdict, ofJob),
    ];
    expect(k.diagnose(job).outline).toEqual(['info schedule.insufficient-resources Job/batch']);
  });

  test('an older shortage does not outrank what the scheduler says now', () => {
    const tainted = k.unscheduled('a', '0/1 nodes are available: 1 node(s) had untolerated taint {a: b}.');
    const { outline } = k.diagnose([...k.stuck(), tainted, k.event(tainted, 'FailedScheduling', verdict)]);
    expect(outline).toEqual(k.stalling('schedule.taint'));
  });

  test('is history once the pod has a node', () => {
    const placed = k.pod('a', k.running());
    expect(k.diagnose([...k.settled(), placed, k.event(placed, 'FailedScheduling', verdict)]).outline).toEqual([]);
  });
});

describe('a bare verdict', () => {
  testVerdicts('schedule.insufficient-resources', [
    "1 Too many pods, 2 node(s) didn't match pod anti-affinity rules.",
    '2 node(s) exceed max volume count.',
  ]);
});

describe('taints and selectors, on known nodes', () => {
  test.for([
    ['500', '500m'],
    ['64', '1'],
  ])('a request of %s cpu, which no node could meet, is lowered to %s', ([cpu, lowered]) => {
    const refused = pending('1 Insufficient cpu', {}, { container: { resources: { requests: { cpu } } } });
    const { first } = k.diagnose([...k.stuck(), k.node('n1', {}, { cpu: '4' }), refused]);
    expect(commandOf(first)).toBe(`set resources deployment/api -c main --requests=cpu=${lowered}`);
  });
});

describe('the scheduler is quoted', () => {
  test.for([
    ['6 Insufficient cpu, 1 node(s) were vetoed by the quota plugin', 'likely'],
    ["1 Insufficient cpu, 6 node(s) didn't satisfy plugin(s) [NodeAffinity]", 'confirmed'],
    ['1 Insufficient cpu', 'confirmed'],
  ])('beside the cause, for %s', ([reasons, certainty]) => {
    const { outline, first } = k.diagnose([...k.stuck(), pending(reasons)]);
    expect([outline, first.certainty]).toEqual([k.stalling('schedule.insufficient-resources'), certainty]);
  });
});
