import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  testPastes([
    ['till-0   0/1   ContainerCreating   0   25m', ['error rollout.stalled Pod/till-0']],
    ['till-0   0/1   ContainerCreating   0   3m', []],
  ]);
});

describe('events alone', () => {
  const backOff = eventRow('BackOff', 9, 'Back-off pulling image "corp/till:3"', 'Normal');
  const refusal = 'Error creating: pods "till-0" is forbidden: a rule of this cluster says no';

  testPastes([
    [backOff, ['error rollout.stalled']],
    [`${backOff}\nNormal  Started  2s  kubelet  Started container till`, []],
    [eventRow('FailedCreate', 12, refusal), ['error rollout.stalled']],
    [eventRow('FailedCreate', 1, refusal), []],
  ]);
});

describe('a tool that gave up', () => {
  testPastes([
    [
      'Error: INSTALLATION FAILED: Kubernetes cluster unreachable: context deadline exceeded',
      ['error api.unreachable'],
    ],
    ['error: timed out waiting for the condition on deployments/till', ['error rollout.stalled']],
    ['error: timed out waiting for the condition on certificates/till', ['warning unknown.error']],
    ['Error: Waiting for rollout to finish: 2 replicas wanted; 0 replicas Ready', ['error rollout.stalled']],
    ['Waiting for rollout to finish: 0 of 2 updated replicas are available...', []],
    ['error: timed out waiting for the condition on pods/till', ['error rollout.stalled']],
    [
      `I0301 10:00:00.100000  41 round_trippers.go:553] GET https://k8s.test/api/v1/namespaces/a/pods?watch=true 200 OK in 4 milliseconds
error: timed out waiting for the condition on pods/till`,
      [],
    ],
    [
      'Waiting for deployment "till" rollout to finish: 1 of 2 updated replicas are available...\nerror: timed out waiting for the condition',
      ['error rollout.stalled'],
    ],
    ['error: timed out waiting for the condition', ['warning unknown.error']],
    ['Job has reached the specified backoff limit', ['error rollout.stalled']],
    ['Job completed', []],
  ]);
});

describe('a deployment tool’s own words', () => {
  testPastes([
    [' - deployment/till: could not stabilize within 10m0s', ['error rollout.stalled']],
    ['voltage could not stabilize within 5s', []],
    ["or become live: 'till' timed out waiting to be Ready", ['error rollout.stalled']],
    ["'till' is waiting to be Ready", []],
    [
      "error: update acceptor rejected till-2: pods for rc 'shop/till-2' took longer than 600 seconds to become available",
      ['error rollout.stalled'],
    ],
    ['--> Scaling till-2 to 1', []],
  ]);
});
