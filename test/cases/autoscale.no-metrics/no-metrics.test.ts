import { expect, test } from 'vitest';
import { autoscaler, autoscalerTable } from '../../harness/rules/autoscaler';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const FOUND = 'warning autoscale.no-metrics HorizontalPodAutoscaler/api';
const inactive = (message: string, more: object = {}) =>
  k.diagnose([...k.settled(), autoscaler({ type: 'ScalingActive', status: 'False', message, ...more })]);

test('names the container without a request, in the report on its workload', () => {
  const { diagnosis, outline } = inactive('missing request for cpu in container mesh of Pod api-1');
  expect(outline).toEqual([FOUND]);
  const [first] = diagnosis.report({ target: { kind: 'Deployment', namespace: k.NS, name: 'api' } }).findings;
  expect(first.fixes[0].title).toMatch(/^Give container mesh a cpu request/);
});

test('waits for new pods, and passes over a target at zero', () => {
  const none = 'no metrics returned from resource metrics API';
  expect(inactive(none).outline).toEqual([FOUND]);
  expect(inactive(none, { lastTransitionTime: k.ago(30) }).outline).toEqual([FOUND.replace('warning', 'info')]);
  expect(inactive('scaling is disabled', { reason: 'ScalingDisabled' }).outline).toEqual([]);
});

testPastes([
  [
    `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: api
status:
  conditions:
  - message: 'failed to get cpu utilization: missing request for cpu'
    status: "False"
    type: ScalingActive`,
    [FOUND],
  ],
  ['failed to get memory utilization: missing request for memory', ['warning autoscale.no-metrics']],
  [autoscalerTable('cpu: <unknown>/70%', 2), [FOUND]],
  [autoscalerTable('cpu: <unknown>/70%', 2, '20s'), []],
  [autoscalerTable('cpu: <unknown>/70%', 0), []],
]);
