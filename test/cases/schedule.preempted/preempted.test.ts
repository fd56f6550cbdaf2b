import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const SAID = 'Preempted by ml/train-0 on node n1';

function replacedBy(pod: any) {
  const victim = k.pod('api-bcd456-x7k2p', k.running());
  return k.diagnose([...k.stuck(), pod, k.event(victim, 'Preempted', SAID, { at: 110 })]).outline;
}

test('is no problem once the pod is replaced, nor for a placeholder', () => {
  expect(replacedBy(k.pod('b', k.running()))).toEqual(['info schedule.preempted Deployment/api']);
  const pod = k.unscheduled('b', '0/1 nodes are available: 1 Insufficient cpu.', { container: { image: 'pause:3' } });
  expect(replacedBy(pod)[0]).toBe('error schedule.preempted Deployment/api');
  pod.spec.priority = -10;
  expect(replacedBy(pod)).toEqual(['info schedule.insufficient-resources Deployment/api']);
});

testPastes([
  [
    `NAME                   READY   STATUS    RESTARTS   AGE
web-5b7f9c6d48-x7k2p   1/1     Running   0          2m

LAST SEEN   TYPE     REASON      OBJECT                     MESSAGE
2m          Normal   Preempted   pod/web-5b7f9c6d48-r4mzq   ${SAID}`,
    ['info schedule.preempted Deployment/web'],
  ],
  [SAID, ['error schedule.preempted']],
]);
