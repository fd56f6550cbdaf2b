import * as vscode from 'vscode';
import { counted, oneLine } from '../../core/util/format';
import { inertLabel } from '../plain-text';
import { EXCERPT_SCHEME } from './excerpts';
import { findingOf, isProblemMark, placedMarks, verdictRange, type Marked } from './marked';
import { grouped, headLabel, noteOf } from './wording';

/** Past this column, a note is out of sight in an editor that shares the window with the panel. */
const LONG_LINE = 80;
const MAX_RAISED_NOTES = 20;

export function lensesOf(marked: Marked): vscode.CodeLens[] {
  return [...verdictLenses(marked), ...raisedNotes(marked)];
}

/** A cause or a symptom on a long line has its note above it too. */
function raisedNotes(marked: Marked): vscode.CodeLens[] {
  const { document, view, topLine } = marked;
  return placedMarks(marked)
    .filter(({ mark, isRepeat }) => isProblemMark(mark) && !isRepeat)
    .filter(({ range: { start } }) => start.line !== topLine && document.lineAt(start).text.length > LONG_LINE)
    .slice(0, MAX_RAISED_NOTES)
    .map(
      ({ mark, range }) =>
        new vscode.CodeLens(document.lineAt(range.start).range, {
          title: inertLabel(noteOf(view, mark)),
          tooltip: 'Show diagnosis',
          command: 'watchglass._showExplanation',
          arguments: [document.uri],
        }),
    );
}

/** Above the text. A log that shows nothing has none, unless it was asked for. */
function verdictLenses({ document, view, isAsked, topLine }: Marked): vscode.CodeLens[] {
  const { rootId, chains, verdict } = view.explanation;
  const root = findingOf(view, rootId)?.finding;
  if (!root && !isAsked) return [];
  const lens = (title: string, name: string, tooltip?: string): vscode.CodeLens =>
    new vscode.CodeLens(new vscode.Range(topLine, 0, topLine, 0), {
      title,
      tooltip,
      command: `watchglass.${name}`,
      arguments: [document.uri],
    });
  const clear = isAsked && document.uri.scheme !== EXCERPT_SCHEME ? [lens('Stop explaining', '_forgetText')] : [];
  if (!root) return [lens(`$(question)\u00a0${verdict}`, '_showExplanation'), ...clear];
  const line = verdictRange(view)?.line;
  const title = inertLabel(`${headLabel(root)}: ${root.brief}${line ? ` · line ${grouped(line)}` : ''}`);
  const others = chains.filter(([first]) => first && first.severity !== 'info').length - 1;
  return [
    lens(`$(${root.severity})\u00a0${title}`, '_revealVerdict', oneLine(verdict)),
    lens(`Show diagnosis${others > 0 ? ` (${counted(others, 'more cause')})` : ''}`, '_showExplanation'),
    ...clear,
  ];
}
