import type { WorkerOptions } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { Summary } from '../../protocol/tree';
import type { RecordingSpec, SourceSpec, WorkerCalls, WorkerEvent } from '../../protocol/worker';
import { LoginLink } from '../sources/login-link';
import { RestartDelays } from './restart-delays';
import { WorkerClient, type Result } from './worker-client';

export interface ClusterChoice {
  /** Absent, it is the kubeconfig's current context. */
  context?: string;
  namespaces: readonly string[];
}

export type SessionEvent =
  | WorkerEvent
  /** Another cluster or recording: what was on screen belongs to the last one. */
  | { type: 'switched' }
  /** A context or a recording is being opened, perhaps by a new worker. */
  | { type: 'opening' }
  /** The worker is gone, and nothing on screen is current. */
  | { type: 'crashed'; why: string }
  /** Nothing is read any more, until the next call. */
  | { type: 'closed' }
  /** It reads again, and has none of the earlier subscriptions. */
  | { type: 'restarted' };

export interface SessionPorts {
  workerFile: string;
  log: vscode.LogOutputChannel;
  emit(event: SessionEvent): void;
  remember(): Thenable<void>;
}

let lastId = 0;

/** One context or recording, and the worker that reads it. */
export class Session implements vscode.Disposable {
  /** New with each cluster or recording, so that a link to one cannot reach another. */
  id = ++lastId;
  /** The last that the worker said. */
  summary?: Summary;
  recording?: RecordingSpec;
  /** By the user: the sidebar does not open it again by itself. */
  isDismissed = false;

  private readonly login = new LoginLink();
  private readonly delays = new RestartDelays();
  private worker?: WorkerClient;
  private opened?: Promise<void>;
  private recordingOpens?: Promise<void>;
  private failure?: Error;
  private restart?: NodeJS.Timeout;
  private callsUnderWay = 0;

  constructor(
    /** Its place in the window, for as long as it is open. */
    readonly slot: number,
    public choice: ClusterChoice,
    private readonly ports: SessionPorts,
  ) {}

  get kubeconfig(): string | undefined {
    return vscode.workspace.getConfiguration('watchglass').get<string>('kubeconfig') || undefined;
  }

  get showsRecording(): boolean {
    return this.recording !== undefined;
  }

  get label(): string {
    return (!this.showsRecording && this.choice.context) || (this.summary?.label ?? 'Current context');
  }

  get isWatching(): boolean {
    return this.opened !== undefined && !this.showsRecording;
  }

  get isBusy(): boolean {
    return this.callsUnderWay > 0;
  }

  /** Opens the remembered cluster first, if nothing is open yet. */
  async call<M extends keyof WorkerCalls>(method: M, ...args: Parameters<WorkerCalls[M]>): Promise<Result<M>> {
    if (this.failure) throw this.failure;
    this.callsUnderWay++;
    try {
      await (this.opened ?? this.reopen());
      return await this.client().call(method, ...args);
    } finally {
      this.callsUnderWay--;
    }
  }

  /** For what matters only while something is open. It starts no cluster contact. */
  tell<M extends keyof WorkerCalls>(method: M, ...args: Parameters<WorkerCalls[M]>): void {
    // This fails only if the worker is gone, and what it was about with it.
    if (this.opened) this.call(method, ...args).catch(() => {});
  }

  /** Contacts no cluster. */
  contexts(): Promise<Result<'contexts'>> {
    return this.client().call('contexts', this.kubeconfig);
  }

  async openCluster(choice: ClusterChoice): Promise<void> {
    const isSwitch = this.showsRecording || choice.context !== this.choice.context;
    this.choice = choice;
    this.recording = undefined;
    if (isSwitch) this.onSwitch();
    await Promise.all([this.reopen(), this.ports.remember()]);
  }

  async openRecording(file: string, label: string): Promise<void> {
    const spec: RecordingSpec = { type: 'recording', file, label };
    const opening = this.client().call('open', spec);
    const { opened: before, isDismissed } = this;
    // If the file cannot be read, what was open stays open, and what was not stays closed.
    const opened = (this.opened = before ? opening.catch(() => before) : opening);
    this.resume();
    try {
      await opening;
    } catch (error) {
      if (!before && this.opened === opened) {
        this.isDismissed = isDismissed;
        this.opened = undefined;
        this.ports.emit({ type: 'restarted' });
      }
      throw error;
    }
    this.recording = spec;
    this.onSwitch();
  }

  /** Opening it a second time would close the panels that show it. */
  async ensureRecording(file: string, label: string): Promise<void> {
    while (this.recordingOpens) await this.recordingOpens.catch(() => {});
    if (this.recording?.file === file) return;
    await (this.recordingOpens = this.openRecording(file, label).finally(() => (this.recordingOpens = undefined)));
  }

  /** Reads the kubeconfig again, and starts over. */
  reopen(): Promise<void> {
    const opened = (this.opened = this.client().call('open', this.spec()));
    this.resume();
    this.ports.emit({ type: 'opening' });
    return opened;
  }

  async reopenIfWatching(): Promise<void> {
    if (!this.isWatching) return;
    this.onSwitch();
    await this.reopen();
  }

  /** The worker stays, and follows its fixes again when the context is opened. */
  close(): void {
    clearTimeout(this.restart);
    this.worker?.call('close').catch(() => {});
    // What opens next is the context, and must not go by the recording's name.
    if (this.recording) this.summary = undefined;
    this.opened = this.recording = this.failure = undefined;
    this.ports.emit({ type: 'closed' });
  }

  /** A prober gets its credentials from the cluster worker, which this starts. */
  proberOptions(spec: object): WorkerOptions {
    this.client();
    return this.login.proberOptions(spec);
  }

  dispose(): void {
    clearTimeout(this.restart);
    this.failure = new Error(`The context ${this.label} was closed.`);
    this.login.dispose();
    this.worker?.dispose();
  }

  private onSwitch(): void {
    this.id = ++lastId;
    this.ports.emit({ type: 'switched' });
  }

  private resume(): void {
    const wasStopped = this.failure !== undefined || this.isDismissed;
    clearTimeout(this.restart);
    this.failure = undefined;
    this.isDismissed = false;
    if (wasStopped) this.ports.emit({ type: 'restarted' });
  }

  private spec(): SourceSpec {
    return this.recording ?? { type: 'cluster', kubeconfig: this.kubeconfig, ...this.choice };
  }

  private client(): WorkerClient {
    return (this.worker ??= new WorkerClient(
      this.ports.workerFile,
      (event) => this.onEvent(event),
      (error) => this.onCrash(error),
      this.login.workerOptions(),
    ));
  }

  private onEvent(event: WorkerEvent): void {
    if (event.type === 'summary') {
      // It was on its way when the source was closed.
      if (!this.opened) return;
      this.summary = event.summary;
    }
    if (event.type === 'kubeconfig' && event.hasMoved) this.onSwitch();
    this.ports.emit(event);
  }

  private onCrash(error: Error): void {
    this.ports.log.error('The cluster reader stopped', error);
    const wasOpen = this.opened !== undefined;
    this.worker = this.opened = undefined;
    if (!wasOpen) return;
    const detail = `Watchglass stopped, and will start again: ${error.message}`;
    this.failure = new Error(detail);
    this.summary = { label: this.label, state: 'lost', failing: 0, blind: true, detail };
    this.ports.emit({ type: 'summary', summary: this.summary });
    this.ports.emit({ type: 'crashed', why: error.message });
    this.restart = setTimeout(
      () => void this.reopen().catch((failure: unknown) => this.ports.log.error('It could not start again', failure)),
      this.delays.next(performance.now()),
    );
  }
}
