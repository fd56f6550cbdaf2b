import { explainText } from '../../../src/core/engine/explain';
import { outline } from '../cli';
import { expectNextSteps } from './next-steps';

/** Explains these lines as one text. */
export function explain(...lines: string[]) {
  const explanation = explainText(`${lines.join('\n')}\n`);
  expectNextSteps(explanation.report.findings);
  return { ...explanation, findings: explanation.report.findings, outline: outline(explanation.report.findings) };
}
