import { statusEntries } from '../../core/analysis/timeline/status-entries';
import type { Facts } from '../../core/model/facts';
import { refKey } from '../../core/model/ref';
import { JOURNAL_MS } from '../../core/model/journal';
import type { TimelineEntry } from '../../core/model/timeline';

export const MAX_ENTRIES = 5000;
/** One crash loop must not push out the rest of the cluster. */
export const MAX_ENTRIES_OF_OWNER = 200;

/** Keeps what a status is about to forget, and the changes that no status dates. A first list costs it nothing. */
export class EntryLog {
  /** By controller; the one that changed last comes last. */
  private readonly byOwner = new Map<string, TimelineEntry[]>();
  private size = 0;
  private all?: { entries: readonly TimelineEntry[]; oldestAt: number };
  /** Entries up to this time may have been dropped for room. */
  droppedUntil = 0;

  /** Without `after`, the object is gone. */
  note(before: Facts, after: Facts | undefined, now: number): void {
    // As the cluster dates what follows from a change.
    const wholeSecond = now - (now % 1000);
    const held = after ? statusEntries(after) : [];
    const forgotten = statusEntries(before).filter(
      ({ at, text }) => now - at < JOURNAL_MS && !held.some((each) => each.at === at && each.text === text),
    );
    const added = [
      ...forgotten,
      ...(after && after.uid === before.uid ? undatedChanges(before, after, wholeSecond) : []),
    ];
    if (added.length > 0) this.add(refKey(before.owner ?? before.ref), added);
  }

  entries(now: number): readonly TimelineEntry[] {
    if (this.all && now - this.all.oldestAt < JOURNAL_MS) return this.all.entries;
    for (const [key, entries] of this.byOwner) {
      const recent = entries.filter(({ at }) => now - at < JOURNAL_MS);
      if (recent.length > 0) this.byOwner.set(key, recent);
      else this.byOwner.delete(key);
    }
    const entries = [...this.byOwner.values()].flat();
    this.size = entries.length;
    this.all = { entries, oldestAt: entries.reduce((oldest, { at }) => Math.min(oldest, at), Infinity) };
    return entries;
  }

  private add(key: string, added: readonly TimelineEntry[]): void {
    const known = this.byOwner.get(key) ?? [];
    const kept = [...known, ...added].slice(-MAX_ENTRIES_OF_OWNER);
    this.byOwner.delete(key);
    this.byOwner.set(key, kept);
    this.size += kept.length - known.length;
    this.all = undefined;
    for (const [quietest, entries] of this.byOwner) {
      if (this.size <= MAX_ENTRIES) break;
      this.byOwner.delete(quietest);
      this.size -= entries.length;
      this.droppedUntil = Math.max(this.droppedUntil, ...entries.map(({ at }) => at));
    }
  }
}

function undatedChanges(before: Facts, after: Facts, at: number): TimelineEntry[] {
  const { ref: subject, owner } = after;
  if (before.type === 'node' && after.type === 'node' && before.cordoned !== after.cordoned)
    return [{ at, subject, type: 'node', text: after.cordoned ? 'Cordoned' : 'Uncordoned' }];
  if (before.type === 'workload' && after.type === 'workload' && before.desired !== after.desired)
    return [{ at, subject, type: 'scale', text: `Scaled from ${before.desired} to ${after.desired}` }];
  // A rollback gives an old ReplicaSet the next number.
  if (before.type === 'revision' && after.type === 'revision' && (after.number ?? 0) > (before.number ?? Infinity))
    return [{ at, subject, owner, type: 'revision', text: `Rolled back to revision ${before.number}` }];
  return [];
}
