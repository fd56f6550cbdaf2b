import { expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

const FLAPPING = ['error probe.flapping Deployment/api'];
const MAYBE = ['info probe.flapping Deployment/api'];
/** `[count, first, last]`, in seconds ago. The probe runs every 10 s, and the container started an hour ago. */
type Failures = [number, number, number];

function probed(events: Failures[], changedAgo: number | undefined, ready = true) {
  const lastTransitionTime = changedAgo === undefined ? undefined : k.ago(changedAgo);
  const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime }];
  const container = { readinessProbe: { httpGet: { port: 80, path: '/ready' } } };
  const pod = k.pod('a', { ...k.running(3600), ready }, { container, status: { conditions } });
  const all = events.map(([count, first, at], index) => ({
    ...k.event(pod, 'Unhealthy', `Readiness probe failed: HTTP probe failed with statuscode: ${503 - index}`, {
      container: 'main',
      at,
    }),
    count,
    firstTimestamp: k.ago(first),
  }));
  return k.diagnose([...(ready ? k.settled() : k.stuck()), pod, ...all]);
}

test.for<[string, Failures[], number | undefined, string[]]>([
  ['Ready between two outages, or after one and a stray', [[24, 600, 30]], 20, MAYBE],
  [
    'one outage, and a stray with another answer',
    [
      [1, 700, 700],
      [9, 110, 30],
    ],
    20,
    MAYBE,
  ],
  [
    'with several answers',
    [
      [6, 600, 200],
      [6, 500, 30],
    ],
    20,
    FLAPPING,
  ],
  ['ever since its start', [[150, 3598, 30]], 20, MAYBE],
  ['one blip', [[4, 60, 30]], 20, []],
  ['one long outage', [[40, 420, 30]], 20, []],
  ['two blips', [[7, 600, 30]], 20, []],
  ['a slow start and a blip, in one event', [[16, 3598, 30]], 20, []],
  [
    'a slow start, and a blip with another answer',
    [
      [20, 3598, 3400],
      [4, 60, 30],
    ],
    20,
    [],
  ],
  ['strays that never made it unready', [[24, 600, 30]], 3590, []],
  ['settled', [[24, 1300, 700]], 690, []],
  ['no time of the last change', [[24, 600, 30]], undefined, []],
])('%s', ([, events, changedAgo, outline]) => {
  expect(probed(events, changedAgo).outline).toEqual(outline);
});

test('is the same finding while the pod is not ready', () => {
  expect(probed([[24, 600, 2]], 15, false).outline).toEqual([...FLAPPING, '→ error rollout.stalled Deployment/api']);
});

test('a pod that stays unready no longer flaps', () => {
  expect(probed([[110, 1500, 2]], 900, false).outline).toEqual(k.stalling('probe.readiness-failing'));
});
