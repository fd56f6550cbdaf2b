import { expect, test } from 'vitest';
import { http } from '../../harness/rules/probes';
import { fromKubelet, fromMetrics, limitedTo, serving, throttled, usageOf } from '../../harness/rules/usage';
import * as k from '../../harness/rules/world';

const TIMEOUT =
  'Get "http://10.1.0.9:8080/": context deadline exceeded (Client.Timeout exceeded while awaiting headers)';
const REFUSED = 'dial tcp 10.1.0.9:8080: connect: connection refused';
const PINNED = { cores: 0.199, ...throttled(930) };
const LIMITED = limitedTo({ cpu: '200m' }, { readinessProbe: http(8080) });
const as = (severity: string) => `${severity} container.cpu-throttled Deployment/api`;
const explaining = (effect: string) => [
  as('error'),
  `→ error ${effect} Deployment/api`,
  '→ → error rollout.stalled Deployment/api',
];

function unready(said: string, answer: any, { seconds = 3600, lostAt = 60, before }: any = {}) {
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: k.ago(lostAt) }];
  const pod = k.pod('a', { ...k.running(seconds), ready: false }, { container: LIMITED, status: { conditions } });
  const event = k.event(pod, 'Unhealthy', `Readiness probe failed: ${said}`, { container: 'main', at: 1 });
  const revisions = [k.replicaSet(2, 0, LIMITED), ...(before ? [k.replicaSet(1, 1, before)] : [])];
  return k.diagnose([k.deployment(), ...revisions, pod, event], { answers: [answer] });
}

function killed(said: string, cfs: object, { log = [], spec = {} }: any = {}) {
  const container = limitedTo({ cpu: '200m' }, { livenessProbe: http(8080) });
  const pod = k.pod('a', k.crashLooping(k.exited(137, { ran: 30 })), { container, spec });
  const events = [
    k.event(pod, 'Unhealthy', `Liveness probe failed: ${said}`, { container: 'main' }),
    k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main' }),
  ];
  const answers = [fromKubelet(usageOf('a', undefined, { cfs })), k.logOf('a', ...log)];
  return k.diagnose([...k.stuck(), pod, ...events], { answers });
}

test('throttling explains a probe that times out, with its figures and a higher limit', () => {
  const { outline, first, evidence } = unready(TIMEOUT, fromKubelet(usageOf('a', PINNED)));
  expect(outline).toEqual(explaining('probe.readiness-failing'));
  expect(first).toMatchObject({
    certainty: 'confirmed',
    summary: 'Container main is throttled at its CPU limit of 200m, and its readiness probe times out.',
    measured: { usedCores: 0.199, limitCores: 0.2, throttledShare: 0.93 },
  });
  expect(evidence?.[1]).toContain('throttled in 93% of the periods in which it ran (930 of 1000)');
  expect(first.fixes[0].command?.join(' ')).toContain('set resources deployment/api -c main --limits=cpu=400m');
});

test('the metrics API alone makes it likely', () => {
  const { outline, first } = unready(TIMEOUT, fromMetrics(usageOf('a', { cores: 0.2 })));
  expect([outline, first.certainty]).toEqual([explaining('probe.readiness-failing'), 'likely']);
});

test('a long calm life does not hide throttling that began lately', () => {
  const usage = usageOf('a', { cores: 0.2, ...throttled(900, 800_000) });
  expect(unready(TIMEOUT, fromKubelet(usage)).outline).toEqual(explaining('probe.readiness-failing'));
});

test('throttling that is over is only a lead for a program that hangs', () => {
  const { outline, findings } = unready(TIMEOUT, fromKubelet(usageOf('a', { cores: 0.002, ...throttled(800) })));
  expect(outline).toEqual([...k.stalling('probe.readiness-failing'), as('info')]);
  expect(findings[2].summary).toContain('but uses only 2m now');
});

test('it does not explain a wrong answer', () => {
  const { outline } = unready('HTTP probe failed with statuscode: 500', fromKubelet(usageOf('a', PINNED)));
  expect(outline).toEqual([...k.stalling('probe.readiness-failing'), as('info')]);
});

test('a start at the limit is no fault, unless the limit was lowered and probes keep timing out', () => {
  const answer = fromKubelet(usageOf('a', PINNED));
  const starting = { seconds: 50, lostAt: 50 };
  expect(unready(TIMEOUT, answer, starting).outline).toEqual([as('info')]);
  expect(unready(REFUSED, answer, starting).outline).toEqual([as('info')]);
  const before = { ...LIMITED, ...limitedTo({ cpu: '2' }) };
  const { outline, first } = unready(TIMEOUT, answer, { ...starting, before });
  expect([outline, first.fixes[0].title]).toEqual([explaining('probe.readiness-failing'), 'Roll back to revision 1']);
});

test('between two kills, the pod’s own counters tell', () => {
  const busy = { periods: 900, throttledPeriods: 850, cpuSeconds: 17.6 };
  expect(killed(TIMEOUT, busy).outline).toEqual(explaining('probe.liveness-kills'));
  expect(killed(REFUSED, busy)).toMatchObject({
    outline: explaining('probe.liveness-kills'),
    first: { certainty: 'likely' },
  });
  const idle = { periods: 900, throttledPeriods: 30, cpuSeconds: 2 };
  expect(killed(TIMEOUT, idle).outline).toEqual(k.stalling('probe.liveness-kills'));
  expect(killed(REFUSED, busy, { log: ['ERROR could not read the licence file'] }).outline).toEqual([
    ...k.stalling('probe.liveness-kills'),
    as('info'),
  ]);
});

test('the pod’s counters are not laid on one of several containers', () => {
  const spec = { initContainers: [{ name: 'proxy', restartPolicy: 'Always', ...limitedTo({ cpu: '1' }) }] };
  const { outline } = killed(TIMEOUT, { periods: 900, throttledPeriods: 850, cpuSeconds: 100 }, { spec });
  expect(outline).toEqual(k.stalling('probe.liveness-kills'));
});

test.for([
  ['heavily, now', PINNED, [as('warning')]],
  ['mildly', { cores: 0.12, ...throttled(80) }, []],
  ['long ago', { cores: 0.01, ...throttled(700) }, []],
  ['at its limit for a moment', { cores: 0.19, ...throttled(20) }, [as('info')]],
  ['never, on a node that enforces no limits', { cores: 0.9 }, []],
  ['by figures that have no counts', {}, []],
  ['in its last run', { ...PINNED, at: k.NOW - 4_000_000 }, []],
] as const)('a healthy container that is throttled %s', ([, usage, outline]) => {
  expect(serving(LIMITED, fromKubelet(usageOf('a', usage))).outline).toEqual(outline);
});

test('work that runs to its end may take all that it may, and without a limit nothing is throttled', () => {
  const answer = fromKubelet(usageOf('a', PINNED));
  expect(serving(LIMITED, answer, { spec: { restartPolicy: 'Never' } }).outline).toEqual([as('info')]);
  expect(serving({}, answer).outline).toEqual([]);
});

test('figures of an earlier pod of the same name are not used', () => {
  expect(serving(LIMITED, fromKubelet(usageOf('a', PINNED, { uid: 'earlier' }))).outline).toEqual([]);
});
