import { isServed } from '../cluster/discovery';
import type { ApiClient } from '../cluster/http/client';
import { ADD_ONS } from '../core/kinds/index';
import type { KindInfo } from '../core/model/kinds';

const ASK_AGAIN_MS = 60_000;

/** Which of the optional kinds a watched cluster serves. After a "no" it asks again only for a reason. */
export class CrdDiscovery {
  /** The first answers are in. */
  isSettled = false;
  private readonly answers = new Map<string, { isServed?: boolean; at: number }>();

  constructor(
    private readonly client: ApiClient,
    private readonly onChange: () => void,
  ) {}

  kinds(): KindInfo[] {
    return ADD_ONS.filter(([{ kind }]) => this.answers.get(kind)?.isServed).flat();
  }

  /** `isOwner` tells whether some object names that kind as its owner, as happens once an add-on is installed. */
  async discover(isOwner: (kind: string) => boolean): Promise<void> {
    const due = ADD_ONS.map(([kind]) => kind).filter(({ kind }) => {
      const known = this.answers.get(kind);
      if (!known) return true;
      if (known.isServed || performance.now() - known.at <= ASK_AGAIN_MS) return false;
      // Looking for an owner goes through every object, so that too is done once a minute.
      known.at = performance.now();
      return known.isServed === undefined || isOwner(kind);
    });
    if (due.length === 0) return;
    for (const { kind } of due) this.answers.set(kind, { at: performance.now() });
    await Promise.all(
      due.map(async (kind) => {
        this.answers.set(kind.kind, { isServed: await isServed(this.client, kind), at: performance.now() });
      }),
    );
    this.isSettled = true;
    this.onChange();
  }

  /** What went unanswered in an outage is asked at the next chance. */
  forgetFailures(): void {
    for (const [kind, known] of this.answers) if (known.isServed === undefined) this.answers.delete(kind);
  }

  /** Its definition was deleted. */
  withdraw(kind: string): void {
    this.answers.set(kind, { isServed: false, at: performance.now() });
  }
}
