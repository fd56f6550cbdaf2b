import * as v from 'valibot';
import { refSchema } from '../../core/evidence/source';
import { CAUSE_IDS } from '../../core/model/cause';
import { CERTAINTIES } from '../../core/model/finding';
import type { Journal } from '../../core/model/journal';
import { ENTRY_TYPES } from '../../core/model/timeline';

/** What a `Date` can hold. */
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

const origin = v.variant('type', [
  v.object({ type: v.literal('field'), object: refSchema, path: v.array(v.union([v.string(), v.number()])) }),
  v.object({ type: v.literal('log'), pod: refSchema, container: v.string(), line: v.number() }),
  v.object({ type: v.literal('usage') }),
]);

// A later release may know more types, causes and origins.
const entry = v.object({
  at: time,
  type: v.fallback(v.picklist(ENTRY_TYPES), 'warning'),
  subject: v.nullable(refSchema),
  owner: v.optional(refSchema),
  text: v.string(),
  isFailure: v.optional(v.boolean()),
});

const fault = v.object({
  id: v.string(),
  cause: v.fallback(v.picklist(CAUSE_IDS), 'unknown.error'),
  certainty: v.picklist(CERTAINTIES),
  subject: refSchema,
  pods: v.array(refSchema),
  container: v.optional(v.string()),
  brief: v.string(),
  summary: v.string(),
  evidence: v.array(v.object({ text: v.string(), origin: v.fallback(v.optional(origin), undefined) })),
  since: time,
  until: time,
});

export const journalSchema: v.GenericSchema<unknown, Journal> = v.object({
  since: time,
  entries: v.array(entry),
  faults: v.array(fault),
});
