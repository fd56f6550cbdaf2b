import { DENIED_RETRY_MS, summarizeAnswer, whyUnanswered, type RawAnswer } from '../cluster/answers';
import { isDenied } from '../cluster/errors';
import { topicKey, type EvidenceRequest, type EvidenceResult, type Unanswered } from '../core/model/observations';
import { MAX_NEEDS, MAX_NEEDS_AT_ONCE, OVER_BUDGET } from './need-limits';

/** The least time between two fetches of one topic. A log is fetched again only for another run. */
const REFRESH_MS: Record<EvidenceRequest['type'], number> = {
  log: 20_000,
  'secret-names': 10_000,
  'node-pods': 30_000,
  list: 10_000,
};
const RETRY_MS = 3000;
/** A crash loop stops asking for a moment at each turn. */
const FORGET_MS = 60_000;

interface Entry {
  wantedAt: number;
  notBefore: number;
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
    private readonly fetch: (need: EvidenceRequest) => Promise<RawAnswer>,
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
      const isCurrent = need.type === 'log' && entry.version === versionOf(need);
      if (!isCurrent && now >= entry.notBefore && this.inFlight < MAX_NEEDS_AT_ONCE) void this.refresh(entry, need);
    }
    for (const [topic, { wantedAt }] of this.entries) {
      if (now - wantedAt > FORGET_MS) this.entries.delete(topic);
    }
  }

  expire(): void {
    for (const entry of this.entries.values()) if (entry.notBefore !== Infinity) entry.notBefore = 0;
  }

  private async refresh(entry: Entry, need: EvidenceRequest): Promise<void> {
    this.inFlight++;
    entry.notBefore = Infinity;
    try {
      const answer = summarizeAnswer(await this.fetch(need));
      // The container may have restarted between its status and our request, leaving a log that has barely begun.
      const mayBeEarly = answer.type === 'log' && answer.lines.length === 0;
      Object.assign(entry, {
        answer: mayBeEarly ? (entry.answer ?? answer) : answer,
        version: versionOf(need),
        failures: 0,
      });
      entry.notBefore = performance.now() + (mayBeEarly ? RETRY_MS : REFRESH_MS[need.type]);
    } catch (error) {
      entry.why = whyUnanswered(need, error);
      const backoffMs = Math.min(DENIED_RETRY_MS, RETRY_MS * 2 ** entry.failures++);
      entry.notBefore = performance.now() + (isDenied(error) ? DENIED_RETRY_MS : backoffMs);
    }
    this.inFlight--;
    this.onChange();
  }
}

function versionOf(need: EvidenceRequest): string {
  return JSON.stringify(need);
}
