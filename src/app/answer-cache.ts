import { DENIED_RETRY_MS, type EvidenceFetcher } from '../cluster/evidence-fetcher';
import { isDenied } from '../cluster/http/errors';
import { sourceOf, topicKey } from '../core/evidence/sources';
import type { EvidenceRequest, EvidenceResult, Unanswered } from '../core/model/observations';
import { backoffMs } from '../core/util/backoff';
import { MAX_NEEDS, MAX_NEEDS_AT_ONCE, OVER_BUDGET } from './need-limits';

const RETRY_MS = 3000;
/** A crash loop stops asking for a moment at each turn. */
const FORGET_MS = 60_000;
/** For what is asked of healthy objects, which a cluster has many of. */
const ROUTINE_MS = 180_000;

interface Entry {
  wantedAt: number;
  notBefore: number;
  answeredAt?: number;
  failures: number;
  /** The need that the answer was fetched for. */
  version?: string;
  answer?: EvidenceResult;
  why?: string;
}

/** Keeps the rules' needs answered while a cluster is watched. An old answer stands until a new one is in. */
export class AnswerCache {
  private readonly entries = new Map<string, Entry>();
  private overBudget: Unanswered[] = [];
  private inFlight = 0;

  constructor(
    private readonly fetcher: EvidenceFetcher,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {}

  answers(): EvidenceResult[] {
    return [...this.entries.values()].flatMap(({ answer }) => answer ?? []);
  }

  unanswered(): Unanswered[] {
    const failed = [...this.entries].flatMap(([topic, { answer, why }]) => (!answer && why ? [{ topic, why }] : []));
    return [...failed, ...this.overBudget];
  }

  want(needs: readonly EvidenceRequest[]): void {
    const now = performance.now();
    const distinct = [...new Map(needs.map((need) => [topicKey(need), need]))];
    this.overBudget = distinct.slice(MAX_NEEDS).map(([topic]) => ({ topic, why: OVER_BUDGET }));
    for (const [topic, need] of distinct.slice(0, MAX_NEEDS)) {
      const entry = this.entries.get(topic) ?? { wantedAt: now, notBefore: 0, failures: 0 };
      entry.wantedAt = now;
      this.entries.set(topic, entry);
      const isCurrent =
        'isRoutine' in need && need.isRoutine
          ? now - (entry.answeredAt ?? -Infinity) < ROUTINE_MS
          : sourceOf(need).isFetchedOnce && entry.version === versionOf(need);
      // What is asked last depends on answers that may have just come in.
      const isReworded =
        sourceOf(need).isAskedLast &&
        entry.version !== versionOf(need) &&
        entry.failures === 0 &&
        entry.notBefore !== Infinity;
      const dueAt = isReworded ? (entry.answeredAt ?? 0) + RETRY_MS : entry.notBefore;
      if (!isCurrent && now >= Math.min(dueAt, entry.notBefore) && this.inFlight < MAX_NEEDS_AT_ONCE)
        void this.refresh(entry, need);
    }
    for (const [topic, { wantedAt }] of this.entries) {
      if (now - wantedAt > FORGET_MS) this.entries.delete(topic);
    }
  }

  expire(): void {
    this.fetcher.forgetDenials();
    for (const entry of this.entries.values()) {
      entry.answeredAt = undefined;
      if (entry.notBefore !== Infinity) entry.notBefore = 0;
    }
  }

  private async refresh(entry: Entry, need: EvidenceRequest): Promise<void> {
    this.inFlight++;
    entry.notBefore = Infinity;
    const fetched = await this.fetcher.fetch(need, this.signal);
    if ('raw' in fetched) {
      const source = sourceOf(need);
      const answer = source.summarize(fetched.raw);
      const mayBeEarly = source.mayBeEarly?.(answer);
      if (!mayBeEarly || !entry.answer) entry.answer = answer;
      entry.version = versionOf(need);
      entry.failures = 0;
      entry.answeredAt = performance.now();
      entry.notBefore = entry.answeredAt + (mayBeEarly ? RETRY_MS : source.refreshMs);
    } else {
      entry.why = fetched.gap;
      const pauseMs = backoffMs([RETRY_MS, DENIED_RETRY_MS], entry.failures++);
      entry.notBefore = performance.now() + (isDenied(fetched.error) ? DENIED_RETRY_MS : pauseMs);
    }
    this.inFlight--;
    this.onChange();
  }
}

function versionOf(need: EvidenceRequest): string {
  return JSON.stringify(need);
}
