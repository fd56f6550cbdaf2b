import { expect, test } from 'vitest';
import { eachGives } from '../../harness/rules/delivery';
import { explain } from '../../harness/rules/text';

const FAILURE =
  'Error: UPGRADE FAILED: pre-upgrade hooks failed: 1 error occurred:\n\t* job migrate failed: BackoffLimitExceeded';

eachGives('error helm.hook-failed', [
  ['Helm 3', FAILURE, 'A pre-upgrade hook, Job migrate,'],
  [
    'a hook that is not named',
    'Error: INSTALLATION FAILED: failed post-install: timed out waiting for the condition',
    'post-install',
  ],
]);

test.each([
  ['migrate', ['error container.oom-killed Job/migrate', '→ error helm.hook-failed']],
  ['report', ['error container.oom-killed Job/report', 'error helm.hook-failed']],
])('only its own Job explains it: %s', (job, findings) => {
  const pod = `Name:           ${job}-x7k2p\nControlled By:  Job/${job}\nContainers:\n  main:\n    State:          Terminated\n      Reason:       OOMKilled\n      Exit Code:    137`;
  expect(explain(FAILURE, '$ kubectl describe pods', pod).outline.map((line) => line.trim())).toEqual(findings);
});
