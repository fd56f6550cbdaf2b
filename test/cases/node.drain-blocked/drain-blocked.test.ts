import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const REFUSAL = `error when evicting pods/"db-0" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.`;

function budgeted(unschedulable: boolean, meta: object = {}) {
  const status = { disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1 };
  const budget = k.object('PodDisruptionBudget', 'api', { minAvailable: 1, selector: {} }, status, meta);
  return k.diagnose([...k.settled(), k.pod('a', k.running()), k.node('n1', { unschedulable }), budget]);
}

test('is a problem only on a cordoned node, whose report has it', () => {
  const { outline, diagnosis } = budgeted(true);
  expect(outline).toEqual(['warning node.drain-blocked PodDisruptionBudget/api']);
  expect(diagnosis.report({ target: { kind: 'Node', name: 'n1' } }).findings).toHaveLength(1);
  expect(budgeted(false).outline).toEqual(['info node.drain-blocked PodDisruptionBudget/api']);
  expect(budgeted(false, k.ownedBy('Cluster', 'db')).outline).toEqual([]);
});

testPastes([
  [REFUSAL, ['error node.drain-blocked']],
  [`${REFUSAL}\npod/db-0 evicted`, []],
]);
