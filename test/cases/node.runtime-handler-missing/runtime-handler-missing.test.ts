import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const SAID = 'Failed to create pod sandbox: failed to get sandbox runtime: no runtime for "kata" is configured';

test('holds until the pod runs', () => {
  const after = (pod: object, workload: object[]) =>
    k.diagnose([...workload, pod, k.event(pod, 'FailedCreatePodSandBox', SAID)]).outline;
  const waiting = k.pod('a', k.waiting('ContainerCreating'), { ip: '' });
  expect(after(waiting, k.stuck())).toEqual(k.stalling('node.runtime-handler-missing'));
  expect(after(k.pod('a', k.running()), k.settled())).toEqual([]);
});

testPastes([[SAID, ['error node.runtime-handler-missing']]]);
