import * as vscode from 'vscode';
import type { Sessions } from '../engine/sessions';
import type { DiagnosisPanel } from '../panel/panel';
import { IndexClient } from './index-client';
import { ManifestMarks } from './manifest-marks';
import { PanelSources } from './panel-sources';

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
    vscode.languages.registerCodeLensProvider({ scheme: 'file', pattern: '**/*.{yaml,yml}' }, marks),
    sessions.onEvent((event, session) => marks.onEvent(event, session)),
    sessions.onDidChange(marks.update),
    index.onDidChange(marks.update),
    vscode.window.onDidChangeVisibleTextEditors(marks.update),
  ];
}
