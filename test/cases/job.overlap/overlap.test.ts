import { testPastes } from '../../harness/rules/text';

const table = (suspend: string, active: number) => `NAME   SCHEDULE      SUSPEND   ACTIVE   LAST SCHEDULE   AGE
sync   */5 * * * *   ${suspend.padEnd(10)}${active}        40s             9d`;

testPastes([
  [table('False', 7), ['warning job.overlap CronJob/sync']],
  [table('False', 2), []],
  [table('True', 7), []],
]);
