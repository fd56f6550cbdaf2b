import * as v from 'valibot';
import type { ObjectRef } from '../model/ref';
import { objectOf, objectsOf, scalarsOf, stringOf, timeOf, type JsonObject } from '../util/json';
import type { KeyChange } from './config-history';
import { quotedParts, withoutLabels } from './quoted-values';
import { refSchema, stringsSchema, type ApiReader, type EvidenceSource, type Masker } from './source';

export const CONFIG_KINDS = ['ConfigMap', 'Secret'] as const;
export type ConfigKind = (typeof CONFIG_KINDS)[number];

/** With no second choice, so that a server which cannot give metadata alone refuses. */
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io';
const PLURALS = { ConfigMap: 'configmaps', Secret: 'secrets' };
const DATA_FIELDS = ['data', 'binaryData', 'stringData'];
const MAX_QUOTED_KEYS = 10;

const objectSchema = v.object({
  name: v.string(),
  createdAt: v.optional(v.number()),
  /** Of a Secret, those that its managedFields list. */
  keys: stringsSchema,
  /** The latest write of each manager that owns some of the data. */
  writes: v.array(
    v.object({
      at: v.number(),
      manager: v.string(),
      keys: stringsSchema,
      /** The manager owns labels or annotations too, and its time also moves when only those change. */
      ownsMetadata: v.optional(v.boolean()),
    }),
  ),
  /** The keys whose values the request's lines quote. `text` is that part, and never a secret. */
  quoted: v.array(v.object({ key: v.string(), text: v.optional(v.string()) })),
});

export type ConfigObject = v.InferOutput<typeof objectSchema> & {
  /** Only while a cluster is watched: when it was first read, and how it has changed since. */
  history?: { since: number; changes: readonly KeyChange[] };
};

type Topic = { type: 'config'; kind: ConfigKind; workload: ObjectRef };
/** `lines` are the errors that the workload fails with. */
type Request = Topic & { names: readonly string[]; lines: readonly string[] };
type Result = Topic & { objects: readonly ConfigObject[] };

declare module '../model/observations' {
  interface EvidenceTypes {
    config: { request: Request; raw: Result; result: Result };
  }
}

/** Who wrote the ConfigMaps or the Secrets of a workload, and when. Values are compared with `lines` here, and dropped. */
export const config: EvidenceSource<'config'> = {
  key: configKey,
  permission: ({ kind, workload }) => ({ verb: 'list', resource: PLURALS[kind], namespace: workload.namespace }),
  async fetch({ type, kind, workload, names, lines }, api, mask) {
    const objects: ConfigObject[] = [];
    const read = async (name: string): Promise<void> => {
      const object = await readConfig({ kind, namespace: workload.namespace, name }, lines, api, mask);
      if (object) objects[names.indexOf(name)] = object;
    };
    // One refusal is enough.
    await Promise.all(names.slice(0, 1).map(read));
    await Promise.all(names.slice(1).map(read));
    return { type, kind, workload, objects: objects.filter(Boolean) };
  },
  maskAgain: (result, mask) => ({
    ...result,
    objects: result.objects.map((object) => ({
      ...object,
      quoted: object.quoted.filter(
        ({ key, text }) => text && mask.configValue(key, text, result.workload.namespace) === text,
      ),
    })),
  }),
  schema: v.object({
    type: v.literal('config'),
    kind: v.picklist(CONFIG_KINDS),
    workload: refSchema,
    objects: v.array(objectSchema),
  }),
  summarize: (result) => result,
  gap: ({ kind, workload }, why) => `Could not tell whether ${kind}s in ${workload.namespace} were edited: ${why}`,
  refreshMs: 10_000,
  isAskedLast: true,
};

function configKey({ kind, workload }: Omit<Topic, 'type'>): string {
  return `config/${kind}/${workload.namespace}/${workload.kind}/${workload.name}`;
}

/** Undefined if there is no such object. Only the fields that are named here outlive the call. */
export async function readConfig(
  ref: ObjectRef & { kind: ConfigKind },
  lines: readonly string[],
  api: ApiReader,
  mask: Masker,
): Promise<ConfigObject | undefined> {
  const { kind, namespace, name } = ref;
  const isSecret = kind === 'Secret';
  const reply = await api.json({
    kind: { group: '', plural: PLURALS[kind] },
    namespace,
    query: { fieldSelector: `metadata.name=${name}` },
    accept: isSecret ? METADATA_ONLY : undefined,
  });
  if (isSecret && reply.kind !== 'PartialObjectMetadataList')
    throw new Error('the server does not give metadata alone');
  const item = objectsOf(reply.items).find(({ metadata }) => objectOf(metadata).name === name);
  if (!item) return undefined;
  const { creationTimestamp, managedFields, resourceVersion } = objectOf(item.metadata);
  const writes = objectsOf(managedFields).flatMap(dataWrite);
  const createdAt = timeOf(creationTimestamp);
  if (isSecret) return { name, createdAt, keys: [...new Set(writes.flatMap(({ keys }) => keys))], writes, quoted: [] };

  const values = scalarsOf(item.data);
  const masked = (key: string, value: string): string => mask.configValue(key, value, namespace);
  const binary = scalarsOf(item.binaryData);
  const writtenAt = Math.max(createdAt ?? 0, ...writes.map(({ at }) => at));
  const version = { resourceVersion: Number(resourceVersion), writtenAt, values, binary };
  const history = api.configHistory?.note(ref, version, masked);
  const said = withoutLabels(lines);
  const quoted = Object.entries(values).flatMap(([key, value]) => {
    const secrets = secretParts(value, lines, (text) => masked(key, text));
    for (const secret of secrets) mask.remember(secret, namespace);
    const changed = history?.changes.findLast((change) => change.key === key)?.lines;
    const searched = changed
      ? value
          .split('\n')
          .filter((_, index) => changed.includes(index + 1))
          .join('\n')
      : value;
    const text = quotedParts(searched, said).find(
      ({ part, line }) => !secrets.includes(part) && masked(key, line).includes(part),
    )?.part;
    return text === undefined ? [] : { key, text };
  });
  const keys = Object.keys({ ...values, ...binary });
  return { name, createdAt, keys, writes, quoted: quoted.slice(0, MAX_QUOTED_KEYS), history };
}

/** What the lines show of a value, and masking takes out of it. */
function secretParts(value: string, lines: readonly string[], masked: (text: string) => string): string[] {
  const parts = quotedParts(value, lines);
  if (parts.length === 0) return [];
  const whole = masked(value);
  return parts.flatMap(({ part, line }) => (whole.includes(part) && masked(line).includes(part) ? [] : part));
}

/** Nothing for a manager that owns only metadata. */
function dataWrite({ manager, time, fieldsV1 }: JsonObject): ConfigObject['writes'] {
  const owned = (fields: unknown): string[] =>
    Object.keys(objectOf(fields)).flatMap((field) => (field.startsWith('f:') ? field.slice(2) : []));
  const fields = objectOf(fieldsV1);
  const keys = DATA_FIELDS.flatMap((field) => owned(fields[`f:${field}`]));
  const at = timeOf(time);
  if (at === undefined || keys.length === 0) return [];
  const metadata = objectOf(fields['f:metadata']);
  const marks = [...owned(metadata['f:labels']), ...owned(metadata['f:annotations'])];
  const ownsMetadata = marks.some((mark) => !mark.includes('last-applied')) || undefined;
  return [{ at, manager: stringOf(manager) ?? 'an unknown manager', keys, ownsMetadata }];
}
