import * as vscode from 'vscode';
import { isUnhealthy } from '../../core/model/health';
import { sameRef, type ObjectRef } from '../../core/model/ref';
import type { FromWebview } from '../../protocol/panel';
import { addressOf, type Located } from '../engine/address';
import type { Session, SessionEvent } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { PreviewHost } from '../fixes/preview-host';
import type { ExplainedText, KeptText } from './explained-text';
import { fixesIn, Frame, type Placement } from './frame';
import { keptSourceOf, sessionOf, type KeptSource } from './kept-source';
import type { SourceFinder } from './source-finder';

type Kept = { source: KeptSource; object: ObjectRef; withPast?: boolean } | { text: KeptText | undefined };

/** The one diagnosis panel. It follows its object or its text for as long as it is open. */
export class DiagnosisPanel implements vscode.Disposable {
  followed?: Located;
  sources?: SourceFinder;
  private withPast = false;
  private readonly frame: Frame;
  private readonly previews = new PreviewHost();
  private text?: ExplainedText;
  private textChanges?: vscode.Disposable;

  constructor(extensionUri: vscode.Uri) {
    this.frame = new Frame('watchglass.diagnosis', extensionUri, {
      onMessage: (message) => (this.text ? this.onTextMessage(this.text, message) : this.onMessage(message)),
      onClose: () => this.unfollow(),
      sources: () => this.sources?.view,
      shown: () =>
        this.text
          ? { type: 'text', markdown: this.text.panelView.markdown }
          : this.followed && { type: 'object', target: this.followed.object, withPast: this.withPast },
      session: () => this.followed?.session,
      kept: () => this.kept(),
    });
  }

  async show(located: Located, placement?: Placement, withPast = false): Promise<void> {
    this.frame.open(`${withPast ? 'What happened' : 'Diagnosis'}: ${located.object.name}`, placement);
    await this.follow(located, withPast);
  }

  /** Opens beside the active editor, which keeps the focus. */
  showText(text: ExplainedText): void {
    const { column } = this.frame;
    const isAside = column !== undefined && column !== vscode.window.activeTextEditor?.viewColumn;
    const viewColumn = isAside ? column : vscode.ViewColumn.Beside;
    this.frame.open(`Diagnosis: ${text.panelView.name}`, { viewColumn, preserveFocus: true });
    this.followText(text);
  }

  /** A preview does not come back: it has to be planned against the cluster as it is now. */
  restoreAfterReload(sessions: Sessions, reopen: (kept: KeptText) => Promise<ExplainedText>): vscode.Disposable {
    return this.frame.restoreWith(async (kept: Kept) => {
      const isStillEmpty = (): boolean => this.frame.isOpen && !this.followed && !this.text;
      if ('source' in kept) {
        const session = await sessionOf(sessions, kept.source);
        if (isStillEmpty()) await this.follow({ session, object: kept.object }, kept.withPast === true);
      } else {
        if (!kept.text) throw new Error('This file was read once, from disk. Explain it again.');
        const text = await reopen(kept.text);
        if (isStillEmpty()) this.followText(text);
      }
    });
  }

  onEvent(event: SessionEvent, from: Session): void {
    if (from !== this.followed?.session) return;
    const { object } = this.followed;
    if (event.type === 'switched' || event.type === 'closed') this.dispose();
    if (event.type === 'crashed') this.drawAsStale();
    if (event.type === 'restarted') from.tell('follow', object, this.withPast);
    if (event.type !== 'diagnosis' || !sameRef(event.view.target, object)) return;
    this.previews.accept(event.view.preview);
    this.sources?.accept(from, event.view);
    this.frame.draw(event);
  }

  redraw(): void {
    this.frame.redraw();
  }

  dispose(): void {
    this.frame.dispose();
  }

  private async follow(located: Located, withPast: boolean): Promise<void> {
    if (located.session !== this.followed?.session) this.unfollow();
    this.followed = located;
    this.withPast = withPast;
    await located.session.call('follow', located.object, withPast);
  }

  private followText(text: ExplainedText): void {
    this.unfollow();
    this.text = text;
    const draw = (): void => this.frame.draw({ type: 'text', view: text.panelView });
    this.textChanges = text.onDidChange?.((change) => (change === 'closed' ? this.dispose() : draw()));
    draw();
  }

  private kept(): Kept | undefined {
    const { text, followed } = this;
    const { content } = this.frame;
    if (text) return { text: text.kept };
    if (!followed || content?.type !== 'diagnosis') return undefined;
    return {
      source: keptSourceOf(followed.session, content.view.source),
      object: followed.object,
      withPast: this.withPast,
    };
  }

  private drawAsStale(): void {
    const { content } = this.frame;
    if (content?.type !== 'diagnosis') return;
    const { view } = content;
    const freshness = { state: 'lost', text: 'Out of date · Watchglass stopped, and is starting again' } as const;
    const health = isUnhealthy(view.health) ? view.health : 'unknown';
    this.previews.accept(undefined);
    this.frame.draw({
      ...content,
      view: { ...view, freshness, health, preview: undefined, repairs: [], podActions: [], streams: undefined },
    });
  }

  private unfollow(): void {
    this.followed?.session.tell('follow', undefined);
    this.sources?.clear();
    this.textChanges?.dispose();
    this.followed = this.text = this.textChanges = undefined;
  }

  private onMessage(message: FromWebview): unknown {
    if (!this.followed) return undefined;
    const { session, object } = this.followed;
    if (message.type === 'openTarget')
      return vscode.commands.executeCommand('watchglass.openYaml', addressOf(session, object));
    if (message.type === 'whatHappened') return this.show(this.followed, { viewColumn: this.frame.column }, true);
    const { content } = this.frame;
    if (content?.type !== 'diagnosis') return undefined;
    const { changes } = content.view;
    if (message.type === 'openDiff')
      return changes && vscode.commands.executeCommand('watchglass._openDiff', session, changes.workload);
    if (message.type === 'podAction') {
      const action = content.view.podActions.find(({ command }) => command === message.id);
      return (
        action && vscode.commands.executeCommand(`watchglass.${action.command}`, addressOf(session, action.object))
      );
    }
    if (['openSource', 'editSource', 'openManifest'].includes(message.type))
      return this.sources?.onMessage(message, this.columnBeside());
    if (message.type !== 'openEvidence') return this.previews.onMessage(message, session);
    const evidence = content.view.chains.flat().flatMap((finding) => finding.evidence);
    const origin = evidence.find(({ id }) => id === message.id)?.origin;
    return origin && vscode.commands.executeCommand('watchglass._openEvidence', session, origin);
  }

  /** A file never opens over the panel itself. */
  private columnBeside(): vscode.ViewColumn {
    return this.frame.column === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
  }

  private onTextMessage(text: ExplainedText, message: FromWebview): unknown {
    const view = text.panelView;
    const column = this.columnBeside();
    switch (message.type) {
      case 'openTarget':
        return text.reveal(undefined, column);
      case 'openEvidence': {
        const evidence = [...view.chains.flat().flatMap((finding) => finding.evidence), ...view.harmless];
        const origin = evidence.find(({ id }) => id === message.id)?.origin;
        return origin?.type === 'text' && text.reveal(origin, column);
      }
      case 'explainAll':
        return text.widen?.();
      case 'editText': {
        const edit = fixesIn({ type: 'text', view }).find(({ id }) => id === message.id)?.edit;
        return edit && text.apply?.(edit);
      }
      case 'copyAdvice': {
        const advice = view.advice[message.index];
        return advice && vscode.env.clipboard.writeText(advice);
      }
      default:
        return undefined;
    }
  }
}
