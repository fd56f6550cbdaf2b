import { refOf, summarize } from '../../core/kinds/summarize';
import type { Facts } from '../../core/model/facts';
import { refKey } from '../../core/model/ref';
import type { Redactor } from '../../core/redact/redactor';
import type { JsonObject } from '../../core/util/json';
import { sharing } from '../../core/util/structural-sharing';
import type { WatchSink } from './watch-loop';

/** The summaries of one collection's objects. */
export class FactStore implements WatchSink {
  /** Goes up with each change that a rule or a row could see. */
  revision = 0;
  private current = new Map<string, Facts>();
  private everListed = false;
  private latest?: Facts;

  /** `onReplace` is given each summary that is dropped, and its successor if the object is still there. */
  constructor(
    private readonly redactor: Redactor,
    private readonly onReplace?: (before: Facts, after?: Facts) => void,
  ) {}

  values(): Iterable<Facts> {
    return this.current.values();
  }

  relist(): ReturnType<WatchSink['relist']> {
    const next = new Map<string, Facts>();
    // With nothing to show yet, pages appear as they arrive.
    if (!this.everListed) this.current = next;
    return {
      add: (objects) => objects.forEach((object) => this.put(next, object)),
      commit: () => {
        for (const [key, known] of this.current) if (next.get(key) !== known) this.onReplace?.(known, next.get(key));
        this.current = next;
        this.everListed = true;
        this.revision++;
      },
    };
  }

  upsert(object: JsonObject): void {
    this.put(this.current, object);
  }

  remove(object: JsonObject): void {
    const ref = refOf(object);
    const known = ref && this.current.get(refKey(ref));
    if (!known) return;
    this.current.delete(refKey(ref));
    this.revision++;
    this.onReplace?.(known);
  }

  private put(map: Map<string, Facts>, object: JsonObject): void {
    const facts = summarize(this.redactor.firstPass(object));
    if (!facts) return;
    const key = refKey(facts.ref);
    const known = this.current.get(key);
    this.latest = sharing(facts, known ?? this.latest);
    map.set(key, this.latest);
    if (map !== this.current || this.latest === known) return;
    this.revision++;
    if (known) this.onReplace?.(known, this.latest);
  }
}
