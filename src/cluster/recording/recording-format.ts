// Format 1. A recording holds Kubernetes objects and not our summaries of them, so that later rules can read more
// from an old file. Fields may be added as optional; any other change needs a new version and a migration.
import * as v from 'valibot';
import { objectSchema, refSchema, stringsSchema } from '../../core/evidence/source';
import { evidenceSchema } from '../../core/evidence/sources';
import { CHECK_NAMES, MARK_TYPES, PROTOCOLS, STREAM_ENDINGS, STREAM_TESTS } from '../../core/model/stream';
import { journalSchema } from './journal-format';

export const FORMAT = 'watchglass-recording';
export const VERSION = 1;

const milliseconds = v.optional(v.number());

const stream = v.object({
  id: v.string(),
  name: v.string(),
  test: v.optional(v.picklist(STREAM_TESTS)),
  protocol: v.picklist(PROTOCOLS),
  startedAt: v.number(),
  timeoutSeconds: v.number(),
  connectMs: milliseconds,
  tlsMs: milliseconds,
  sentMs: milliseconds,
  headersMs: milliseconds,
  lagMs: milliseconds,
  marks: v.array(v.object({ type: v.picklist(MARK_TYPES), atMs: v.number() })),
  events: v.number(),
  ending: v.optional(
    v.object({
      how: v.picklist(STREAM_ENDINGS),
      atMs: v.number(),
      status: v.optional(v.number()),
      detail: v.optional(v.string()),
    }),
  ),
});

const optionalText = v.optional(v.string());

const route = v.object({
  server: v.string(),
  proxy: optionalText,
  address: optionalText,
  dnsMs: milliseconds,
  connectMs: milliseconds,
  tlsMs: milliseconds,
  tlsVersion: optionalText,
  roundTripMs: v.number(),
  protocols: v.array(v.picklist(PROTOCOLS)),
  certificate: v.optional(v.object({ subject: v.string(), issuer: v.string(), expires: v.string() })),
  headers: v.record(v.string(), v.string()),
  h2Settings: optionalText,
});

const probe = v.object({
  context: v.string(),
  namespace: v.string(),
  startedAt: v.number(),
  durationSeconds: v.number(),
  state: v.picklist(['running', 'finished', 'cancelled']),
  comparedWith: optionalText,
  route: v.optional(route),
  failure: optionalText,
  checks: v.array(
    v.object({ name: v.picklist(CHECK_NAMES), status: v.optional(v.number()), ms: v.number(), detail: optionalText }),
  ),
  streams: v.array(stream),
});

const servedKind = v.object({
  kind: v.string(),
  group: v.string(),
  plural: v.string(),
  namespaced: v.boolean(),
  aliases: stringsSchema,
  versions: stringsSchema,
});

export const recordingSchema = v.object({
  format: v.literal(FORMAT),
  version: v.literal(VERSION),
  savedAt: v.pipe(
    v.string(),
    v.check((text) => Number.isFinite(Date.parse(text)), 'Expected a time'),
  ),
  context: v.optional(v.string()),
  scope: v.object({ namespace: v.optional(v.string()), target: v.optional(refSchema), sinceMs: milliseconds }),
  /** Those that were read, where that is several and not all. */
  namespaces: v.optional(v.array(v.string())),
  coverage: v.array(
    v.object({
      kind: v.string(),
      namespace: v.optional(v.string()),
      state: v.picklist(['complete', 'denied', 'failed']),
      why: v.optional(v.string()),
    }),
  ),
  /** What discovery said of the custom kinds that have objects here. */
  kinds: v.optional(v.array(servedKind)),
  objects: v.array(objectSchema),
  answers: v.array(evidenceSchema),
  unanswered: v.array(v.object({ topic: v.string(), why: v.string() })),
  /** Gaps that belong to no list and no request. */
  unread: v.optional(v.array(v.string())),
  clientErrors: v.array(v.object({ url: v.string(), text: v.string() })),
  streams: v.array(stream),
  probes: v.optional(v.array(probe), []),
  journal: v.optional(journalSchema),
});

export type Recording = v.InferOutput<typeof recordingSchema>;
