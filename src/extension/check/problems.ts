import * as vscode from 'vscode';
import type { Finding, Fix } from '../../core/model/finding';
import type { TextOrigin } from '../../core/model/origin';
import { oneLine } from '../../core/util/format';
import { OPEN_CAUSE } from '../cause-link';

interface Problem {
  finding: Finding;
  diagnostic: vscode.Diagnostic;
  uri: vscode.Uri;
  /** The lines that it and its edits are on now, by those that they had. */
  lines: Map<number, number>;
}

/** The findings of the last check, as diagnostics with quick fixes. Each stays until its line is edited. */
export class CheckProblems implements vscode.Disposable, vscode.CodeActionProvider {
  private readonly collection = vscode.languages.createDiagnosticCollection('watchglass-check');
  private problems: Problem[] = [];
  private listeners: vscode.Disposable[] = [];

  show(findings: readonly Finding[], uriOf: (file: string) => vscode.Uri | undefined): void {
    this.clear();
    this.problems = findings.flatMap((finding) => {
      const origin = finding.evidence[0]?.origin;
      const uri = origin?.type === 'text' ? uriOf(origin.file ?? '') : undefined;
      if (origin?.type !== 'text' || !uri) return [];
      const lines = [origin, ...finding.fixes.flatMap(editsOf).map((edit) => edit.origin)].map(({ line }) => line - 1);
      return {
        finding,
        uri,
        diagnostic: diagnosticOf(finding, origin),
        lines: new Map(lines.map((line) => [line, line])),
      };
    });
    if (this.problems.length === 0) return;
    this.listeners = [
      vscode.workspace.onDidChangeTextDocument((event) => this.follow(event)),
      vscode.workspace.onDidCloseTextDocument(({ uri, isUntitled }) => isUntitled && this.keep(uri, () => false)),
      vscode.languages.registerCodeActionsProvider([{ scheme: 'file' }, { scheme: 'untitled' }], this, {
        providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
      }),
    ];
    for (const uri of new Map(this.problems.map((each) => [each.uri.toString(), each.uri])).values())
      this.keep(uri, () => true);
  }

  clear(): void {
    this.problems = [];
    this.collection.clear();
    for (const listener of this.listeners.splice(0)) listener.dispose();
  }

  dispose(): void {
    this.clear();
    this.collection.dispose();
  }

  provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const here = this.of(document.uri).filter(
      ({ diagnostic: { range: own } }) => own.start.line <= range.end.line && own.end.line >= range.start.line,
    );
    return here.flatMap((problem) => {
      const { finding, diagnostic } = problem;
      const action = (title: string, more: Partial<vscode.CodeAction>): vscode.CodeAction =>
        Object.assign(
          new vscode.CodeAction(oneLine(title), vscode.CodeActionKind.QuickFix),
          { diagnostics: [diagnostic] },
          more,
        );
      const fixes = finding.fixes.flatMap((fix) => {
        const edit = editOf(document, problem, fix);
        return edit ? action(fix.title, { edit }) : [];
      });
      const title = `About ${finding.cause}`;
      return [...fixes, action(title, { command: { title, command: OPEN_CAUSE, arguments: [finding.cause] } })];
    });
  }

  private of(uri: vscode.Uri): Problem[] {
    return this.problems.filter((each) => each.uri.toString() === uri.toString());
  }

  private keep(uri: vscode.Uri, stays: (problem: Problem) => boolean): void {
    const own = this.of(uri);
    if (own.length === 0) return;
    const kept = own.filter(stays);
    this.problems = this.problems.filter((each) => kept.includes(each) || !own.includes(each));
    this.collection.set(
      uri,
      kept.map(({ diagnostic }) => diagnostic),
    );
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    this.keep(document.uri, ({ diagnostic, lines }) =>
      // They come last first, so each is in the lines that the one before left.
      contentChanges.every(({ range, text }) => {
        const added = text.split('\n').length - 1 - (range.end.line - range.start.line);
        const isAbove = (line: number): boolean =>
          range.end.line < line ||
          (range.end.line === line &&
            range.end.character === 0 &&
            (text.endsWith('\n') || (!text && range.start.character === 0)));
        const moved = (line: number): number => (isAbove(line) ? line + added : line);
        const { start, end } = diagnostic.range;
        if (!isAbove(start.line) && range.start.line <= end.line) return false;
        for (const [was, line] of lines) lines.set(was, moved(line));
        diagnostic.range = new vscode.Range(moved(start.line), start.character, moved(end.line), end.character);
        return true;
      }),
    );
  }
}

function diagnosticOf(
  { summary, severity, cause, fixes, subject, evidence }: Finding,
  origin: TextOrigin,
): vscode.Diagnostic {
  const { line, column, endLine, endColumn } = origin;
  const range = new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
  // On a chart or a kustomization, the line does not show which object it is.
  const whose = range.isEmpty && subject ? [`${subject.kind} ${subject.name}: ${evidence[0]?.text}`] : [];
  const message = [summary, ...whose, ...fixes.slice(0, 1).map(({ title }) => `Fix: ${title}`)].map(oneLine).join('\n');
  const { Error, Warning } = vscode.DiagnosticSeverity;
  return Object.assign(new vscode.Diagnostic(range, message, severity === 'error' ? Error : Warning), {
    source: 'Watchglass',
    code: cause,
  });
}

function editsOf({ edit, furtherEdits = [] }: Fix): NonNullable<Fix['edit']>[] {
  return edit ? [edit, ...furtherEdits] : [];
}

/** Undefined unless every part is in this document, and still reads as it did. */
function editOf(document: vscode.TextDocument, { lines }: Problem, fix: Fix): vscode.WorkspaceEdit | undefined {
  const whole = new vscode.WorkspaceEdit();
  for (const { origin, find, replace } of editsOf(fix)) {
    const line = lines.get(origin.line - 1) ?? 0;
    const at = document.getText(new vscode.Range(line, origin.column - 1, line, origin.endColumn - 1)).indexOf(find);
    if (at < 0 || origin.file !== document.uri.fsPath) return undefined;
    const start = origin.column - 1 + at;
    whole.replace(document.uri, new vscode.Range(line, start, line, start + find.length), replace);
  }
  return whole.size > 0 ? whole : undefined;
}
