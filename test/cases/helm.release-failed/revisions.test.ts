import { expect, test } from 'vitest';
import { brokenRollout, history, INSTALLED, upAndRunning, withMeta } from '../../harness/rules/helm';
import * as k from '../../harness/rules/world';

const failed = [
  history([
    ['deployed', 9000],
    ['failed', 100, 40],
  ]),
];

test('a failed release is an effect of its workload’s fault, which has one rollback', () => {
  const { outline, first } = k.diagnose(brokenRollout([9000, 100]), { answers: failed });
  expect(outline).toEqual([
    'error container.crash Deployment/api',
    '→ error helm.release-failed Deployment/api',
    '→ error rollout.stalled Deployment/api',
  ]);
  expect(first.fixes.flatMap(({ command }) => command?.slice(0, 4).join(' ') ?? [])).toEqual(['helm rollback shop 1']);
});

test('with its workloads up it is a warning, in the diagnosis of each of them and of no other', () => {
  const [api] = k.settled();
  const others = [withMeta(api, { ...INSTALLED, name: 'worker' }), withMeta(api, { name: 'stranger' })];
  const { diagnosis, outline } = k.diagnose([...upAndRunning(), ...others], { answers: failed });
  expect(outline).toEqual(['warning helm.release-failed Deployment/api']);
  const count = (name: string) =>
    diagnosis.report({ target: { kind: 'Deployment', namespace: k.NS, name } }).findings.length;
  expect(['api', 'worker', 'stranger'].map(count)).toEqual([1, 1, 0]);
});

test('the way back passes over a deployed revision that is broken', () => {
  const answers = [
    history([
      ['superseded', 9000],
      ['deployed', 300],
      ['failed', 100],
    ]),
  ];
  const { findings } = k.diagnose(brokenRollout([9000, 300]), { answers });
  expect(findings.find(({ cause }) => cause === 'helm.release-failed')?.fixes[0].title).toMatch(/to revision 1$/);
});

test.for<[number, string[]]>([
  [200, ['info helm.release-failed Deployment/api']],
  [100, []],
])('failed 200 s ago, and deployed %i s ago', ([age, outline]) => {
  const answers = [
    history([
      ['superseded', 9000, age],
      ['failed', 500, 200],
      ['deployed', age],
    ]),
  ];
  expect(k.diagnose(upAndRunning(), { answers }).outline).toEqual(outline);
});
