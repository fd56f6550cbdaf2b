import { expect, test } from 'vitest';
import { explainText } from '../../../src/core/engine/explain';
import { outline } from '../cli';
import { expectNextSteps } from './next-steps';

/** Explains these lines as one text. */
export function explain(...lines: string[]) {
  const explanation = explainText(`${lines.join('\n')}\n`);
  expectNextSteps(explanation.report.findings);
  return { ...explanation, findings: explanation.report.findings, outline: outline(explanation.report.findings) };
}

/** A test for each text, which must give this outline and no more. */
export function testPastes(cases: [text: string, outline: string[]][]) {
  test.each(cases)('%s', (text, expected) => {
    expect(explain(text).outline).toEqual(expected);
  });
}

/** A test for each program's wording of one fault, which must give this finding alone. */
export function testWordings(finding: string, wordings: Record<string, string | string[]>) {
  test.each(Object.entries(wordings))(`${finding} in the words of %s`, (_, lines) => {
    expect(explain(...[lines].flat()).outline).toEqual([finding]);
  });
}

/** A row of the events in a description. */
export const eventRow = (reason: string, times: number, text: string, type = 'Warning') =>
  `${type}  ${reason}  9s (x${times} over 7m)  kubelet  ${text}`;
