import { describe, expect, test } from 'vitest';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { CONTROL_PLANE, master, SELECTOR, testVerdicts } from '../../harness/rules/schedule';
import * as k from '../../harness/rules/world';

describe('a bare verdict', () => {
  testVerdicts('schedule.affinity', [
    `${CONTROL_PLANE}, 2 ${SELECTOR}.`,
    "1 node(s) were unschedulable, 3 node(s) didn't match node selector.",
    'MatchNodeSelector (2), PodToleratesNodeTaints (1).',
    `${CONTROL_PLANE}, 2 node(s) had volume node affinity conflict.`,
    "2 node(s) didn't match pod affinity rules, 2 node(s) didn't match pod affinity/anti-affinity.",
  ]);
});

describe('taints and selectors, on known nodes', () => {
  const verdict = `1 node(s) had untolerated taint {gpu: true}, 5 ${SELECTOR}, ${CONTROL_PLANE}`;
  const gpu = worker('gpu', { taints: [{ key: 'gpu', value: 'true', effect: 'NoSchedule' }] }, { pool: 'training' });
  const nodes = [master, gpu, worker('n1', {}, { pool: 'general' })];

  test('the selector blocks, if it finds none', () => {
    const { outline, first, evidence } = k.diagnose([
      ...k.stuck(),
      ...nodes,
      pending(verdict, { nodeSelector: { pool: 'genral' } }),
    ]);
    expect(outline).toEqual(k.stalling('schedule.affinity'));
    expect(evidence?.[1]).toBe('It asks for pool=genral; nodes have pool=general');
    expect(commandOf(first)).toContain('{"nodeSelector":{"pool":"general"}}');
  });

  test('a selector of another processor is not the first thing to go', () => {
    const nodeSelector = { 'kubernetes.io/arch': 'arm64' };
    const { first } = k.diagnose([...k.stuck(), ...nodes, pending(verdict, { nodeSelector })]);
    expect(first.fixes).toMatchObject([
      { title: 'Add a node with kubernetes.io/arch=arm64' },
      { title: 'In the node selector, drop kubernetes.io/arch=arm64', detail: expect.stringContaining('images') },
    ]);
  });
});
