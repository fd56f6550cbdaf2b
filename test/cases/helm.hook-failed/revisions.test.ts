import { expect, test } from 'vitest';
import { outline } from '../../harness/cli';
import { API, history, hookJob, upAndRunning } from '../../harness/rules/helm';
import * as k from '../../harness/rules/world';

const failed = history([
  ['deployed', 9000],
  ['failed', 100, 90],
]);
const log = k.logOf('migrate-x', 'applying 0042', 'ERROR: relation "orders" does not exist');
const found = (objects: any[], ...answers: any[]) => k.diagnose([...upAndRunning(), ...objects], { answers });

test('a failed hook, with its log, is in the diagnosis of a healthy workload of its release', () => {
  const { findings } = found(hookJob('migrate', 99, 'Failed'), failed, log).diagnosis.report({ target: API });
  expect(outline(findings)).toEqual(['error container.crash Job/migrate', '→ error helm.hook-failed Job/migrate']);
  expect(findings[1].summary).toBe(
    'The pre-upgrade hook, Job migrate, failed, so revision 2 of Helm release shop failed: ERROR: relation "orders" does not exist',
  );
  expect(findings[0].fixes.at(-1)?.title).toBe('Roll back Helm release shop to revision 1');
});

test('of a hook that is still running, the log is asked for and its end quoted', () => {
  const job = hookJob('migrate', 99, 'running');
  expect(found(job, failed).diagnosis.needs({ target: API })).toContainEqual(expect.objectContaining({ type: 'log' }));
  const { outline: lines, first } = found(job, failed, k.logOf('migrate-x', 'waiting for the lock'));
  expect([lines, first.summary]).toEqual([
    ['error helm.hook-failed Job/migrate'],
    expect.stringMatching(/did not finish in time.*Its log ends: waiting for the lock$/),
  ]);
});

test('a hook that Helm has deleted is known by its event', () => {
  const [job] = hookJob('migrate', 99, 'Failed');
  const gaveUp = (at: number) => [
    k.event(job, 'BackoffLimitExceeded', 'Job has reached the specified backoff limit', { at }),
  ];
  expect(found(gaveUp(91), failed).outline).toEqual(['error helm.hook-failed Deployment/api']);
  expect(found(gaveUp(30), failed).outline).toEqual(['warning helm.release-failed Deployment/api']);
});

test('after Helm’s own rollback it is a warning, and after a later revision it is history', () => {
  const after = (age: number) =>
    found(
      hookJob('migrate', 99, 'Failed'),
      history([
        ['superseded', 9000, age],
        ['failed', 100, 90],
        ['deployed', age],
      ]),
      log,
    );
  expect([after(90).outline, after(90).first.summary]).toEqual([
    ['warning helm.hook-failed Job/migrate'],
    expect.stringMatching(/Helm rolled it back: ERROR/),
  ]);
  expect(after(20).outline).toEqual([]);
});

test.for<[string, any[]]>([
  ['that succeeded', hookJob('migrate', 99, 'Complete')],
  ['of an earlier revision', hookJob('migrate', 5000, 'Failed')],
  ['that is a test', hookJob('migrate', 99, 'Failed', 'test')],
])('a hook %s is not why the release failed', ([, job]) => {
  const causes = found(job, failed).findings.map(({ cause }) => cause);
  expect(causes.filter((cause) => cause.startsWith('helm.'))).toEqual(['helm.release-failed']);
});
