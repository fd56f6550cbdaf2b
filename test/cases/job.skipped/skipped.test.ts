import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const FOUND = ['warning job.skipped CronJob/sync'];
const active = k.object(
  'Job',
  'sync-1',
  {},
  { active: 1 },
  { ...k.ownedBy('CronJob', 'sync'), creationTimestamp: k.ago(1000) },
);

function late(spec: object, ...jobs: object[]) {
  const status = { lastScheduleTime: k.ago(1000), lastSuccessfulTime: k.ago(990), active: jobs };
  const cronJob = k.object(
    'CronJob',
    'sync',
    { schedule: '*/5 * * * *', concurrencyPolicy: 'Forbid', ...spec },
    status,
  );
  return k.diagnose([cronJob, ...jobs]).outline;
}

test('counts the runs that were due', () => {
  expect([late({}, active), late({ startingDeadlineSeconds: 1 })]).toEqual([FOUND, FOUND]);
  expect([late({ suspend: true }, active), late({ schedule: '*/5 9-17 * * *' }, active)]).toEqual([[], []]);
});

testPastes([
  ['Cannot determine if job needs to be started: too many missed start times (> 100)', ['warning job.skipped']],
]);
