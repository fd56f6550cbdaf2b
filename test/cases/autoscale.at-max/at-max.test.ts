import { expect, test } from 'vitest';
import { autoscaler, autoscalerTable } from '../../harness/rules/autoscaler';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const FOUND = ['warning autoscale.at-max HorizontalPodAutoscaler/api'];
const limited = (reason: string, spec?: object) =>
  k.diagnose([autoscaler({ type: 'ScalingLimited', status: 'True', reason }, spec)]).outline;

test('is for the maximum, unless the size is fixed', () => {
  expect(limited('TooManyReplicas')).toEqual(FOUND);
  expect([limited('TooFewReplicas'), limited('TooManyReplicas', { minReplicas: 4 })]).toEqual([[], []]);
});

testPastes([
  [autoscalerTable('cpu: 190%/70%', 4), FOUND],
  [autoscalerTable('cpu: 60%/70%', 4), []],
  [autoscalerTable('cpu: 190%/70%', 2), []],
]);
