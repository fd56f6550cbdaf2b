import * as vscode from 'vscode';
import type { Sessions } from '../engine/sessions';
import type { DiagnosisPanel } from '../panel/panel';
import { IndexClient } from './index-client';
import { ManifestMarks } from './manifest-marks';
import { PanelSources } from './panel-sources';

const MANIFESTS = { scheme: 'file', pattern: '**/*.{yaml,yml}' };

export function register(
  sessions: Sessions,
  context: vscode.ExtensionContext,
  panel: DiagnosisPanel,
): vscode.Disposable[] {
  const index = new IndexClient(context.asAbsolutePath('dist/worker.js'), sessions.log);
  const sources = (panel.sources = new PanelSources(index, sessions.log, () => panel.redraw()));
  const marks = new ManifestMarks(sessions, index);
  return [
    index,
    sources,
    marks,
    vscode.languages.registerCodeLensProvider(MANIFESTS, marks),
    vscode.languages.registerCodeActionsProvider(MANIFESTS, marks, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    sessions.onEvent((event, session) => marks.onEvent(event, session)),
    sessions.onDidChange(marks.update),
    index.onDidChange(marks.update),
    vscode.window.onDidChangeVisibleTextEditors(marks.update),
  ];
}
