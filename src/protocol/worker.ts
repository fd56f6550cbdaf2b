import type { Origin } from '../core/model/origin';
import type { ObjectRef } from '../core/model/ref';
import type { ProbeRecord } from '../core/model/stream';
import type { CheckCalls } from './check';
import type { FixCalls, UndoRecord } from './fix';
import type { LogOptions, LogTarget, LogView } from './logs';
import type { DiagnosisView } from './panel';
import type { ForwardCalls, PodCalls, PodEvent, TerminalCalls, TraceCalls } from './pods';
import type { ReportSubject, Saved, SaveRequest } from './share';
import type { TimingView } from './timing';
import type { NamespaceList, RolloutChoice, Row, Summary, TreeFilter } from './tree';
import type { LiveObjectCalls, Namesake } from './workspace';

export type RecordingSpec = { type: 'recording'; file: string; label: string };

export type SourceSpec =
  { type: 'cluster'; kubeconfig?: string; context?: string; namespaces: readonly string[] } | RecordingSpec;

export interface ContextChoice {
  name: string;
  namespace: string;
  server: string;
  current: boolean;
}

export interface DocumentView {
  text: string;
  /** Of the field or the log line that was asked for, from 1. */
  line: number;
}

export interface RevisionDiff {
  before: { revision: string; text: string };
  after: { revision: string; text: string };
}

/** What the extension host can ask of the cluster worker. */
export interface WorkerCalls
  extends ExplorerCalls, PodCalls, TerminalCalls, ForwardCalls, TraceCalls, CheckCalls, LiveObjectCalls {}

export interface ExplorerCalls extends FixCalls {
  /** Replaces what was open. Rejects, and changes nothing, if a recording cannot be read. */
  open(spec: SourceSpec): Promise<void>;
  /** Stops every watch, and forgets what was asked for. */
  close(): void;
  /** From now on, changes to these rows are sent as events. */
  rows(parentId: string): Row[];
  setFilter(filter: TreeFilter): void;
  /** Changes to this diagnosis are sent as events, until another or none is followed. The past is the faults that have ended. */
  follow(target: ObjectRef | undefined, withPast?: boolean): void;
  /** Likewise for the timing of a route's streams; by default, the open context's. */
  followStreams(subject: { route?: string } | undefined): void;
  /** Waits for the first lists. Broken rollouts come first. The rest is whatever else can be diagnosed. */
  rollouts(andTheRest?: boolean): Promise<RolloutChoice[]>;
  namespaces(): Promise<NamespaceList>;
  contexts(kubeconfig: string | undefined): ContextChoice[];
  document(origin: Origin): Promise<DocumentView>;
  /** The pod templates of the last good revision and of the newest. */
  revisionDiff(workload: ObjectRef): Promise<RevisionDiff>;
  /** The context's or the recording's. */
  sourceName(): string;
  /** The log's text is sent as events, until it is closed or another source is opened. Again, it moves the cursor. */
  openLog(id: string, target: LogTarget, options?: LogOptions): Promise<void>;
  /** All but `history`, for which a log is opened anew. */
  setLogOptions(id: string, options: LogOptions): void;
  /** Masked, whatever the editor shows. */
  logToSave(id: string): string;
  closeLog(id: string): void;
  /** A probe that has ended, in place of the last. It counts among the cluster's observations for a while. */
  keepProbes(probes: readonly ProbeRecord[]): void;
  /** A report for an incident channel. */
  markdown(subject: ReportSubject): Promise<string>;
  /** Its progress is sent as events. Undefined if it was cancelled. */
  saveRecording(request: SaveRequest): Promise<Saved | undefined>;
  cancelSave(id: string): void;
  /** What the open recording was saved for, if that was one object. */
  savedTarget(): ObjectRef | undefined;
}

export type WorkerEvent =
  | PodEvent
  | { type: 'rows'; changes: { parentId: string; rows: Row[] }[] }
  | { type: 'summary'; summary: Summary }
  | { type: 'diagnosis'; view: DiagnosisView }
  | { type: 'namesakes'; namesakes: Namesake[] }
  | { type: 'log'; id: string; view: LogView }
  | { type: 'log-stopped'; id: string }
  /** A line for the output channel, of a change to the cluster. */
  | { type: 'changed'; line: string }
  /** A line for the terminal of a run of Helm. The first is its command. */
  | { type: 'helm'; line: string; place?: 'first' | 'last' }
  /** Without a `record`, that change can no longer be undone. */
  | { type: 'undo'; id: number; record?: UndoRecord }
  /** The kubeconfig has changed in a way that the user should know of. If it `hasMoved`, another cluster opens next. */
  | { type: 'kubeconfig'; text: string; hasMoved: boolean }
  | { type: 'saving'; id: string; doing: string }
  | { type: 'timing'; view: TimingView };
