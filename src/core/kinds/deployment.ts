import type { KindDefinition } from './definition';
import { deploymentState, replicaCounts, summarizeWorkload, type Workload } from './shared/workload';
import { fraction, replicated } from './text/workload';

export const DEPLOYMENTS: KindDefinition = {
  kind: 'Deployment',
  group: 'apps',
  plural: 'deployments',
  shortName: 'deploy',
  namespaced: true,
  load: 'watched',
  summarize: (raw: Workload, identity) => summarizeWorkload(raw, identity, 'Deployment', replicaCounts),
  rolloutState: deploymentState,
  tables: [
    {
      columns: ['UP-TO-DATE', 'AVAILABLE'],
      header: /NAME (?:READY|DESIRED CURRENT) UP-TO-DATE AVAILABLE/,
      fits: ({ READY, DESIRED }) => /^\d+\/\d+$/.test(READY ?? `0/${DESIRED}`),
      bareRow:
        /^(?:(?<NAMESPACE>[a-z\d-]+)\s+)?(?<NAME>(?:deployment\.apps\/)?[a-z\d.-]+)\s+(?<READY>\d+\/\d+)\s+(?<UPDATED>\d+)\s+(?<AVAILABLE>\d+)\s+(?<AGE>\d+[smhdy]\w*)(?:\s|$)/,
      fields(cells) {
        const [ready, desired] = cells.READY ? fraction(cells.READY) : [Number(cells.AVAILABLE), Number(cells.DESIRED)];
        const updatedReplicas = Number(cells['UP-TO-DATE'] ?? cells.UPDATED);
        const replicas = Number(cells.CURRENT ?? Math.max(ready, updatedReplicas));
        return {
          spec: { replicas: desired },
          status: { replicas, updatedReplicas, readyReplicas: ready, availableReplicas: Number(cells.AVAILABLE) },
        };
      },
    },
  ],
  description: {
    tells: /^(?:StrategyType|NewReplicaSet|OldReplicaSets)$/,
    fields: (description) => replicated(description, { strategy: { type: description.value('StrategyType') } }),
  },
};
