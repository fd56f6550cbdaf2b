import type { DiffLine, Manager, OwnAction } from '../core/model/action';
import type { Fix } from '../core/model/finding';
import type { ObjectRef } from '../core/model/ref';
import { shellLine, type Shell } from '../core/model/shell';

export type TextEdit = NonNullable<Fix['edit']>;

export interface FixView {
  id: string;
  title: string;
  detail?: string;
  commands: readonly (readonly string[])[];
  /** Lines of configuration. */
  settings?: string;
  edit?: TextEdit;
  /** Watchglass can make the change itself: it is of a cluster that is in reach. */
  canApply: boolean;
}

/** Empty if there is nothing to copy. */
export function toCopy({ commands, settings }: Pick<FixView, 'commands' | 'settings'>, shell: Shell): string {
  return commands.map((argv) => shellLine(argv, shell)).join('\n') || (settings ?? '');
}

/** `undo` and `retry` take the id of a repair. */
export type FixRequest = { type: 'fix'; id: string } | { type: 'undo' | 'retry'; id: number } | OwnAction;

export interface ChangeView {
  /** `Change Deployment shop/web`. */
  title: string;
  lines: DiffLine[];
}

/** A change that waits for the user's yes. */
export interface PreviewView {
  /** New with each plan, so that a yes cannot be taken for another plan than the one that was seen. */
  id: number;
  /** Of the fix that it was made from. */
  fixId?: string;
  state: 'planning' | 'ready' | 'refused' | 'applying';
  title: string;
  detail?: string;
  context: string;
  server: string;
  /** Empty if the change is cluster-wide. */
  namespaces: string[];
  /** Why it was planned again, or why it cannot be applied. */
  notice?: string;
  /** The user may edit these. */
  amounts: Readonly<Record<string, string>>;
  changes: ChangeView[];
  warnings: string[];
  managers: Manager[];
  commands: readonly (readonly string[])[];
  undo: UndoExtent;
  /** Helm makes the change, so `changes` are revisions and no dry run. */
  runsHelm?: boolean;
}

/** `part` leaves out what was deleted. */
export type UndoExtent = 'all' | 'part' | 'none';

/** What the host keeps for a worker, so that Undo outlasts it. */
export interface UndoRecord {
  id: number;
  expiresAt: number;
  /** JSON that only a worker reads. Its objects are not masked, so it is never shown, logged or stored in the clear. */
  change: string;
}

/** A change that was made, and what has come of it. */
export interface RepairView {
  id: number;
  title: string;
  /** `over` is no longer followed, and `unknown` cannot be. */
  state: 'applied' | 'waiting' | 'recovered' | 'failed' | 'unknown' | 'over';
  headline: string;
  text: string;
  /** The time of day. */
  at: string;
  /** The title of the change that skips the back-off. */
  retry?: string;
  canUndo: boolean;
}

/** `readOnly` is the setting's patterns. Each call brings them, so that a restarted worker cannot be without. */
export interface FixCalls {
  /** Those of the object's root cause, best first. */
  fixesOf(target: ObjectRef): Promise<FixView[]>;
  /** The preview is part of the followed diagnosis. It changes nothing. */
  previewFix(request: FixRequest, readOnly: readonly string[]): Promise<void>;
  editFix(previewId: number, amounts: Readonly<Record<string, string>>, readOnly: readonly string[]): Promise<void>;
  applyFix(previewId: number, readOnly: readonly string[]): Promise<void>;
  /** Plans the open preview again, if the patterns have locked or unlocked its context. */
  recheckFix(readOnly: readonly string[]): Promise<void>;
  cancelFix(): void;
  /** Ctrl-C, for a run of Helm. */
  interruptFix(): void;
  /** Each is offered while its own context is open. */
  restoreUndos(records: readonly UndoRecord[]): void;
  dismissRepair(id: number): void;
}
