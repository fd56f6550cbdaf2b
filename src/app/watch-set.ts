import { collectionsFor } from '../cluster/collection';
import type { Discovery } from '../cluster/discovery';
import type { ApiClient } from '../cluster/http/client';
import { FactStore } from '../cluster/watch/store';
import { WatchLoop } from '../cluster/watch/watch-loop';
import { KINDS } from '../core/kinds/index';
import type { Facts } from '../core/model/facts';
import type { KindInfo } from '../core/model/kinds';
import type { Redactor } from '../core/redact/redactor';
import { CustomKinds } from './custom-kinds';
import { JournalKeeper } from './journal/journal-keeper';

interface Watch {
  loop: WatchLoop;
  store: FactStore;
  started: boolean;
}

/** Decides which collections are watched, and when each watch starts. */
export class WatchSet {
  all: readonly Watch[] = [];
  /** Empty when all are watched. */
  namespaces: readonly string[] = [];
  /** An add-on that turns up later does not send the view back to loading. */
  hasLoaded = false;
  readonly custom: CustomKinds;
  /** Of the namespaces that are watched now. */
  journal = new JournalKeeper(() => this.client.now());

  constructor(
    private readonly client: ApiClient,
    private readonly redactor: Redactor,
    discovery: Discovery,
    signal: AbortSignal,
    private readonly onChange: () => void,
  ) {
    this.custom = new CustomKinds(client, discovery, this, signal, onChange);
  }

  get loops(): WatchLoop[] {
    return this.all.map(({ loop }) => loop);
  }

  /** Drops what was watched, and starts over. */
  reset(namespaces: readonly string[]): void {
    this.hasLoaded = false;
    this.stop();
    this.namespaces = namespaces;
    this.journal = new JournalKeeper(() => this.client.now());
    this.custom.forgetFailures();
    this.all = this.watchesOf([...KINDS, ...this.custom.toWatch]);
    this.startDue();
  }

  stop(): void {
    for (const { loop } of this.all) loop.stop();
  }

  /** Events wait for the specs, whose secrets the redactor must know before it meets them in a message. */
  startDue(): void {
    const isEvents = (watch: Watch): boolean => kindOf(watch).kind === 'Event';
    const hasSpecs = this.custom.isSettled && this.all.every((each) => isEvents(each) || isSettled(each.loop));
    for (const watch of this.all) {
      if (watch.started || (isEvents(watch) && !hasSpecs)) continue;
      watch.started = true;
      void watch.loop.run();
    }
  }

  noteIfLoaded(): void {
    if (this.hasLoaded || !this.loops.every(isSettled)) return;
    this.hasLoaded = true;
    void this.custom.update();
  }

  /** What may no longer be read can no longer be vouched for. */
  facts(): Facts[] {
    // `flatMap` would copy them one by one, at ten times the cost.
    return ([] as Facts[]).concat(...this.all.map(({ loop, store }) => (loop.isRefused ? [] : [...store.values()])));
  }

  /** Watches the custom kinds that are chosen, and no others. */
  followCustomKinds(): void {
    const optional = this.all.filter((watch) => !KINDS.includes(kindOf(watch)));
    for (const watch of optional) if (watch.loop.error?.status === 404) this.custom.withdraw(kindOf(watch));
    const chosen = this.custom.toWatch;
    const gone = optional.filter((watch) => !chosen.includes(kindOf(watch)));
    const added = chosen.filter((kind) => !optional.some((watch) => kindOf(watch) === kind));
    if (gone.length + added.length === 0) return;
    this.all = [...this.all.filter((watch) => !gone.includes(watch)), ...this.watchesOf(added)];
    for (const { loop } of gone) loop.stop();
  }

  private watchesOf(kinds: readonly KindInfo[]): Watch[] {
    return collectionsFor(this.namespaces, kinds).map((collection) => {
      const store = new FactStore(this.redactor, (before, after) => this.journal.noteChange(before, after));
      return { store, started: false, loop: new WatchLoop(this.client, collection, store, this.onChange) };
    });
  }
}

/** It has listed, or has failed to. */
export function isSettled({ confirmedAt, error }: WatchLoop): boolean {
  return confirmedAt !== undefined || error !== undefined;
}

function kindOf({ loop }: Watch): KindInfo {
  return loop.collection.kind;
}
