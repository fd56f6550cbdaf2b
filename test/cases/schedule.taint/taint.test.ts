import { describe, expect, test } from 'vitest';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { CONTROL_PLANE, master, SELECTOR, testVerdicts } from '../../harness/rules/schedule';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('a bare verdict', () => {
  testVerdicts('schedule.taint', [
    `${CONTROL_PLANE}. preemption: 0/1 nodes are available: 1 Insufficient cpu.`,
    "1 node(s) had taints that the pod didn't tolerate.",
    '2 node(s) had untolerated taint(s).',
    "1 node(s) were unschedulable, 3 node(s) had taint {team: ml}, that the pod didn't tolerate.",
  ]);
});

describe('taints and selectors, on known nodes', () => {
  const verdict = `1 node(s) had untolerated taint {gpu: true}, 5 ${SELECTOR}, ${CONTROL_PLANE}`;
  const gpu = worker('gpu', { taints: [{ key: 'gpu', value: 'true', effect: 'NoSchedule' }] }, { pool: 'training' });
  const nodes = [master, gpu, worker('n1', {}, { pool: 'general' })];

  test('the taint blocks, if the selector finds its node', () => {
    const { outline, first, evidence } = k.diagnose([
      ...k.stuck(),
      ...nodes,
      pending(verdict, { nodeSelector: { pool: 'training' } }),
    ]);
    expect(outline).toEqual(k.stalling('schedule.taint'));
    expect(evidence?.[1]).toBe('gpu has the taint gpu=true:NoSchedule');
    expect(commandOf(first)).toContain(
      '"tolerations":[{"key":"gpu","operator":"Equal","value":"true","effect":"NoSchedule"}]',
    );
  });

  test('a cordoned control plane is not blamed for the workers’ taint', () => {
    const closed = worker('m', { unschedulable: true }, { 'kubernetes.io/role': 'master' });
    const refused = pending('1 node(s) were unschedulable, 1 node(s) had untolerated taint {gpu: true}');
    expect(k.diagnose([...k.stuck(), closed, gpu, refused]).outline).toEqual(k.stalling('schedule.taint'));
  });

  test('a text without events is judged by its nodes', () => {
    const shown = (toleration: string) =>
      explain(
        '$ kubectl describe pod web',
        'Status:       Pending',
        `Tolerations:  ${toleration}`,
        '$ kubectl describe node n1',
        'Taints:       dedicated=db:NoSchedule',
      ).outline;
    expect(shown('dedicated=web:NoSchedule')).toEqual(['error schedule.taint Pod/web']);
    expect(shown('dedicated=db:NoSchedule')).toEqual([]);
  });
});
