import { expect, test } from 'vitest';
import { condition, custom, eachGives } from '../../harness/rules/delivery';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const ABORT =
  'Rollout aborted update to revision 4: Metric "errors" assessed Failed due to failed (2) > failureLimit (1)';
const counts = { replicas: 1, readyReplicas: 1, availableReplicas: 1 };
const rollout = (status: object) =>
  custom('argoproj.io/v1alpha1', 'Rollout')('api', { replicas: 1 }, { ...counts, ...status });
const run = custom('argoproj.io/v1alpha1', 'AnalysisRun')(
  'api-6d4c-4-1',
  { metrics: [{ name: 'errors', successCondition: 'result[0] < 0.05' }] },
  {
    phase: 'Failed',
    metricResults: [{ name: 'errors', phase: 'Failed', measurements: [{ phase: 'Failed', value: '[0.31]' }] }],
  },
  k.ownedBy('Rollout', 'api'),
);

eachGives('error rollout.aborted', [
  [
    'Argo’s plugin',
    `Name:            api\nNamespace:       prod\nStatus:          ✖ Degraded\nMessage:         RolloutAborted: ${ABORT}\nStrategy:        Canary`,
    'Metric "errors"',
  ],
  ['an event', `2m   Warning   RolloutAborted   rollout/api   ${ABORT}`, 'failureLimit'],
]);

test('it gives the measurement that failed', () => {
  const aborted = rollout({
    phase: 'Degraded',
    conditions: [condition('Progressing', 'False', 'RolloutAborted', ABORT)],
  });
  const { outline, first } = k.diagnose([aborted, run]);
  expect(outline).toEqual(['error rollout.aborted Rollout/api']);
  expect(first.summary).toContain('it measured [0.31]; its successCondition is result[0] < 0.05');
});

test('the analysis and the event of an earlier update are history', () => {
  const well = rollout({ phase: 'Healthy', updatedReplicas: 1, conditions: [condition('Progressing', 'True')] });
  expect(k.diagnose([well, run, k.event(well, 'RolloutAborted', ABORT)]).outline).toEqual([]);
});

test('a described analysis names its Rollout', () => {
  const { outline, findings } = explain(`Name:         api-6d4c-4-1
API Version:  argoproj.io/v1alpha1
Kind:         AnalysisRun
Metadata:
  Owner References:
    API Version:  argoproj.io/v1alpha1
    Controller:   true
    Kind:         Rollout
    Name:         api
Status:
  Metric Results:
    Measurements:
      Phase:  Failed
      Value:  [0.31]
    Name:     errors
    Phase:    Failed
  Phase:      Failed`);
  expect([outline, findings[0].summary]).toEqual([
    ['error rollout.aborted Rollout/api'],
    expect.stringContaining('[0.31]'),
  ]);
});
