import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkerOptions } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { ProbeSpec } from '../../protocol/prober';
import type { Summary } from '../../protocol/tree';
import type { RecordingSpec, SourceSpec, WorkerCalls, WorkerEvent } from '../../protocol/worker';
import { LoginLink } from '../sources/login-link';
import { RestartDelays } from './restart-delays';
import { WorkerClient, type Result } from './worker-client';

/** VS Code ends a host 5 s after it has asked it to. */
const LEAVE_WITHIN_MS = 4000;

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
  newId(): number;
}

type State =
  /** The next call opens it. */
  | { is: 'closed' }
  /** Closed by the user: the sidebar does not open it again by itself. */
  | { is: 'dismissed' }
  | { is: 'open'; opened: Promise<void> }
  | { is: 'crashed'; failure: Error; restart: NodeJS.Timeout }
  | { is: 'disposed'; failure: Error };

/** One context or recording, and the worker that reads it. */
export class Session implements vscode.Disposable {
  /** New with each cluster or recording, so that a link to one cannot reach another. */
  id: number;
  /** The last that the worker said. */
  summary?: Summary;
  recording?: RecordingSpec;

  private readonly login = new LoginLink();
  private readonly delays = new RestartDelays();
  private worker?: WorkerClient;
  private state: State = { is: 'closed' };
  private recordingOpens?: Promise<void>;
  private callsUnderWay = 0;
  private disposal?: Promise<void>;

  constructor(
    /** Its place in the window, for as long as it is open. */
    readonly slot: number,
    public choice: ClusterChoice,
    private readonly ports: SessionPorts,
  ) {
    this.id = ports.newId();
  }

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
    return this.state.is === 'open' && !this.showsRecording;
  }

  get isDismissed(): boolean {
    return this.state.is === 'dismissed';
  }

  get isBusy(): boolean {
    return this.callsUnderWay > 0;
  }

  /** Opens the remembered cluster first, if nothing is open yet. */
  async call<M extends keyof WorkerCalls>(method: M, ...args: Parameters<WorkerCalls[M]>): Promise<Result<M>> {
    const { state } = this;
    if ('failure' in state) throw state.failure;
    this.callsUnderWay++;
    try {
      await (state.is === 'open' ? state.opened : this.reopen());
      return await this.client().call(method, ...args);
    } finally {
      this.callsUnderWay--;
    }
  }

  /** For what matters only while something is open. It starts no cluster contact. */
  tell<M extends keyof WorkerCalls>(method: M, ...args: Parameters<WorkerCalls[M]>): void {
    // This fails only if the worker is gone, and what it was about with it.
    if (this.state.is === 'open') this.call(method, ...args).catch(() => {});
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
    const before = this.state;
    // If the file cannot be read, what was open stays open, and what was not stays closed.
    const open = this.open(before.is === 'open' ? opening.catch(() => before.opened) : opening);
    try {
      await opening;
    } catch (error) {
      if (before.is !== 'open' && this.state === open) {
        this.enter(before.is === 'dismissed' ? before : { is: 'closed' });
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
    const opened = this.client().call('open', this.spec());
    this.open(opened);
    this.ports.emit({ type: 'opening' });
    return opened;
  }

  async reopenIfWatching(): Promise<void> {
    if (!this.isWatching) return;
    this.onSwitch();
    await this.reopen();
  }

  /** The worker stays, and follows its fixes again when the context is opened. */
  close({ isByUser = false } = {}): void {
    this.worker?.call('close').catch(() => {});
    // What opens next is the context, and must not go by the recording's name.
    if (this.recording) this.summary = undefined;
    this.recording = undefined;
    this.enter({ is: isByUser || this.isDismissed ? 'dismissed' : 'closed' });
    this.ports.emit({ type: 'closed' });
  }

  /** A prober gets its credentials from the cluster worker, which this starts. */
  proberOptions(spec: ProbeSpec): WorkerOptions {
    this.client();
    return this.login.workerOptions({ job: 'probe', spec });
  }

  /** The worker first takes away what it has added to the cluster. */
  dispose(): Promise<void> {
    this.enter({ is: 'disposed', failure: new Error(`The context ${this.label} was closed.`) });
    const left = this.worker?.call('leavePods').catch(() => {});
    return (this.disposal ??= Promise.race([left, sleep(LEAVE_WITHIN_MS)]).then(() => {
      this.login.dispose();
      this.worker?.dispose();
    }));
  }

  private onSwitch(): void {
    this.id = this.ports.newId();
    this.ports.emit({ type: 'switched' });
  }

  private enter(state: State): void {
    if (this.state.is === 'crashed') clearTimeout(this.state.restart);
    this.state = state;
  }

  private open(opened: Promise<void>): State {
    const wasStopped = this.state.is !== 'open' && this.state.is !== 'closed';
    const state: State = { is: 'open', opened };
    this.enter(state);
    if (wasStopped) this.ports.emit({ type: 'restarted' });
    return state;
  }

  private spec(): SourceSpec {
    return this.recording ?? { type: 'cluster', kubeconfig: this.kubeconfig, ...this.choice };
  }

  private client(): WorkerClient {
    return (this.worker ??= new WorkerClient(
      this.ports.workerFile,
      (event) => this.onEvent(event),
      (error) => this.onCrash(error),
      this.login.workerOptions({ job: 'cluster' }),
    ));
  }

  private onEvent(event: WorkerEvent): void {
    if (event.type === 'summary') {
      // It was on its way when the source was closed.
      if (this.state.is !== 'open') return;
      this.summary = event.summary;
    }
    if (event.type === 'kubeconfig' && event.hasMoved) this.onSwitch();
    this.ports.emit(event);
  }

  private onCrash(error: Error): void {
    this.ports.log.error('The cluster reader stopped', error);
    this.worker = undefined;
    if (this.state.is !== 'open') return;
    const detail = `Watchglass stopped, and will start again: ${error.message}`;
    const restart = setTimeout(
      () => void this.reopen().catch((failure: unknown) => this.ports.log.error('It could not start again', failure)),
      this.delays.next(performance.now()),
    );
    this.enter({ is: 'crashed', failure: new Error(detail), restart });
    this.summary = { label: this.label, state: 'lost', failing: 0, blind: true, detail };
    this.ports.emit({ type: 'summary', summary: this.summary });
    this.ports.emit({ type: 'crashed', why: error.message });
  }
}
