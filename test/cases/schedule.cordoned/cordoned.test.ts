import { describe, expect, test } from 'vitest';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { CONTROL_PLANE, testVerdicts } from '../../harness/rules/schedule';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

test.each([
  ['master-1', 'schedule.affinity'],
  ['worker-9', 'schedule.cordoned'],
])('beside a volume’s conflict, a cordoned %s gives %s', (node, cause) => {
  const outline = explain(
    `${node}   Ready,SchedulingDisabled   <none>   90d   v1.30.1`,
    '0/4 nodes are available: 1 node(s) were unschedulable, 3 node(s) had volume node affinity conflict.',
  ).outline;
  expect(outline).toEqual([`error ${cause}`]);
});

describe('a bare verdict', () => {
  testVerdicts('schedule.cordoned', [`${CONTROL_PLANE}, 1 node(s) were unschedulable.`]);

  test('of a pod’s events, only the newest counts', () => {
    const { outline } = explain(
      'Events:',
      '  Type     Reason            Age   From               Message',
      '  Warning  FailedScheduling  9m    default-scheduler  0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
      '  Warning  FailedScheduling  20s   default-scheduler  0/2 nodes are available: 2 node(s) were unschedulable.',
    );
    expect(outline).toEqual(['error schedule.cordoned']);
  });
});

describe('taints and selectors, on known nodes', () => {
  test('a cordoned worker is reopened, and not the control plane', () => {
    const closed = [
      worker('master', { unschedulable: true }, { 'node-role.kubernetes.io/master': '' }),
      worker('n1', { unschedulable: true }),
    ];
    const { outline, first } = k.diagnose([...k.stuck(), ...closed, pending('2 node(s) were unschedulable')]);
    expect(outline).toEqual(k.stalling('schedule.cordoned'));
    expect(commandOf(first)).toBe('uncordon n1');
  });
});
