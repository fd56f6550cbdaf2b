import { expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

function gated(seconds: number, ...own: object[]) {
  const conditions = [
    { type: 'Ready', status: 'False' },
    { type: 'ContainersReady', status: 'True', lastTransitionTime: k.ago(seconds) },
    ...own,
  ];
  const pod = k.pod('a', k.running(seconds), {
    spec: { readinessGates: [{ conditionType: 'lb/up' }] },
    status: { conditions },
  });
  return k.diagnose([...k.stuck(), pod]);
}
const HELD = k.stalling('probe.readiness-gate');

test('a gate that nothing writes', () => {
  expect([gated(20).outline, gated(60).outline]).toEqual([[], HELD]);
  expect(gated(60).first?.fixes[0]?.title).toContain('controller that sets lb/up');
});

test('a gate that is False has longer, and its reason is given', () => {
  const unmet = { type: 'lb/up', status: 'False', reason: 'Target.Timeout', message: 'Request timed out' };
  expect([gated(60, unmet).outline, gated(200, unmet).outline]).toEqual([[], HELD]);
  expect(gated(200, unmet).first?.summary).toContain('lb/up is not True: Target.Timeout: Request timed out');
});
