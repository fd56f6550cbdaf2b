import * as vscode from 'vscode';
import type { Mark } from '../../core/model/marks';
import type { TextRange } from '../../core/model/origin';
import type { MarksView } from '../../protocol/marks';
import type { TextFindingView } from '../../protocol/panel';
import type { TextView } from '../../protocol/text';
import type { ExplainedText } from '../panel/explained-text';

/** A document with marks. */
export interface MarkedLines {
  document: vscode.TextDocument;
  view: MarksView;
  /** Where a range of the text is in the document now, unless it is outside or its line has been edited. */
  place(range: TextRange): vscode.Range | undefined;
}

/** An explained text, or an excerpt of it. */
export interface Marked extends MarkedLines {
  view: TextView;
  text: ExplainedText;
  /** The user asked for it. */
  isAsked: boolean;
  /** Where the explained part starts, from 0. */
  topLine: number;
}

export interface PlacedMark {
  mark: Mark;
  range: vscode.Range;
  /** The note is on another line that says the same. */
  isRepeat: boolean;
}

export function decorationSetting(): 'off' | 'problems' | 'all' {
  const value = vscode.workspace.getConfiguration('watchglass').get<string>('decorations');
  return value === 'off' || value === 'problems' ? value : 'all';
}

export function isProblemMark({ role, severity }: Mark): boolean {
  return severity !== 'info' && (role === 'cause' || role === 'symptom');
}

/** The marks that the setting lets through. While it is off, only a text that was asked for gets this far. */
export function placedMarks(marked: MarkedLines): PlacedMark[] {
  const { marks } = marked.view;
  return (decorationSetting() === 'problems' ? marks.filter(isProblemMark) : marks).flatMap((mark) =>
    [mark.range, ...mark.repeats]
      .flatMap((range) => marked.place(range) ?? [])
      .map((range, index) => ({ mark, range, isRepeat: index > 0 })),
  );
}

export function markAt(marked: MarkedLines, line: number): PlacedMark | undefined {
  const around = placedMarks(marked).filter(({ range }) => range.start.line <= line && line <= range.end.line);
  return around.find(({ range }) => range.start.line === line) ?? around[0];
}

/** A finding, and the chain that it is a link of. */
export function findingOf(
  { chains }: MarksView,
  id: string | undefined,
): { finding: TextFindingView; chain: TextFindingView[] } | undefined {
  for (const chain of chains) {
    const finding = chain.find((each) => each.id === id);
    if (finding) return { finding, chain };
  }
  return undefined;
}

/** The line that proves the verdict. */
export function verdictRange(view: TextView): TextRange | undefined {
  const origins = findingOf(view, view.explanation.rootId)?.finding.evidence.map(({ origin }) => origin);
  return origins?.find((origin) => origin?.type === 'text');
}
