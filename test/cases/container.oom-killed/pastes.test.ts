import { describe, expect, test } from 'vitest';
import { explain, testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const lastRun = 'Last State:  Terminated\n  Reason:    OOMKilled\n  Exit Code: 137';
  const upAgain = (restarts: number) => `Name:  till-0
Start Time:  Sun, 01 Feb 2026 08:00:00 +0000
Status:  Running
Containers:
  till:
    Image:  corp/till:3
    State:  Running
      Started:  Sun, 22 Feb 2026 08:00:00 +0000
    Last State:  Terminated
      Reason:  OOMKilled
      Exit Code:  137
    Ready:  True
    Restart Count:  ${restarts}`;

  test('one earlier kill is information', () => {
    expect(explain(upAgain(1)).outline).toEqual(['info container.oom-killed Pod/till-0']);
  });

  testPastes([
    [lastRun, ['error container.oom-killed']],
    [`${lastRun}\nReady:  True`, ['info container.oom-killed']],
    [upAgain(12), ['warning container.oom-killed Pod/till-0']],
    [upAgain(1), ['info container.oom-killed Pod/till-0']],
    [`till-0   1/1   Running   12 (9d ago)   30d\n${upAgain(12)}`, ['info container.oom-killed Pod/till-0']],
  ]);
});
