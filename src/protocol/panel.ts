import type { Change } from '../core/model/finding';
import type { Health } from '../core/model/health';
import type { ObjectRef } from '../core/model/ref';
import type { Shell } from '../core/model/shell';
import type { EvidenceView, FindingView } from './finding';
import type { FixView, PreviewView, RepairView } from './fix';
import type { TraceView } from './pods';
import type { TimelineView } from './timeline';
import type { RouteTiming, TimingView } from './timing';
import type { SourcesView } from './workspace';

export interface ChangesView {
  workload: ObjectRef;
  title: string;
  /** `quotedBy` is the evidence that has the new value in it. */
  items: (Change & { quotedBy?: EvidenceView })[];
}

export interface UsageView {
  title: string;
  /** `share` is of the limit, where there is one. */
  rows: { label: string; pod: string; figures: string; note?: string; share?: number }[];
}

export interface PodActionView {
  /** After `watchglass.`. */
  command: 'showLogs' | 'openShell' | 'debugContainer' | 'trace' | 'traceFrom' | 'forwardPort' | 'restart';
  title: string;
  object: ObjectRef;
}

export interface DiagnosisView {
  target: ObjectRef;
  /** The context or the recording. */
  source: string;
  freshness: { state: 'loading' | 'live' | 'lost' | 'recorded'; text: string };
  health: Health;
  verdict: string;
  impact: string;
  /** What `kubectl rollout status` would print. */
  rolloutLine?: string;
  /** The first is the one to try first. */
  fixes: FixView[];
  podActions: PodActionView[];
  preview?: PreviewView;
  /** The newest first. */
  repairs: RepairView[];
  /** Each runs from a root cause to its last symptom. */
  chains: FindingView[][];
  /** For each chain but the verdict's, its first fix. */
  chainFixes: FixView[][];
  changes?: ChangesView;
  timeline?: TimelineView;
  /** Faults that have ended are shown too. */
  showsPast?: boolean;
  /** Edits of ConfigMaps that were seen while watching, the newest first. */
  configChanges?: Omit<ChangesView, 'workload'>[];
  /** For each workload whose usage was read. */
  usage: UsageView[];
  /** Is the rollout stuck, or only the view of it? */
  streams?: { answer: string; timing: RouteTiming; canProbe: boolean };
  /** What an all-clear covers. */
  checked?: string;
  gaps: string[];
}

export interface TextFindingView extends FindingView {
  brief: string;
  fixes: FixView[];
  /** A probe of the user's own route could show the same. */
  canProbe: boolean;
}

/** What a text shows. */
export interface ExplanationView {
  health: Extract<Health, 'error' | 'warning' | 'unknown'>;
  verdict: string;
  /** The finding that the verdict is of. */
  rootId?: string;
  chains: TextFindingView[][];
  /** Lines that look alarming and are not. */
  harmless: EvidenceView[];
  /** Commands whose output would help. */
  advice: string[];
  gaps: string[];
  /** The report to share. Absent until the text has been read. */
  markdown?: string;
}

export interface TextPanelView extends ExplanationView {
  name: string;
  /** `only lines 3 to 10`, `52 MB, read once from disk`. */
  extent?: string;
  isPart?: boolean;
  canEdit: boolean;
}

/** What the host knows of the user's side. */
export interface Surroundings {
  /** A folder is open, which may have the file of a stack frame. */
  hasFolder?: boolean;
  shell: Shell;
  /** The diagnosed context may not be changed. */
  isReadOnly: boolean;
  /** What the workspace has of the diagnosis. */
  sources?: SourcesView;
}

export type ToWebview =
  | { type: 'text'; view: TextPanelView }
  | { type: 'diagnosis'; view: DiagnosisView }
  | { type: 'timing'; view: TimingView }
  | { type: 'trace'; view: TraceView }
  /** Why there is nothing to show. */
  | { type: 'notice'; text: string };

export interface Drawing {
  content: ToWebview;
  surroundings: Surroundings;
  /** VS Code hands this back to the host after a reload. The webview does not read it. */
  kept: unknown;
}

/** The webview sends ids only: the host looks up what they stand for. */
export type FromWebview =
  | { type: 'ready' }
  | { type: 'pong' }
  | { type: 'openEvidence' | 'openFrame'; id: string }
  | { type: 'openSource' | 'editSource'; id: string }
  | { type: 'copyFix'; id: string }
  | { type: 'editText'; id: string }
  | { type: 'previewFix'; id: string }
  | { type: 'undo' | 'retry' | 'dismissRepair'; id: number }
  /** `id` is the preview's. The amounts are what the user typed, and the worker checks them. */
  | { type: 'editAmounts'; id: number; amounts: Record<string, string> }
  | { type: 'applyPreview'; id: number }
  | { type: 'cancelPreview' | 'copyPreview' | 'openManifest' }
  | { type: 'copyAdvice'; index: number }
  | { type: 'explainAll' }
  | { type: 'openTarget' }
  | { type: 'openDiff' }
  | { type: 'whatHappened' }
  | { type: 'openCause'; id: string }
  | { type: 'probe'; kind: 'usual' | 'long' | 'compare' }
  | { type: 'copyAsMarkdown' }
  | { type: 'saveRecording' }
  | { type: 'podAction'; id: string }
  | { type: 'traceAgain'; asksFrom: boolean }
  | { type: 'stopProbe' };
