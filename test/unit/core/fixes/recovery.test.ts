import { expect, test } from 'vitest';
import { baselineOf, progressOf } from '../../../../src/core/fixes/progress';
import * as k from '../../../harness/rules/world';

/** The progress of a fix of the first finding, made 30 s ago. */
function progress(before: object[], after: object[]) {
  const { diagnosis, findings, first: finding } = k.diagnose(before);
  const baseline = baselineOf(diagnosis.world, findings, { finding, appliedAt: k.NOW - 30_000, rolled: [] });
  const now = k.diagnose(after);
  return progressOf(now.diagnosis.world, now.findings, baseline);
}
const crashedAt = (at: number) => [...k.stuck(), k.pod('api-a', k.crashLooping(k.exited(1, { at })))];

test('a pod that has not run since the fix says nothing of it, and its back-off can be skipped', () => {
  const { state, retry } = progress(crashedAt(40), crashedAt(40));
  expect([state, retry?.actions]).toMatchObject(['applied', [{ type: 'delete', target: { name: 'api-a' } }]]);
});

test('a run that began and failed since the fix shows that it did not help', () => {
  expect(progress(crashedAt(40), crashedAt(5)).state).toBe('failed');
});

test.each([
  ['a lone pod', { ownerReferences: [] }, []],
  ['a Job', k.ownedBy('Job', 'import'), [k.object('Job', 'import', { completions: 1 }, { active: 1 })]],
])('%s has recovered when it runs, not when its cause is gone', (_, meta, owners) => {
  const pending = [...owners, k.unscheduled('p', '0/1 nodes are available: 1 node(s) were unschedulable.', { meta })];
  const states = [k.waiting('ContainerCreating'), k.running(3)].map(
    (state) => progress(pending, [...owners, k.pod('p', state, { meta })]).state,
  );
  expect(states).toEqual(['waiting', 'recovered']);
});

test.each([
  ['deleted', []],
  ['scaled to zero', [k.deployment({ replicas: 0, updatedReplicas: 0 }, { replicas: 0 })]],
])('a workload that was %s has not recovered', (how, after) => {
  expect(progress(crashedAt(40), after)).toMatchObject({ state: 'gone', text: expect.stringContaining(how) });
});

test.each([
  [20, 'Error', 12, 'waiting', /after 20 s, so it is too early/],
  [20, 'Error', 25, 'recovered', /1\/1 available\.$/],
  [20, 'OOMKilled', 25, 'waiting', /too early/],
  [500, 'OOMKilled', 25, 'recovered', /look again later/],
])('after runs of %d s that ended in %s, one of %d s is %s', (ran, reason, uptime, state, text) => {
  const before = [...k.stuck(), k.pod('api-a', k.crashLooping(k.exited(1, { ran, reason, at: 40 })))];
  const after = [...k.settled(), k.pod('api-b', k.running(uptime))];
  expect(progress(before, after)).toEqual({ state, text: expect.stringMatching(text) });
});
