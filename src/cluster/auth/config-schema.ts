import * as v from 'valibot';

// Each message is ours, since valibot's own quote the value.
const string = v.string('text');
const text = v.nullish(string);
const list = <T extends v.GenericSchema>(item: T): v.NullishSchema<v.ArraySchema<T, 'a list'>, undefined> =>
  v.nullish(v.array(item, 'a list'));
/** valibot would take a list for an object. */
const isNoList = v.custom<unknown>((value) => !Array.isArray(value), 'a mapping');
const mapping = <T extends v.ObjectEntries>(
  entries: T,
): v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<T, undefined>>> =>
  v.pipe(isNoList, v.object(entries, 'a mapping'));

/** kubectl reads YAML 1.1, which has more words for these. */
const flag = v.nullish(
  v.union(
    [
      v.boolean(),
      v.pipe(
        v.string(),
        v.regex(/^(?:y|yes|on|n|no|off)$/i, 'true or false'),
        v.transform((word) => /^(?:y|on)/i.test(word)),
      ),
    ],
    'true or false',
  ),
);

const data = v.nullish(
  v.pipe(
    string,
    v.regex(/^[A-Za-z\d+/=\s]*$/, 'base64'),
    v.transform((encoded) => Buffer.from(encoded, 'base64').toString()),
  ),
);

const cluster = mapping({
  server: text,
  'tls-server-name': text,
  'insecure-skip-tls-verify': flag,
  'certificate-authority': text,
  'certificate-authority-data': data,
  'proxy-url': text,
  'disable-compression': flag,
  extensions: list(mapping({ name: text, extension: v.optional(v.unknown()) })),
});

const user = mapping({
  'client-certificate': text,
  'client-certificate-data': data,
  'client-key': text,
  'client-key-data': data,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': list(string),
  'as-user-extra': v.nullish(v.record(string, list(string), 'a mapping')),
  'auth-provider': v.nullish(mapping({ name: text, config: v.nullish(v.record(string, text, 'a mapping')) })),
  exec: v.nullish(
    mapping({
      apiVersion: text,
      command: text,
      args: list(string),
      env: list(mapping({ name: text, value: text })),
      installHint: text,
      provideClusterInfo: flag,
      interactiveMode: text,
    }),
  ),
});

const context = mapping({ cluster: text, user: text, namespace: text });

export const configSchema = v.nullish(
  mapping({
    kind: v.nullish(v.picklist(['Config', ''], 'Config')),
    'current-context': text,
    clusters: list(mapping({ name: text, cluster: v.nullish(cluster) })),
    users: list(mapping({ name: text, user: v.nullish(user) })),
    contexts: list(mapping({ name: text, context: v.nullish(context) })),
  }),
);

export type ClusterFields = v.InferOutput<typeof cluster>;
export type UserFields = v.InferOutput<typeof user>;
export type ContextFields = v.InferOutput<typeof context>;
