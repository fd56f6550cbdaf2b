import { expect, test } from 'vitest';
import { ago, diagnose, NOW, NS, pod, running, settled } from '../../harness/rules/world';

/** A pod that is Ready again, and has no events. */
function seen(lossesAgo: number[], { readyFor = 10, runningFor = 3000 } = {}) {
  const subject = { kind: 'Pod', namespace: NS, name: 'a' };
  const entries = lossesAgo.map(
    (seconds) => ({ at: NOW - seconds * 1000, type: 'readiness', subject, text: '', isFailure: true }) as const,
  );
  const ready = pod('a', running(runningFor), {
    container: { readinessProbe: { httpGet: { port: 80 } } },
    status: { conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: ago(readyFor) }] },
  });
  return diagnose([...settled(), ready], { journal: { since: 0, entries, faults: [] } });
}

test('three losses of readiness that the sidebar saw need no event', () => {
  const { outline, first } = seen([200, 120, 30]);
  expect([outline, first.certainty]).toEqual([['error probe.flapping Deployment/api'], 'confirmed']);
  expect(first.summary).toBe('Container main keeps losing its readiness: 3 times in 3 min.');
});

test.for<[string, Parameters<typeof seen>]>([
  ['two losses', [[120, 30]]],
  ['losses that are far apart', [[2500, 2000, 30]]],
  ['losses before its last restart', [[200, 120, 30], { runningFor: 100 }]],
  ['readiness that has settled', [[500, 450, 400], { readyFor: 390 }]],
])('not for %s', ([, args]) => {
  expect(seen(...args).outline).toEqual([]);
});
