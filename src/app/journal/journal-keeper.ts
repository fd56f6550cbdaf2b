import type { Diagnosis } from '../../core/engine/diagnose';
import type { Facts } from '../../core/model/facts';
import { JOURNAL_MS, type Journal } from '../../core/model/journal';
import { EntryLog } from './entry-log';
import { FaultLog } from './fault-log';

/** The journal of a watched cluster. It is in memory only. */
export class JournalKeeper {
  private readonly entries = new EntryLog();
  private readonly faults = new FaultLog();
  private startedAt?: number;

  /** `now` is by the cluster's clock. */
  constructor(private readonly now: () => number) {}

  noteChange(before: Facts, after?: Facts): void {
    this.entries.note(before, after, this.now());
  }

  noteDiagnosis({ world, findings }: Pick<Diagnosis, 'world' | 'findings'>): void {
    this.startedAt ??= this.now();
    this.faults.note(world, findings, this.now());
  }

  /** Undefined until the cluster has been read. */
  current(): Journal | undefined {
    if (this.startedAt === undefined) return undefined;
    const now = this.now();
    const since = Math.max(this.startedAt, this.entries.droppedUntil, now - JOURNAL_MS);
    return { since, entries: this.entries.entries(now), faults: this.faults.faults(now) };
  }
}
