import { expect, test } from 'vitest';
import { brokenRollout, history, hookJob, upAndRunning } from '../../harness/rules/helm';
import * as k from '../../harness/rules/world';

const pendingFor = (age: number, objects: any[]) =>
  k.diagnose(objects, {
    answers: [
      history([
        ['deployed', 9000],
        ['pending-upgrade', age],
      ]),
    ],
  });

test.for<[string, number, any[], string]>([
  ['just begun', 20, [], 'info'],
  ['with nothing to wait for', 90, [], 'warning'],
  ['for hours', 8000, [], 'error'],
  ['while a long hook runs', 1500, hookJob('migrate', 1500, 'running'), 'info'],
  ['just after its hook', 200, hookJob('migrate', 30, 'Complete'), 'info'],
  ['long after its hook', 200, hookJob('migrate', 195, 'Complete'), 'warning'],
])('pending %s', ([, age, hooks, severity]) => {
  const { outline } = pendingFor(age, [...upAndRunning(), ...hooks]);
  expect(outline.map((line) => line.split(' ').slice(0, 2).join(' '))).toEqual([`${severity} helm.release-pending`]);
});

test('the way out is the last deployed revision, once no Helm is at work', () => {
  const [fix] = pendingFor(8000, upAndRunning()).first.fixes;
  expect([fix.command?.slice(0, 4).join(' '), fix.detail]).toEqual([
    'helm rollback shop 1',
    expect.stringMatching(/^First make sure/),
  ]);
});

test('Helm may still wait for pods that crash, until twice its default timeout', () => {
  const last = (age: number) => pendingFor(age, brokenRollout([9000, age])).outline;
  expect(last(200)).toEqual([...k.stalling('container.crash'), 'info helm.release-pending Deployment/api']);
  expect(last(700)).toEqual([...k.stalling('container.crash'), 'error helm.release-pending Deployment/api']);
});

test('a first install that made nothing is the namespace’s, and has nothing to go back to', () => {
  const { diagnosis } = k.diagnose([], { answers: [history([['pending-install', 900]])] });
  const [{ subject, fixes }] = diagnosis.report({ namespace: k.NS }).findings;
  expect([subject?.kind, fixes[0].title, fixes[0].command]).toEqual([
    'Namespace',
    expect.stringMatching(/^Uninstall/),
    undefined,
  ]);
});

test('a pending revision that a deployed one follows is history', () => {
  const answers = [
    history([
      ['superseded', 9000, 100],
      ['pending-upgrade', 800],
      ['deployed', 100],
    ]),
  ];
  expect(k.diagnose(upAndRunning(), { answers }).outline).toEqual([]);
});
