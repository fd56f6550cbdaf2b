import { expect, test } from 'vitest';
import { CAUSE_IDS } from '../../../../src/core/model/cause';
import { reportText } from '../../../../src/core/report/text';
import * as k from '../../../harness/rules/world';

function textOf(objects: object[]) {
  const { diagnosis, findings, gaps } = k.diagnose(objects);
  return reportText(diagnosis.world, {}, { findings, gaps });
}

const failing = (count: number) =>
  Array.from({ length: count }, (_, index) =>
    k.pod(
      `job-${index}`,
      k.crashLooping(k.exited(index % 3 ? 1 : 137, { reason: index % 3 ? 'Error' : 'OOMKilled' })),
      {
        meta: { namespace: `team-${index % 20}`, ownerReferences: [] },
      },
    ),
  );

test('a large report starts with totals by cause, and names the namespace of what it folds', () => {
  const lines = textOf(failing(600)).split('\n');
  expect(lines[0]).toMatch(/^600 root causes/);
  expect(lines.slice(1, 3).sort()).toEqual([
    '  200  error    container.oom-killed in 20 namespaces',
    '  400  error    container.crash in 20 namespaces',
  ]);
  expect(lines).toContainEqual(expect.stringMatching(/^ +team-\d+: pod\/job-\d+, .* and \d+ more$/));
  expect(lines.length).toBeLessThan(100);
});

test('a short report is whole', () => {
  expect(textOf(failing(10)).match(/^ERROR/gm)).toHaveLength(10);
});

test('an all-clear says what was checked and what was not', () => {
  const text = textOf([...k.settled(), k.pod('a', k.running())]);
  expect(text).toMatch(
    /^No problem found.*\nChecked: the state of .*deployments.*\nNot checked: the logs of ready pods/,
  );
});

test('a large report speaks of folding only if it folds', () => {
  const { diagnosis, findings, gaps } = k.diagnose(failing(11));
  const unlike = findings.map((finding, index) => ({ ...finding, cause: CAUSE_IDS[index] ?? finding.cause }));
  expect(reportText(diagnosis.world, {}, { findings: unlike, gaps })).toMatch(/^11 root causes\.\n/);
  expect(textOf(failing(11))).toMatch(/^11 root causes\. Those that are alike are folded/);
});
