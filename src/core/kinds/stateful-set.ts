import type { WorkloadFacts } from '../model/facts';
import type { KindDefinition, RolloutState } from './definition';
import { replicaCounts, summarizeWorkload, type Workload } from './shared/workload';
import { fraction, replicated } from './text/workload';

export const STATEFUL_SETS: KindDefinition = {
  kind: 'StatefulSet',
  group: 'apps',
  plural: 'statefulsets',
  shortName: 'sts',
  namespaced: true,
  load: 'watched',
  summarize: (raw: Workload, identity) => summarizeWorkload(raw, identity, 'StatefulSet', replicaCounts),
  rolloutState: statefulSetState,
  tables: [
    {
      // Many kinds have these columns, so the command or the row has to say that it is one.
      columns: [],
      fits: ({ READY = '' }) => READY.includes('/'),
      fields({ READY }) {
        const [ready, replicas] = fraction(READY);
        return {
          metadata: { generation: 1 },
          spec: { replicas },
          status: {
            observedGeneration: 1,
            readyReplicas: ready,
            availableReplicas: ready,
            updatedReplicas: replicas,
            replicas,
          },
        };
      },
    },
  ],
  description: {
    tells: /^(?:Update Strategy|Volume Claims)$/,
    fields(description) {
      // Older versions print the partition's address in memory.
      const partition = /^\d{1,6}$/.exec(description.value('Partition') ?? '')?.[0];
      const rollingUpdate = partition && { partition: Number(partition) };
      return replicated(description, { updateStrategy: { type: description.value('Update Strategy'), rollingUpdate } });
    },
  },
};

function statefulSetState(statefulSet: WorkloadFacts): RolloutState {
  const { desired, updated, ready, partition, observedGeneration } = statefulSet;
  if (statefulSet.strategy === 'OnDelete') return { type: 'manual' };
  if (observedGeneration === 0 || statefulSet.generation > observedGeneration) return { type: 'unobserved' };
  if (ready < desired) return { type: 'starting', ready, of: desired };
  if (partition !== undefined) {
    return updated < desired - partition
      ? { type: 'updating', updated, of: desired - partition }
      : { type: 'complete' };
  }
  if (statefulSet.revision !== statefulSet.settledRevision) return { type: 'updating', updated, of: desired };
  return { type: 'complete' };
}
