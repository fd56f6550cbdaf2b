import * as vscode from 'vscode';
import { inertMarkdown } from '../plain-text';
import { Decorations } from '../text/decorations';
import { hoverAt } from '../text/hover';
import { decorationSetting, type MarkedLines } from '../text/marked';
import { problemsOf } from '../text/problems';
import type { LogDocument } from './log-document';

/** The diagnosis's marks in logs: the gutter, the notes and the Problems view, as in a file. */
export class LogMarks implements vscode.Disposable {
  private readonly decorations: Decorations;
  private readonly problems = vscode.languages.createDiagnosticCollection('watchglass-logs');

  constructor(extensionUri: vscode.Uri) {
    this.decorations = new Decorations(extensionUri);
  }

  draw(uri: vscode.Uri, log: LogDocument | undefined): void {
    const marked = markedOf(log);
    this.decorations.draw(uri, marked);
    this.problems.set(uri, marked && problemsOf(marked));
  }

  dispose(): void {
    this.decorations.dispose();
    this.problems.dispose();
  }
}

export function markedOf(log: LogDocument | undefined): MarkedLines | undefined {
  const document = log?.document;
  if (!document || decorationSetting() === 'off') return undefined;
  return { document, view: log.shown, place: ({ line }) => document.lineAt(line - 1).range };
}

/** On a tag, whose it is; elsewhere, the cause that marks the line. */
export function hoverIn(log: LogDocument | undefined, position: vscode.Position): vscode.Hover | undefined {
  const [tag = ''] = log?.document?.lineAt(position).text.split(' ', 1) ?? [];
  const writer = position.character < tag.length ? log?.shown.writers.find((each) => each.tag === tag) : undefined;
  const marked = markedOf(log);
  if (!writer) return marked && hoverAt(marked, position);
  const words = [`Pod ${writer.pod}`, `container ${writer.container}`, writer.detail].filter(Boolean).join(', ');
  return new vscode.Hover(inertMarkdown(words), new vscode.Range(position.line, 0, position.line, tag.length));
}
