import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const leaving = 'till-0   0/1   Terminating   0   2d\ntill-1   0/1   Terminating   0   2d';

  testPastes([
    [leaving, ['warning rollout.stuck-terminating Pod/till-0', 'warning rollout.stuck-terminating Pod/till-1']],
    [`${leaving}\ntill-2   1/1   Running   0   9s`, []],
    [
      `${leaving}\n\n${eventRow('FailedKillPod', 40, 'error killing pod: context deadline exceeded')}`,
      ['warning rollout.stuck-terminating Pod/till-0', 'warning rollout.stuck-terminating Pod/till-1'],
    ],
    [`$ kubectl delete sts till\n${leaving}`, []],
  ]);
});
