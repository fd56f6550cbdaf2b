// Lists the custom kinds that have no file, within a budget. A failing object often has no event to point at it.
import { setMaxListeners } from 'node:events';
import type { ApiClient } from '../cluster/http/client';
import { coverageOf, type Collection } from '../cluster/collection';
import { RequestError } from '../cluster/http/errors';
import { listPages } from '../cluster/list';
import { ADD_ONS, definitionOf } from '../core/kinds/index';
import { isCustomGroup } from '../core/kinds/served';
import type { KindInfo, ServedKind } from '../core/model/kinds';
import type { Coverage } from '../core/model/observations';
import type { JsonObject } from '../core/util/json';

const AT_ONCE = 12;
const WITHIN_MS = 10_000;
const MAX_OBJECTS = 2000;
/** Scanners and network plugins keep one of these for each pod or image. They are many, or large, and have no health. */
const BULK_KIND = /Report$|^SBOM|^Vulnerability|^Cilium(?:Endpoint|Identity)/;
const WELL_KNOWN_GROUP =
  /(?:^|\.)(?:argoproj\.io|fluxcd\.io|cert-manager\.io|external-secrets\.io|keda\.sh|knative\.dev|karpenter\.sh|k8s\.io)$/;

export interface Survey {
  coverage: Coverage[];
  /** Over the budget of time or objects. */
  unread: KindInfo[];
}

/** Those that have a file and are served, at the served version, with those of the core group that follow them. */
export function servedAddOns(served: readonly ServedKind[]): KindInfo[] {
  return ADD_ONS.flatMap((kinds) => {
    const found = served.filter(({ kind }) => kinds.some((each) => each.kind === kind));
    return found.length > 0 ? [...found, ...kinds.filter(({ group }) => !group)] : [];
  });
}

/** The well-known first. What cannot be watched, such as metrics, is computed for each request and has no status. */
export function kindsToSurvey(served: readonly ServedKind[]): ServedKind[] {
  const rank = ({ group }: KindInfo): number => Number(!WELL_KNOWN_GROUP.test(group));
  return served
    .filter(({ kind, group, isWatchable }) => isWatchable && isCustomGroup(group) && !BULK_KIND.test(kind))
    .filter(({ kind }) => definitionOf(kind)?.load !== 'add-on')
    .sort((a, b) => rank(a) - rank(b));
}

/** `onList` is given only whole lists. */
export async function survey(
  client: ApiClient,
  collections: readonly Collection[],
  onList: (objects: JsonObject[], collection: Collection) => void,
  cancelled?: AbortSignal,
): Promise<Survey> {
  const result: Survey = { coverage: [], unread: [] };
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), WITHIN_MS);
  const signal = AbortSignal.any([stop.signal, cancelled ?? stop.signal]);
  setMaxListeners(0, signal);
  const read = async (collection: Collection): Promise<unknown> => {
    const objects: JsonObject[] = [];
    try {
      for await (const page of listPages(client, { ...collection, isFromCache: true }, signal)) {
        if (objects.push(...page.objects) > MAX_OBJECTS) return result.unread.push(collection.kind);
      }
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (signal.aborted) return result.unread.push(collection.kind);
      // Its definition has just been deleted.
      return error.status === 404 || result.coverage.push(coverageOf(collection, error));
    }
    onList(objects, collection);
    return result.coverage.push(coverageOf(collection));
  };
  const queue = collections.values();
  const readInTurn = async (): Promise<void> => {
    for (const collection of queue) await read(collection);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, readInTurn)).finally(() => clearTimeout(timer));
  return result;
}
