import { expect } from 'vitest';
import { isProblem, type Finding } from '../../../src/core/model/finding';

const WAIVES_TLS = /insecure|skip.?(?:tls.?)?verify|verify[ _=:-]+(?:off|none|false)|curl -k/i;

/** What holds for the fixes of every cause. */
export function expectNextSteps(findings: readonly Finding[]) {
  const lacking = findings.filter((finding) => isProblem(finding) && finding.fixes.length === 0);
  expect(
    lacking.map(({ cause, summary }) => `${cause}: ${summary}`),
    'errors and warnings without a next step',
  ).toEqual([]);
  for (const { title, detail, settings, command, commands } of findings.flatMap(({ fixes }) => fixes)) {
    expect(`${title} ${detail}`, 'the panel shows Markdown as it is').not.toMatch(/`[^`]+`/);
    expect(JSON.stringify([title, detail, settings, command, commands])).not.toMatch(WAIVES_TLS);
  }
}
