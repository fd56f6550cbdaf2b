import type { V1ConfigMap, V1LimitRange } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

/** Secrets are never listed as objects: only a text can show one. */
export const SECRETS: KindDefinition = {
  kind: 'Secret',
  group: '',
  plural: 'secrets',
  namespaced: true,
  load: 'text',
  summarize: keepWhole,
  tables: [{ columns: ['TYPE', 'DATA'], fields: ({ TYPE }) => ({ type: TYPE }) }],
};

export type ConfigMapFacts = OtherFacts<V1ConfigMap>;

export const CONFIG_MAPS: KindDefinition<ConfigMapFacts> = {
  kind: 'ConfigMap',
  group: '',
  plural: 'configmaps',
  shortName: 'cm',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
  tables: [{ columns: ['DATA'], fields: () => ({}) }],
};

export const SERVICE_ACCOUNTS: KindDefinition = {
  kind: 'ServiceAccount',
  group: '',
  plural: 'serviceaccounts',
  shortName: 'sa',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
  tables: [
    { columns: ['SECRETS'], fields: () => ({}) },
    // Since 1.35 its table has only names and ages, so the command or the row has to say that it is one.
    { columns: [], fields: () => ({}) },
  ],
  description: {
    tells: /^Mountable secrets$/,
    fields: (description) => ({ imagePullSecrets: description.list('Image pull secrets').map((name) => ({ name })) }),
  },
};

export const LIMIT_RANGES: KindDefinition<OtherFacts<V1LimitRange>> = {
  kind: 'LimitRange',
  group: '',
  plural: 'limitranges',
  shortName: 'limits',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};
