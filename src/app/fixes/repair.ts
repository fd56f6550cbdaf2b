// One change that was made, followed until it has helped or not.
import { authored } from '../../core/fixes/difference';
import type { Progress } from '../../core/fixes/progress';
import type { Fix } from '../../core/model/finding';
import { isCluster, refKey, sameRef, type ObjectRef } from '../../core/model/ref';
import { objectOf, type JsonObject } from '../../core/util/json';
import type { RepairView, UndoRecord } from '../../protocol/fix';
import type { Assessment } from '../views/assessment';
import { clockTime } from '../views/clock';
import { undoOf } from './apply';
import type { Step } from './plan';

/** A crash loop has calm moments, and a rule may lag a status. */
const HOLD_MS: Partial<Record<Progress['state'], number>> = { recovered: 10_000, failed: 5000 };
/** A fault that comes back within this was not fixed. */
const FOLLOWED_MS = 600_000;
/** How long the host keeps an Undo. Its record may hold secrets, and its card takes room in the panel. */
const KEPT_MS = 86_400_000;
const HEADLINES: Record<RepairView['state'] | Progress['state'], string> = {
  applied: 'Applied',
  waiting: 'Cause cleared, waiting for the retry',
  recovered: 'Recovered',
  failed: 'It did not help',
  unknown: 'Applied, outcome not known',
  gone: 'Applied, outcome not known',
  over: 'Applied',
};

/** How a change is followed. */
export interface Follower {
  progress(assessment: Assessment): Progress;
  /** For a change that is no fix. */
  headlines?: Partial<typeof HEADLINES>;
}

/** Survives JSON. */
export interface Made {
  id: number;
  title: string;
  /** The context and its server. */
  place: string;
  at: number;
  /** Of the finding and its effects. */
  subjects: readonly ObjectRef[];
  /** What the panel showed. */
  target: ObjectRef | undefined;
  done: readonly Step[];
  /** What became of the other steps, as a sentence. */
  shortfall?: string;
}

export class Repair {
  private updatedAt = Date.now();
  private progress: Progress = { state: 'applied', text: 'Waiting for it to take effect.' };
  private seen: { state: Progress['state']; since: number } = { state: 'applied', since: performance.now() };
  private isBlind = false;
  private ending?: { headline: string; text: string };
  private isUndone = false;
  private readonly headlines: typeof HEADLINES;

  /** Without a follower it is not followed, and can only be undone. */
  constructor(
    readonly made: Made,
    private readonly follower?: Follower,
  ) {
    this.headlines = { ...HEADLINES, ...follower?.headlines };
    const text = `No longer followed. Undo is kept until ${clockTime(made.at + KEPT_MS)}.`;
    if (!follower) this.ending = { headline: HEADLINES.over, text };
  }

  static restored({ change }: UndoRecord): Repair {
    return new Repair(JSON.parse(change) as Made);
  }

  /** None if there is nothing to undo. */
  get record(): UndoRecord | undefined {
    if (!this.canUndo) return undefined;
    const { id, at } = this.made;
    const done = this.made.done.map(({ write, before, after }) => ({
      write,
      before: after && before && neededForUndo(before),
      after: after && neededForUndo(after),
    }));
    return { id, expiresAt: at + KEPT_MS, change: JSON.stringify({ ...this.made, done }) };
  }

  get retry(): Fix | undefined {
    return this.ending || this.isBlind ? undefined : this.progress.retry;
  }

  get canUndo(): boolean {
    return !this.isUndone && undoOf(this.made.done).length > 0;
  }

  /** Gives the outcome, in words, when it is first reached. */
  update(assessment: Assessment): string | undefined {
    const { contact, world } = assessment;
    const now = performance.now();
    // What shows after a long time in another context or a recording may have nothing to do with this change.
    if (Date.now() - this.updatedAt > FOLLOWED_MS)
      this.ending ??= { headline: HEADLINES.over, text: 'No longer followed.' };
    this.updatedAt = Date.now();
    this.isBlind =
      contact.state !== 'live' ||
      this.made.subjects.some(({ namespace }) => namespace && !world.covers('Pod', namespace));
    if (this.isBlind) this.seen.since = now;
    if (this.ending || this.isBlind || !this.follower) return undefined;
    const latest = this.follower.progress(assessment);
    if (latest.state !== this.seen.state) this.seen = { state: latest.state, since: now };
    const heldMs = now - this.seen.since;
    const isOutcome = latest.state in HOLD_MS;
    const hasChanged = latest.state !== this.progress.state;
    if (heldMs >= (HOLD_MS[latest.state] ?? 0)) this.progress = latest;
    else if (latest.state === 'recovered' && hasChanged)
      this.progress = { state: 'waiting', text: `${latest.text} Watching that it stays so.` };
    else if (this.progress.state === 'recovered' && hasChanged)
      this.progress = { state: 'applied', text: 'A fault shows again.' };
    if (isOutcome && heldMs > FOLLOWED_MS)
      this.ending = { headline: HEADLINES.over, text: `${this.headlines[latest.state]} then. No longer followed.` };
    return isOutcome && hasChanged && this.progress === latest
      ? `${this.headlines[latest.state]}. ${latest.text}`
      : undefined;
  }

  /** What happens from now on is the later fix's doing. */
  giveWayTo(later: Repair): void {
    const subjects = new Set(later.made.subjects.map(refKey));
    if (this.made.subjects.some((subject) => subjects.has(refKey(subject))))
      this.ending ??= { headline: HEADLINES.over, text: 'Another fix came after it.' };
  }

  undone(): void {
    this.isUndone = true;
    this.ending = { headline: 'Undone', text: `Taken back at ${clockTime(Date.now())}.` };
  }

  concerns({ world }: Assessment, target: ObjectRef): boolean {
    const isOf = (ref: ObjectRef): boolean =>
      sameRef(ref, world.rolloutOf(target)) || (target.kind === 'Namespace' && ref.namespace === target.name);
    return isCluster(target) || sameRef(this.made.target, target) || this.made.subjects.some(isOf);
  }

  view(): RepairView {
    const { id, title, at, shortfall } = this.made;
    const seen = this.isBlind || this.progress.state === 'gone' ? 'unknown' : this.progress.state;
    const state = this.ending ? 'over' : seen;
    const text = this.ending?.text ?? (this.isBlind ? 'What it changed is not being read now.' : this.progress.text);
    return {
      id,
      title,
      state,
      headline: this.ending?.headline ?? this.headlines[state],
      text: shortfall && !this.isUndone ? `${shortfall} ${text}` : text,
      at: clockTime(at),
      retry: this.retry?.title,
      canUndo: this.canUndo,
    };
  }
}

function neededForUndo(object: JsonObject): JsonObject {
  const { uid, deletionTimestamp } = objectOf(object.metadata);
  const { metadata, ...body } = authored(object);
  return { ...body, metadata: { ...objectOf(metadata), uid, deletionTimestamp } };
}
