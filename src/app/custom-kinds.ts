import type { ApiClient } from '../cluster/http/client';
import { collectionsFor } from '../cluster/collection';
import type { Discovery } from '../cluster/discovery';
import { RequestError } from '../cluster/http/errors';
import { undiscovered, unreadKinds } from '../core/evidence/list';
import { definitionOf, isAddOn } from '../core/kinds/index';
import { summarize } from '../core/kinds/summarize';
import type { Facts } from '../core/model/facts';
import type { KindInfo, ServedKind } from '../core/model/kinds';
import type { Coverage } from '../core/model/observations';
import type { JsonObject } from '../core/util/json';
import { kindsToSurvey, servedAddOns, survey, type Survey } from './survey';

/** Besides those that have a file. */
const MAX_WATCHED = 30;
const ASK_AGAIN_MS = 60_000;
const SURVEY_MS = 600_000;

/** Why a kind is worth a watch, the best reason first. */
const REASONS = ['unwell', 'named', 'has-status'] as const;
type Reason = (typeof REASONS)[number];

/** What is being watched. */
interface Watched {
  namespaces: readonly string[];
  hasLoaded: boolean;
  facts(): Iterable<Facts>;
}

/** Chooses which of a cluster's custom kinds are watched, and lists the others now and then to see if they should be. */
export class CustomKinds {
  /** Discovery has answered, or failed. */
  isSettled = false;
  toWatch: readonly KindInfo[] = [];
  /** Goes up when the gaps may have changed. */
  revision = 0;

  private served: readonly ServedKind[] = [];
  private failure?: RequestError;
  private discoveredAt = -Infinity;
  private surveyedAt = -Infinity;
  private surveyed: Survey = { coverage: [], unread: [] };
  private found = new Map<string, Reason>();
  /** The kinds of owners, and of the subjects of Warning events. */
  private named = new Set<string>();
  private leftOut: KindInfo[] = [];
  private isBusy = false;

  constructor(
    private readonly client: ApiClient,
    private readonly discovery: Discovery,
    private readonly watched: Watched,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {}

  /** Of the kinds that could not be listed. */
  coverage(): Coverage[] {
    return this.surveyed.coverage.filter(({ kind }) => !this.isWatched(kind));
  }

  gaps(): string[] {
    if (this.failure) return [undiscovered(this.failure.message)];
    return unreadKinds([...this.surveyed.unread.filter(({ kind }) => !this.isWatched(kind)), ...this.leftOut]);
  }

  /** Unlike `update`, it costs nothing until then. */
  surveyIfOlder(maxAgeMs: number): void {
    if (performance.now() - this.surveyedAt > maxAgeMs) void this.update(maxAgeMs);
  }

  /** Asks for what is older than that, and chooses again. */
  async update(maxAgeMs = SURVEY_MS): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      this.named = namedKinds(this.watched.facts());
      const age = performance.now() - this.discoveredAt;
      const isInDoubt =
        !!this.failure || [...this.named].some((name) => !this.served.some(({ kind }) => kind === name));
      if (age > Math.min(maxAgeMs, isInDoubt ? ASK_AGAIN_MS : Infinity)) await this.discover();
      this.choose();
      if (this.watched.hasLoaded && performance.now() - this.surveyedAt > maxAgeMs) await this.survey();
    } finally {
      this.isBusy = false;
    }
  }

  /** After an outage, or a change of login or namespaces: what failed is asked for at the next chance. */
  forgetFailures(): void {
    if (this.failure) this.discoveredAt = -Infinity;
    this.surveyedAt = -Infinity;
    this.surveyed = { coverage: [], unread: [] };
  }

  /** Its definition was deleted. */
  withdraw(gone: KindInfo): void {
    this.served = this.served.filter((kind) => keyOf(kind) !== keyOf(gone));
    this.toWatch = this.toWatch.filter((kind) => kind !== gone);
  }

  private isWatched(name: string): boolean {
    return this.toWatch.some(({ kind }) => kind === name);
  }

  private async discover(): Promise<void> {
    this.discovery.forget();
    const answer = await this.discovery.kinds();
    this.discoveredAt = performance.now();
    this.revision++;
    if (answer instanceof RequestError) this.failure = answer;
    else {
      if (answer.length > this.served.length) this.surveyedAt = -Infinity;
      [this.served, this.failure] = [answer, undefined];
    }
  }

  private async survey(): Promise<void> {
    const { namespaces } = this.watched;
    this.surveyedAt = performance.now();
    const denied = this.surveyed.coverage.filter(({ state }) => state === 'denied');
    const collections = collectionsFor(namespaces, kindsToSurvey(this.served)).filter(
      ({ kind, namespace }) =>
        (kind.namespaced || namespaces.length === 0) &&
        !denied.some((each) => each.kind === kind.kind && each.namespace === namespace),
    );
    const found = new Map<string, Reason>();
    const onList = (objects: JsonObject[], { kind }: { kind: KindInfo }): void => {
      const reason = reasonIn(objects);
      if (reason && found.get(keyOf(kind)) !== 'unwell') found.set(keyOf(kind), reason);
    };
    const { coverage, unread } = await survey(this.client, collections, onList, this.signal);
    if (namespaces !== this.watched.namespaces) return;
    this.surveyed = { coverage: [...denied, ...coverage.filter(({ state }) => state !== 'complete')], unread };
    // A list that failed says nothing against an earlier one.
    this.found = new Map([...this.found, ...found]);
    this.revision++;
    this.choose();
  }

  private choose(): void {
    const rankOf = (kind: KindInfo): number => {
      const reason = this.found.get(keyOf(kind));
      return REASONS.findIndex((each) => each === reason || (each === 'named' && this.named.has(kind.kind)));
    };
    const wanted = this.served
      .filter((each) => each.isWatchable && !definitionOf(each.kind) && rankOf(each) >= 0)
      .sort((a, b) => rankOf(a) - rankOf(b));
    this.leftOut = wanted.slice(MAX_WATCHED).filter((kind) => REASONS[rankOf(kind)] === 'unwell');
    // A watch goes on for as long as its kind is the same object.
    this.toWatch = [...servedAddOns(this.served), ...wanted.slice(0, MAX_WATCHED)].map(
      (kind) => this.toWatch.find((each) => keyOf(each) === keyOf(kind)) ?? kind,
    );
    this.isSettled = true;
    if (!this.signal.aborted) this.onChange();
  }
}

function keyOf({ plural, version, group }: KindInfo): string {
  return `${plural}.${version}.${group}`;
}

function reasonIn(objects: readonly JsonObject[]): Reason | undefined {
  const all = objects.map(summarize).filter((facts) => facts?.type === 'other');
  const isUnwell = all.some(
    ({ health, deletedAt }) => deletedAt || ['failing', 'progressing', 'unobserved'].includes(health?.state ?? ''),
  );
  return isUnwell ? 'unwell' : all.some(({ health }) => health?.hasStatus) ? 'has-status' : undefined;
}

function namedKinds(all: Iterable<Facts>): Set<string> {
  const kinds = new Set<string | undefined>();
  for (const facts of all) kinds.add((facts.type === 'event' ? facts.message.subject : facts.owner)?.kind);
  return new Set([...kinds].flatMap((kind) => (kind && (!definitionOf(kind) || isAddOn(kind)) ? kind : [])));
}
