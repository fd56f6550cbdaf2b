// The verdicts are those of kube-scheduler 1.8 to 1.34. One node cannot give those that count several.
import { expect, test } from 'vitest';
import { worker } from './placement';
import { explain } from './text';

export const CONTROL_PLANE = '1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }';

export const SELECTOR = "node(s) didn't match Pod's node affinity/selector";

export const master = worker('master', {
  taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }],
});

/** Tests each list of reasons as a bare line. */
export function testVerdicts(cause: string, cases: string[]) {
  test.each(cases)('%s', (reasons) => {
    const counts = [...reasons.split('preemption')[0].matchAll(/(?:^|, )(\d+) /g)];
    const total = counts.reduce((sum, [, count]) => sum + Number(count), 0) || 4;
    expect(explain(`0/${total} nodes are available: ${reasons}`).outline).toEqual([`error ${cause}`]);
  });
}
