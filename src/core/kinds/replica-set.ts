import type { KindDefinition } from './definition';
import { summarizeRevision } from './shared/workload';
import { replicated } from './text/workload';

export const REPLICA_SETS: KindDefinition = {
  kind: 'ReplicaSet',
  group: 'apps',
  plural: 'replicasets',
  shortName: 'rs',
  namespaced: true,
  load: 'watched',
  summarize: summarizeRevision,
  tables: [
    {
      columns: ['DESIRED', 'CURRENT', 'READY'],
      header: /NAME DESIRED CURRENT READY(?: AGE|$)/,
      fits: ({ READY = '' }) => /^\d+$/.test(READY),
      fields: ({ DESIRED, CURRENT, READY }) => ({
        spec: { replicas: Number(DESIRED) },
        status: { replicas: Number(CURRENT), readyReplicas: Number(READY) },
      }),
    },
  ],
  description: {
    // DaemonSets and StatefulSets print this key too.
    priority: -1,
    tells: /^Pods Status$/,
    fields: replicated,
  },
};
