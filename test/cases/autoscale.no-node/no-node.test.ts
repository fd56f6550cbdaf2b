import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const FULL = "pod didn't trigger scale-up: 1 max node group size reached";

test('explains the lack of room, until the pod has a node', () => {
  const pod = k.unscheduled('a', '0/2 nodes are available: 2 Insufficient cpu.');
  const refusal = k.event(pod, 'NotTriggerScaleUp', FULL);
  expect(k.diagnose([...k.stuck(), pod, refusal]).outline).toEqual([
    'error autoscale.no-node Deployment/api',
    '→ error schedule.insufficient-resources Deployment/api',
    '→ → error rollout.stalled Deployment/api',
  ]);
  expect(k.diagnose([...k.settled(), k.pod('a', k.running()), refusal]).outline).toEqual([]);
});

testPastes([
  [
    `0/2 nodes are available: 2 Insufficient cpu.\n${FULL}, 3 Insufficient cpu`,
    ['error schedule.insufficient-resources', 'warning autoscale.no-node'],
  ],
  [FULL, ['error autoscale.no-node']],
  [
    'Failed to schedule pod, all available instance types exceed limits for nodepool "spot"',
    ['error autoscale.no-node'],
  ],
]);
