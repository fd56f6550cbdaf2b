import { describe, expect, test } from 'vitest';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { SELECTOR, testVerdicts } from '../../harness/rules/schedule';
import * as k from '../../harness/rules/world';

describe('a bare verdict', () => {
  testVerdicts('schedule.anti-affinity', [
    `9 ${SELECTOR}, 1 node(s) didn't satisfy existing pods anti-affinity rules.`,
    "3 node(s) didn't match pod topology spread constraints (missing required label).",
  ]);
});

describe('a place that is held', () => {
  const labels = (revision: number) => ({ meta: { labels: { app: 'api', 'pod-template-hash': `r${revision}` } } });
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'api' } } };
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
  const repelled = pending("1 node(s) didn't match pod anti-affinity rules", { affinity }, labels(2));
  const rolling = [...k.stuck(), k.replicaSet(1, 1), worker('n1')];

  test('by the old revision, under anti-affinity', () => {
    const { outline, first } = k.diagnose([
      ...rolling,
      k.pod('old', k.running(), { revision: 1, ...labels(1) }),
      repelled,
    ]);
    expect(outline).toEqual(k.stalling('schedule.anti-affinity'));
    expect(first.brief).toBe('old revision holds its place');
    expect(commandOf(first)).toContain('"maxSurge":0,"maxUnavailable":1');
  });

  test('by an old pod that is leaving is only a wait', () => {
    const leaving = k.pod('old', k.running(), { revision: 1, meta: { deletionTimestamp: k.ago(-20) } });
    expect(k.diagnose([...rolling, leaving, repelled]).outline).toEqual(['info schedule.anti-affinity Deployment/api']);
  });
});
