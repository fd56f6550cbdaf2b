// Shells, debug containers, forwards and traces. `readOnly` is the setting's patterns, as for a fix.
import type { Hop } from '../core/model/hop';
import type { Health } from '../core/model/health';
import type { ObjectRef } from '../core/model/ref';
import type { Runtime } from '../core/model/runtime';
import type { FixView } from './fix';
import type { FindingView } from './finding';

export interface ContainerChoice {
  pod: ObjectRef;
  container: string;
  description: string;
}

/** What the user must agree to first. */
export interface Consent {
  question: string;
  lines: string[];
}

export interface ShellRequest extends Omit<ContainerChoice, 'description'> {
  /** `debug` adds a container beside it. Either makes a copy if it does not stay up; `copy-in-image` always does. */
  mode: 'shell' | 'debug' | 'copy-in-image';
  /** The debug image. */
  image: string;
}

export interface ShellPlan {
  /** Also its terminal's. */
  id: string;
  name: string;
  consent?: Consent;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface TerminalCalls {
  /** The failing one alone, or else those that there is a choice between. */
  containersOf(target: ObjectRef, container?: string): Promise<ContainerChoice[]>;
  /** Changes nothing. */
  planShell(request: ShellRequest, readOnly: readonly string[]): Promise<ShellPlan>;
  /** Carries the plan out. Its output and its end are sent as events. */
  openTerminal(id: string, size: TerminalSize, readOnly: readonly string[]): void;
  writeToTerminal(id: string, text: string): void;
  resizeTerminal(id: string, size: TerminalSize): void;
  /** Answers output that `waits`. */
  resumeTerminal(id: string): void;
  closeTerminal(id: string): void;
}

export interface ForwardRequest {
  target: ObjectRef;
  /** The Service's, or else the pod's. */
  port: number;
  localPort?: number;
}

export interface ForwardView extends Required<ForwardRequest> {
  id: string;
  /** The one that connections go to. */
  pod?: string;
  /** What became of the last connection, if it failed. */
  trouble?: string;
}

export interface DebugTarget {
  /** Absent if nothing in its spec opens a debug port. */
  listener?: { runtime: Runtime; port: number };
  workingDir?: string;
  /** How long it can be paused before its liveness probe kills it. */
  killedAfterSeconds?: number;
}

export interface ForwardCalls {
  portsOf(target: ObjectRef): Promise<{ target: ObjectRef; port: number; name?: string }[]>;
  /** The same one, if it is open already. */
  startForward(request: ForwardRequest, readOnly: readonly string[]): Promise<ForwardView & { isNew?: boolean }>;
  stopForward(id: string): void;
  debugTargetOf(pod: ObjectRef, container: string, readOnly: readonly string[]): Promise<DebugTarget>;
}

export interface TraceRequest {
  /** A URL, or an object. */
  target: string | ObjectRef;
  /** Of a bare name in a URL. With it, only its routes are matched. */
  namespace?: string;
  /** A pod or a workload. */
  from?: ObjectRef;
  image: string;
  /** The tests run in the image even if the pod has busybox. */
  needsImage?: boolean;
}

export interface TraceView {
  /** `web:80, from pod shop/client-0`. */
  title: string;
  source: string;
  health: Health;
  verdict: string;
  hops: readonly Hop[];
  chains: FindingView[][];
  fixes: FixView[];
  gaps: readonly string[];
}

export interface TraceCalls {
  /** Only reads. */
  planTrace(request: TraceRequest, readOnly: readonly string[]): Promise<{ id: string; consent?: Consent }>;
  runTrace(id: string, readOnly: readonly string[]): Promise<TraceView>;
}

export interface WorkloadSummary {
  /** A pod that has no workload stands for itself. */
  ref: ObjectRef;
  replicas?: number;
  /** Those that are not ready come first. */
  pods: { ref: ObjectRef; description: string }[];
}

export interface PodCalls {
  workloadOf(target: ObjectRef): Promise<WorkloadSummary>;
  /** Ends shells, debug containers and forwards. Resolves when the copies of pods are deleted. */
  leavePods(): Promise<void>;
  leavePodsIfReadOnly(readOnly: readonly string[]): void;
}

export type PodEvent =
  /** If it `waits`, no more comes until the terminal has drawn it. */
  | { type: 'terminal-output'; id: string; text: string; waits: boolean }
  /** With a `code` the shell has exited. Otherwise the output ends with why, and `next` may do better. */
  | { type: 'terminal-ended'; id: string; code?: number; next?: ShellRequest['mode'] }
  | { type: 'forwards'; forwards: ForwardView[] };
