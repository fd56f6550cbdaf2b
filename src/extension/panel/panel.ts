import * as vscode from 'vscode';
import { sameRef, type ObjectRef } from '../../core/model/ref';
import type { DiagnosisView, FromWebview, ToWebview } from '../../protocol/panel';
import { reportingErrors } from '../engine/commands';
import type { Session, SessionEvent } from '../engine/session';
import { panelHtml } from './html';

/** The one diagnosis panel. It follows its target for as long as it is open. */
export class DiagnosisPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private target?: ObjectRef;
  private view?: DiagnosisView;

  constructor(
    private readonly session: Session,
    private readonly extensionUri: vscode.Uri,
  ) {}

  async show(target: ObjectRef, preserveFocus: boolean): Promise<void> {
    this.target = target;
    this.view = undefined;
    this.panel ??= this.create(preserveFocus);
    this.panel.title = `Diagnosis: ${target.name}`;
    this.panel.reveal(undefined, preserveFocus);
    await this.session.call('follow', target);
  }

  onEvent(event: SessionEvent): void {
    if (event.type === 'switched' || event.type === 'crashed') this.dispose();
    if (event.type !== 'diagnosis' || !sameRef(event.view.target, this.target)) return;
    this.view = event.view;
    this.send();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(preserveFocus: boolean): vscode.WebviewPanel {
    const dist = vscode.Uri.joinPath(this.extensionUri, 'dist');
    const panel = vscode.window.createWebviewPanel(
      'watchglass.diagnosis',
      'Diagnosis',
      { viewColumn: vscode.ViewColumn.Active, preserveFocus },
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [dist] },
    );
    panel.webview.html = panelHtml(panel.webview, dist);
    panel.webview.onDidReceiveMessage((message: FromWebview) => reportingErrors(() => this.onMessage(message)));
    panel.onDidDispose(() => {
      this.panel = this.target = this.view = undefined;
      // It fails only if the worker is gone, and then nothing is being followed.
      this.session.call('follow', undefined).catch(() => {});
    });
    return panel;
  }

  private async onMessage(message: FromWebview): Promise<void> {
    switch (message.type) {
      // A hidden webview is destroyed, so this comes again each time it is shown.
      case 'ready':
        return this.send();
      case 'openTarget':
        return vscode.commands.executeCommand('watchglass.openYaml', this.target);
      case 'openEvidence': {
        const evidence = this.view?.chains.flat().flatMap((finding) => finding.evidence);
        const origin = evidence?.find(({ id }) => id === message.id)?.origin;
        return origin && vscode.commands.executeCommand('watchglass._openEvidence', origin);
      }
      case 'copyFix': {
        const line = this.view?.fixes.find(({ id }) => id === message.id)?.command;
        return line ? vscode.env.clipboard.writeText(line) : undefined;
      }
    }
  }

  private send(): void {
    if (this.view) void this.panel?.webview.postMessage({ type: 'diagnosis', view: this.view } satisfies ToWebview);
  }
}
