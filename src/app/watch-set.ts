import { collectionsFor } from '../cluster/collection';
import type { ApiClient } from '../cluster/http/client';
import { FactStore } from '../cluster/watch/store';
import { WatchLoop } from '../cluster/watch/watch-loop';
import { isAddOn, KINDS } from '../core/kinds/index';
import type { KindInfo } from '../core/model/kinds';
import type { Redactor } from '../core/redact/redactor';
import { CrdDiscovery } from './crd-discovery';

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
  private readonly addOns: CrdDiscovery;

  constructor(
    private readonly client: ApiClient,
    private readonly redactor: Redactor,
    private readonly onChange: () => void,
  ) {
    this.addOns = new CrdDiscovery(client, onChange);
  }

  get loops(): WatchLoop[] {
    return this.all.map(({ loop }) => loop);
  }

  /** Drops what was watched, and starts over. */
  reset(namespaces: readonly string[]): void {
    this.hasLoaded = false;
    this.stop();
    this.namespaces = namespaces;
    this.all = this.watchesOf([...KINDS, ...this.addOns.kinds()]);
    this.startDue();
  }

  stop(): void {
    for (const { loop } of this.all) loop.stop();
  }

  /** Events wait for the specs, whose secrets the redactor must know before it meets them in a message. */
  startDue(): void {
    const isEvents = (watch: Watch): boolean => kindOf(watch).kind === 'Event';
    const hasSpecs = this.addOns.isSettled && this.all.every((each) => isEvents(each) || isSettled(each.loop));
    for (const watch of this.all) {
      if (watch.started || (isEvents(watch) && !hasSpecs)) continue;
      watch.started = true;
      void watch.loop.run();
    }
  }

  noteIfLoaded(): void {
    this.hasLoaded ||= this.loops.every(isSettled);
  }

  discoverAddOns(): void {
    void this.addOns.discover((kind) =>
      this.all.some(({ store }) => [...store.values()].some(({ owner }) => owner?.kind === kind)),
    );
  }

  forgetFailedDiscoveries(): void {
    this.addOns.forgetFailures();
  }

  /** Watches the add-ons that are served, and no others. */
  followAddOns(): void {
    for (const watch of this.all) {
      if (watch.loop.error?.status === 404 && isAddOn(kindOf(watch).kind)) this.addOns.withdraw(kindOf(watch).kind);
    }
    const served = this.addOns.kinds();
    const gone = this.all.filter((watch) => isAddOn(kindOf(watch).kind) && !served.includes(kindOf(watch)));
    const added = served.filter((kind) => !this.all.some((watch) => kindOf(watch) === kind));
    if (gone.length + added.length === 0) return;
    this.all = [...this.all.filter((watch) => !gone.includes(watch)), ...this.watchesOf(added)];
    for (const { loop } of gone) loop.stop();
  }

  private watchesOf(kinds: readonly KindInfo[]): Watch[] {
    return collectionsFor(this.namespaces, kinds).map((collection) => {
      const store = new FactStore(this.redactor);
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
