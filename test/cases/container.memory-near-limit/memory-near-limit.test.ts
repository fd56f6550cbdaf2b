import { expect, test } from 'vitest';
import { fromKubelet, fromMetrics, limitedTo, MI, serving, usageOf } from '../../harness/rules/usage';
import * as k from '../../harness/rules/world';

const as = (severity: string) => [`${severity} container.memory-near-limit Deployment/api`];
const limited = (more: object = {}) => limitedTo({ memory: '512Mi' }, more);
const using = (workingSet: number, rss = workingSet, more: object = {}) =>
  fromKubelet(usageOf('a', { workingSetBytes: workingSet * MI, rssBytes: rss * MI }, more));

test('a working set near the limit is a warning, with a limit sized from it', () => {
  const { outline, first } = serving(limited(), using(490));
  expect(outline).toEqual(as('warning'));
  expect(first.summary).toBe(
    'Container main uses 490Mi, 95% of its memory limit of 512Mi, at which it will be killed.',
  );
  expect(first.fixes[0].actions).toMatchObject([{ type: 'setResources', amounts: { memory: '736Mi' } }]);
});

test.for([
  ['has room', limited(), using(440), []],
  ['has no limit', {}, using(4000), []],
  ['has a limit of zero', limitedTo({ memory: '0' }), using(400), []],
  ['is not measured', limited(), fromKubelet(usageOf('a', {})), []],
  ['holds file cache', limited(), using(510, 90), as('info')],
  ['is a JVM by its image', limited({ image: 'eclipse-temurin:21' }), using(480), as('info')],
  ['has a heap of a set size', limited({ env: [{ name: 'OPTS', value: '-Xms400m' }] }), using(480), as('info')],
  ['has a soft limit', limited({ env: [{ name: 'GOMEMLIMIT', valueFrom: {} }] }), using(480), as('info')],
  ['is a JVM with nothing to spare', limited({ command: ['java', '-jar', 'a.jar'] }), using(508), as('warning')],
  ['only calls a database', limited({ env: [{ name: 'DB', value: 'mysql:3306' }] }), using(480), as('warning')],
  ['only watches one', limited({ image: 'prom/mysqld-exporter' }), using(480), as('warning')],
] as const)('a container that %s', ([, container, answer, outline]) => {
  expect(serving(container, answer).outline).toEqual(outline);
});

test('a runtime that was killed before has no excuse', () => {
  const state = { restartCount: 1, lastState: k.exited(137, { reason: 'OOMKilled', ran: 9000, at: 3600 }) };
  const { outline, evidence } = serving(limited({ image: 'openjdk:17' }), using(480), { state });
  expect([outline, evidence?.at(-1)]).toEqual([as('warning'), 'Its last run ended as OOMKilled']);
});

test('files in a memory-backed emptyDir are no cache', () => {
  const container = limited({ volumeMounts: [{ name: 'shm', mountPath: '/dev/shm' }] });
  const spec = { volumes: [{ name: 'shm', emptyDir: { medium: 'Memory' } }] };
  const answer = using(490, 90, { volumes: [{ name: 'shm', usedBytes: 400 * MI }] });
  expect(serving(container, answer, { spec }).outline).toEqual(as('warning'));
});

test.for([
  [5, 'warning'],
  [380, 'info'],
] as const)('with %dMi of active files, the rest of what is not resident is shared memory', ([files, severity]) => {
  const usage = usageOf('a', { workingSetBytes: 490 * MI, rssBytes: 90 * MI, activeFileBytes: files * MI });
  expect(serving(limited(), fromKubelet(usage)).outline).toEqual(as(severity));
});

test('the metrics API cannot tell cache apart', () => {
  const { outline, first } = serving(limited(), fromMetrics(usageOf('a', { workingSetBytes: 490 * MI })));
  expect([outline, first.certainty]).toEqual([as('warning'), 'likely']);
});

test.for([
  [300, '464Mi', 'half as much again'],
  [20, '128Mi', 'a first guess'],
] as const)('beside a kill, a pod that uses %dMi sizes the kill’s fix, and is no finding', ([used, raised, words]) => {
  const dead = k.pod('b', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })), {
    container: limitedTo({ memory: '64Mi' }),
  });
  const old = k.pod('a', k.running(), { revision: 1, container: limitedTo({ memory: '320Mi' }) });
  const { outline, first, evidence } = k.diagnose([...k.stuck(), dead, old], { answers: [using(used)] });
  expect(outline).toEqual(k.stalling('container.oom-killed'));
  expect(evidence).toContain(`In pod a it uses ${used}Mi now, with a limit of 320Mi`);
  expect(first.fixes).toMatchObject([
    { title: `Raise the memory limit to ${raised}`, detail: expect.stringContaining(words) },
  ]);
});

test.for([
  [468, {}, 'info'],
  [508, {}, 'warning'],
  [468, { restartCount: 1, lastState: k.exited(137, { reason: 'OOMKilled', at: 31 * 86_400 }) }, 'warning'],
] as const)('a container that uses %dMi after 30 days, with %j', ([used, past, severity]) => {
  const state = { ...k.running(30 * 86_400), ...past };
  expect(serving(limited(), using(used), { state }).outline).toEqual(as(severity));
});
