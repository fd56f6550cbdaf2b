import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

function held(name: string) {
  const pod = k.pod('a', undefined, {
    ip: '',
    spec: { nodeName: undefined, schedulingGates: [{ name }] },
    status: { phase: 'Pending', conditions: [{ type: 'PodScheduled', status: 'False', reason: 'SchedulingGated' }] },
  });
  return k.diagnose([...k.stuck(), pod]);
}

test('names the gate, and leaves a queue to lift its own', () => {
  expect(held('example.com/quota').outline).toEqual(k.stalling('schedule.gated'));
  expect(held('example.com/quota').first.summary).toContain('example.com/quota');
  expect(held('kueue.x-k8s.io/admission').outline).toEqual(['info schedule.gated Deployment/api']);
});

testPastes([['web   0/1   SchedulingGated   0   3h', ['warning schedule.gated Pod/web']]]);
