import { describe, expect, test } from 'vitest';
import { master } from '../../harness/rules/schedule';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('schedule.no-scheduler', () => {
  const unheard = (age: number, schedulerName = 'default-scheduler') =>
    k.pod('a', undefined, {
      ip: '',
      meta: { creationTimestamp: k.ago(age) },
      spec: { nodeName: undefined, schedulerName },
      status: { phase: 'Pending', conditions: [] },
    });

  test('names a scheduler that is silent', () => {
    const { outline, first } = k.diagnose([...k.stuck(), master, unheard(40, 'volcano')]);
    expect(outline).toEqual(k.stalling('schedule.no-scheduler'));
    expect(first.brief).toBe('scheduler volcano is silent');
  });

  test('lays the default one’s silence on the only control-plane node', () => {
    expect(k.diagnose([...k.stuck(), master, unheard(40)]).outline).toEqual([
      'error schedule.no-scheduler Node/master',
      '→ error schedule.no-scheduler Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ]);
  });

  test('is not a new pod, nor a row of a table', () => {
    expect(k.diagnose([...k.stuck(), master, unheard(3)]).outline).toEqual([]);
    expect(explain('web   0/1   Pending   0   2m').outline).toEqual([]);
  });
});
