import * as vscode from 'vscode';
import { oneLine } from '../../core/util/format';
import { toCopy, type FixView } from '../../protocol/fix';
import { userShell } from '../fixes/settings';
import { findingOf, markAt, type Marked } from './marked';

/** Quick fixes for a marked line. They edit the text, copy or look: none changes a cluster. */
export function actionsAt(marked: Marked, { start }: vscode.Range): vscode.CodeAction[] {
  const found = findingOf(marked.view, markAt(marked, start.line)?.mark.findingId);
  if (!found) return [];
  const { finding, chain } = found;
  // What fixes the root fixes its symptoms.
  const findings = [...new Set([...chain.slice(0, 1), finding])];
  return [
    ...findings.flatMap(({ fixes }) => fixes).flatMap((fix) => fixActions(marked, fix)),
    ...(findings.some(({ canProbe }) => canProbe) ? [action('Probe Watch Streams', 'probeStreams')] : []),
    action('Show the diagnosis', '_showExplanation', marked.document.uri),
  ];
}

function fixActions(marked: Marked, fix: FixView): vscode.CodeAction[] {
  const { title, edit } = fix;
  const text = toCopy(fix, userShell());
  const canEdit = edit && marked.text.panelView.canEdit && marked.place(edit.origin);
  return [
    ...(canEdit ? [action(title, '_editText', marked.document.uri, edit)] : []),
    ...(text ? [action(`Copy: ${title}`, '_copyText', text)] : []),
  ];
}

function action(title: string, name: string, ...args: unknown[]): vscode.CodeAction {
  const made = new vscode.CodeAction(oneLine(title), vscode.CodeActionKind.QuickFix);
  made.command = { title: made.title, command: `watchglass.${name}`, arguments: args };
  return made;
}
