import type { Action } from './action';
import type { CauseId } from './cause';
import type { Origin, TextOrigin } from './origin';
import type { Gauge } from './gauge';
import type { ObjectRef } from './ref';
import type { Timeline } from './timeline';

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CERTAINTIES = ['confirmed', 'likely', 'possible'] as const;
export type Certainty = (typeof CERTAINTIES)[number];

export interface Evidence {
  text: string;
  /** Absent on what was worked out and not observed. */
  origin?: Origin;
  /** A few words for the end of its line in a text. The first evidence has the finding's `brief`. */
  note?: string;
}

export interface Fix {
  title: string;
  detail?: string;
  /** What it changes in the cluster, in order. In a finding, only where Watchglass itself may do that. */
  actions?: readonly Action[];
  /** One unquoted argv that carries the fix out. The engine makes it from `actions`. */
  command?: readonly string[];
  /** In place of `command`, where kubectl needs several. */
  commands?: readonly (readonly string[])[];
  /** Lines to copy into a proxy's or a client's configuration. */
  settings?: string;
  /** An edit of the explained text, or of a checked manifest. */
  edit?: TextEdit;
  /** Where that takes more than one. */
  furtherEdits?: readonly TextEdit[];
  /** The word that it replaces in the field at fault, from which a check makes its edits. */
  rename?: { from: string; to: string };
}

/** The first `find` within `origin` becomes `replace`. */
export interface TextEdit {
  origin: TextOrigin;
  find: string;
  replace: string;
}

export interface Finding {
  /** Stays the same for as long as the fault lasts. */
  id: string;
  cause: CauseId;
  severity: Severity;
  certainty: Certainty;
  /** The owning workload, where there is one. */
  subject: ObjectRef | null;
  /** The pods that fail alike. */
  pods: readonly ObjectRef[];
  /** Other workloads whose diagnosis it is part of, such as those of one Helm release. */
  alsoAbout?: readonly ObjectRef[];
  container?: string;
  /** For a fault of watch streams: the context whose route has it. */
  route?: string;
  /** A few words for a narrow row. */
  brief: string;
  /** One sentence. */
  summary: string;
  causedBy: string | null;
  /** The proof comes first. */
  evidence: readonly Evidence[];
  /** Where else a text proves it, in other words or for other pods. */
  alsoAt?: readonly Origin[];
  /** What would settle it, when it is not confirmed or not the root. */
  toSettle?: string;
  since?: number;
  /** Only on a fault that has ended. */
  until?: number;
  measured?: Readonly<Record<string, number>>;
  fixes: readonly Fix[];
}

export interface Report {
  /** The most likely root cause first, each root followed by its effects. */
  findings: readonly Finding[];
  /** What could not be read, and why. */
  gaps: readonly string[];
  /** Only on a report that is shown whole. */
  timeline?: Timeline;
  /** Absent where none was read. */
  usage?: readonly Gauge[];
}

export function isProblem(finding: { severity: Severity }): boolean {
  return finding.severity !== 'info';
}

/** A fault of how the cluster is seen, and not of what runs in it. */
export function isOfStreams({ cause, subject }: Pick<Finding, 'cause' | 'subject'>): boolean {
  return cause.startsWith('stream.') && subject === null;
}

/** One difference between two revisions of a pod template. A side is absent where the field was not set. */
export interface Change {
  /** `POOL_SIZE`, `image`, `memory limit`. */
  label: string;
  area: 'image' | 'env' | 'resources' | 'probe' | 'command' | 'volume' | 'metadata' | 'other';
  container?: string;
  /** From the pod template to the field. An item of a list goes by its name, or else by its index. */
  keys: readonly string[];
  before?: string;
  after?: string;
}

/** Splits a report's findings at each root. */
export function chainsOf(findings: readonly Finding[]): Finding[][] {
  const chains: Finding[][] = [];
  for (const finding of findings) {
    if (finding.causedBy === null) chains.push([]);
    chains.at(-1)?.push(finding);
  }
  return chains;
}
