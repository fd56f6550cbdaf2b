import * as v from 'valibot';
import type { KindInfo } from '../model/kinds';
import type { EvidenceTypes } from '../model/observations';
import { isObject, type JsonObject } from '../util/json';
import type { ConfigHistory } from './config-history';

type Request<T extends keyof EvidenceTypes> = EvidenceTypes[T]['request'];
type Result<T extends keyof EvidenceTypes> = EvidenceTypes[T]['result'];
type Raw<T extends keyof EvidenceTypes> = EvidenceTypes[T]['raw'];

/** Something that is too costly to watch, and is fetched only when a rule asks. */
export interface EvidenceSource<T extends keyof EvidenceTypes> {
  /** The same for a request and for its result. Recordings hold it. */
  key(topic: Request<T> | Result<T>): string;
  /** One 403 stands for all requests that need the same permission. */
  permission(request: Request<T>): { verb: 'get' | 'list'; resource: string; namespace?: string };
  /** Gives only what may be kept, already masked. */
  fetch(request: Request<T>, api: ApiReader, mask: Masker): Promise<Raw<T>>;
  /** For what a recording holds, which may have been edited, or saved by a release that knew fewer secrets. */
  maskAgain?(raw: Raw<T>, mask: Masker): Raw<T>;
  /** Of its entries in a recording's `answers`. */
  schema?: v.GenericSchema<Raw<T>>;
  summarize(raw: Raw<T>): Result<T>;
  /** What the report says when the fetch fails. */
  gap(request: Request<T>, why: string): string;
  /** The least time between two fetches of one key, while a cluster is watched. */
  refreshMs: number;
  /** The same request is not fetched twice. */
  isFetchedOnce?: boolean;
  /** Its request depends on other answers, so a single diagnosis fetches it once those are in. */
  isAskedLast?: boolean;
  /** Such a result does not replace an earlier one. */
  mayBeEarly?(result: Result<T>): boolean;
}

export interface ApiGet {
  kind: Pick<KindInfo, 'group' | 'version' | 'plural'>;
  namespace?: string;
  name?: string;
  subresource?: string;
  query?: Record<string, string | number | boolean>;
  accept?: string;
  /** For the whole reply. Missing it says nothing about the server, or about other requests. */
  withinMs?: number;
}

/** The I/O that a source may do. */
export interface ApiReader {
  text(get: ApiGet): Promise<string>;
  json(get: ApiGet): Promise<JsonObject>;
  /** `keep` gives what may be kept of an object. */
  list(
    collection: { kind: KindInfo; namespace?: string; fieldSelector?: string },
    keep: (object: JsonObject) => JsonObject,
  ): Promise<JsonObject[]>;
  /** Several where groups share the name, and none if the cluster does not serve it. */
  kindsNamed(kind: string): Promise<KindInfo[]>;
  sleep(ms: number): Promise<void>;
  /** Only while a cluster is watched. */
  configHistory?: ConfigHistory;
}

export interface Masker {
  lines(lines: readonly string[], namespace: string | undefined): readonly string[];
  object(object: JsonObject): JsonObject;
  configValue(key: string, value: string, namespace: string | undefined): string;
  /** Has it masked in the namespace's logs, those already read too. */
  remember(secret: string, namespace: string | undefined): void;
}

export const objectSchema = v.custom<JsonObject>(isObject, 'Expected an object');
export const refSchema = v.object({
  kind: v.string(),
  group: v.optional(v.string()),
  namespace: v.optional(v.string()),
  name: v.string(),
});
export const stringsSchema = v.pipe(v.array(v.string()), v.readonly());
