import * as vscode from 'vscode';
import { oneLine } from '../../core/util/format';
import { findingOf, isProblemMark, placedMarks, type MarkedLines } from './marked';
import { noteOf } from './wording';

/** One entry for each cause and each symptom, however often it repeats. */
export function problemsOf(marked: MarkedLines): vscode.Diagnostic[] {
  const problems = placedMarks(marked).filter(({ mark, isRepeat }) => isProblemMark(mark) && !isRepeat);
  return [...new Map(problems.map((each) => [each.mark.findingId, each])).values()].map(({ mark, range }) => {
    const { Error, Warning } = vscode.DiagnosticSeverity;
    const problem = new vscode.Diagnostic(
      range,
      oneLine(noteOf(marked.view, mark)),
      mark.severity === 'error' ? Error : Warning,
    );
    problem.source = 'Watchglass';
    problem.code = findingOf(marked.view, mark.findingId)?.finding.cause;
    return problem;
  });
}
