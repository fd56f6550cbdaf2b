import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { ProberEvent, ProbeSpec } from '../../protocol/prober';
import type { TimingView } from '../../protocol/timing';
import type { Session, SessionEvent } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { Frame } from '../panel/frame';
import { keptSourceOf, sessionOf, type KeptSource } from '../panel/kept-source';
import type { Shown } from '../share/shown';

const HINT_MS = 5000;

type Kept =
  | { type: 'streams'; source: KeptSource; route?: string }
  | { type: 'probe'; result?: { view: TimingView; markdown: string; endedAt: number } };

/** Shows either a probe, which it runs, or the streams that the sidebar already has. */
export class TimingPanel implements vscode.Disposable {
  session?: Session;
  private readonly frame: Frame;
  private prober?: Worker;
  private shown?: Shown;
  private kept?: Kept;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.frame = new Frame(
      'watchglass.timing',
      context.extensionUri,
      {
        onMessage: ({ type }) => type === 'stopProbe' && this.prober?.postMessage('stop'),
        onClose: () => this.release(),
        shown: () => this.shown,
        session: () => this.session,
        kept: () => this.kept,
      },
      // Only a running webview can save the result of a probe that ends out of sight.
      { retainContextWhenHidden: true },
    );
  }

  /** Resolves when the probe has ended. */
  probe(session: Session, spec: ProbeSpec, cancel: vscode.CancellationToken): Promise<void> {
    this.release();
    this.session = session;
    this.frame.open('Watch Streams');
    const options = session.proberOptions(spec);
    const prober = (this.prober = new Worker(this.context.asAbsolutePath('dist/worker.js'), options));
    cancel.onCancellationRequested(() => prober.postMessage('stop'));
    this.shown = { type: 'probe', isRunning: true };
    this.kept = { type: 'probe' };
    prober.on('message', (event: ProberEvent) => prober === this.prober && this.onProgress(event));
    return new Promise((resolve, reject) => {
      prober.on('exit', () => resolve());
      prober.on('error', (error) => {
        if (prober === this.prober) this.dispose();
        reject(error);
      });
    });
  }

  /** A running probe keeps the panel: it may have taken 16 minutes to get this far. */
  async show(session: Session, route: string | undefined, viewColumn?: vscode.ViewColumn): Promise<void> {
    if (this.shown?.type === 'probe' && this.shown.isRunning) {
      this.frame.reveal(true);
      vscode.window.setStatusBarMessage('$(info) A probe is running. Stop it to see other streams.', HINT_MS);
      return;
    }
    this.frame.open('Watch Streams', { viewColumn, preserveFocus: true });
    await this.follow(session, route);
  }

  /** A probe is not run again unasked. Its result comes back to be read, and nothing is done on the strength of it. */
  restoreAfterReload(sessions: Sessions): vscode.Disposable {
    return this.frame.restoreWith(async (kept: Kept) => {
      if (kept.type === 'streams') {
        const session = await sessionOf(sessions, kept.source);
        if (this.frame.isOpen && !this.shown) await this.follow(session, kept.route);
        return;
      }
      if (!kept.result) throw new Error('The probe was ended by the reload. Run Probe Watch Streams again.');
      const { view, markdown, endedAt } = kept.result;
      this.kept = kept;
      this.shown = { type: 'probe', markdown };
      this.frame.draw({ type: 'timing', view: asRecord(view, endedAt) });
    });
  }

  onEvent(event: SessionEvent, from: Session): void {
    if (from !== this.session) return;
    if (event.type === 'closed') this.dispose();
    if (this.shown?.type !== 'streams') return;
    if (event.type === 'timing') this.frame.draw(event);
    if (event.type === 'switched' || event.type === 'crashed') this.dispose();
  }

  dispose(): void {
    this.frame.dispose();
  }

  private async follow(session: Session, route: string | undefined): Promise<void> {
    this.release();
    this.session = session;
    const shown = (this.shown = { type: 'streams', route });
    const source = keptSourceOf(session, await session.call('sourceName'));
    if (shown !== this.shown) return;
    this.kept = { type: 'streams', source, route };
    await session.call('followStreams', { route });
  }

  private onProgress({ view, markdown, probes }: ProberEvent): void {
    if (probes) this.kept = { type: 'probe', result: { view, markdown, endedAt: Date.now() } };
    this.shown = { type: 'probe', markdown, isRunning: !probes };
    this.frame.draw({ type: 'timing', view });
    // The probe stands in its panel whatever becomes of the cluster worker.
    if (probes) this.session?.call('keepProbes', probes).catch(() => {});
  }

  private release(): void {
    void this.prober?.terminate();
    this.prober = undefined;
    if (this.shown?.type === 'streams') this.session?.tell('followStreams', undefined);
    this.shown = this.session = this.kept = undefined;
  }
}

function asRecord(view: TimingView, endedAt: number): TimingView {
  const record = structuredClone(view);
  const verdicts = record.routes.flatMap(({ groups }) => groups).flatMap(({ verdict }) => verdict ?? []);
  for (const fix of verdicts.flatMap(({ fixes }) => fixes)) fix.canApply = false;
  return { ...record, title: `${view.title} · ended ${new Date(endedAt).toLocaleString()}`, canProbe: false };
}
