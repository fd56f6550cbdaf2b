import * as vscode from 'vscode';
import { sameRef, type ObjectRef } from '../../core/model/ref';
import type { FromWebview } from '../../protocol/panel';
import type { Session, SessionEvent } from '../engine/session';
import { Frame } from './frame';

/** The one diagnosis panel. It follows its target for as long as it is open. */
export class DiagnosisPanel implements vscode.Disposable {
  private readonly frame: Frame;
  private target?: ObjectRef;

  constructor(
    private readonly session: Session,
    extensionUri: vscode.Uri,
  ) {
    this.frame = new Frame('watchglass.diagnosis', extensionUri, {
      onMessage: (message) => this.onMessage(message),
      // It fails only if the worker is gone, and then nothing is being followed.
      onClose: () => void session.call('follow', undefined).catch(() => {}),
    });
  }

  async show(target: ObjectRef, preserveFocus: boolean): Promise<void> {
    this.target = target;
    this.frame.open(`Diagnosis: ${target.name}`, preserveFocus);
    await this.session.call('follow', target);
  }

  onEvent(event: SessionEvent): void {
    if (event.type === 'switched' || event.type === 'crashed') this.dispose();
    if (event.type === 'diagnosis' && sameRef(event.view.target, this.target)) this.frame.draw(event);
  }

  dispose(): void {
    this.frame.dispose();
  }

  private onMessage(message: FromWebview): unknown {
    if (message.type === 'openTarget') return vscode.commands.executeCommand('watchglass.openYaml', this.target);
    const { content } = this.frame;
    if (message.type !== 'openEvidence' || content?.type !== 'diagnosis') return undefined;
    const evidence = content.view.chains.flat().flatMap((finding) => finding.evidence);
    const origin = evidence.find(({ id }) => id === message.id)?.origin;
    return origin && vscode.commands.executeCommand('watchglass._openEvidence', origin);
  }
}
