import type { V1DaemonSetStatus } from '@kubernetes/client-node';
import type { WorkloadFacts } from '../model/facts';
import type { Wire } from '../model/wire';
import { numberOf } from '../util/json';
import type { KindDefinition, RolloutState } from './definition';
import { summarizeWorkload, type Counts, type Spec, type Workload } from './shared/workload';
import { numberAt, templateOf } from './text/workload';

export const DAEMON_SETS: KindDefinition = {
  kind: 'DaemonSet',
  group: 'apps',
  plural: 'daemonsets',
  shortName: 'ds',
  namespaced: true,
  load: 'watched',
  summarize: (raw: Workload, identity) => summarizeWorkload(raw, identity, 'DaemonSet', nodeCounts),
  rolloutState: daemonSetState,
  spacedTitles: ['NODE SELECTOR'],
  tables: [
    {
      columns: ['DESIRED', 'NODE SELECTOR'],
      fields: (cells) => ({
        status: {
          desiredNumberScheduled: Number(cells.DESIRED),
          currentNumberScheduled: Number(cells.CURRENT),
          numberReady: Number(cells.READY),
          updatedNumberScheduled: Number(cells['UP-TO-DATE']),
          numberAvailable: Number(cells.AVAILABLE),
        },
      }),
    },
  ],
  description: {
    tells: /^Desired Number of Nodes Scheduled$/,
    fields: (description) => ({
      spec: { template: templateOf(description) },
      status: {
        desiredNumberScheduled: numberAt(description, 'Desired Number of Nodes Scheduled'),
        currentNumberScheduled: numberAt(description, 'Current Number of Nodes Scheduled'),
        updatedNumberScheduled: numberAt(description, 'Number of Nodes Scheduled with Up-to-date Pods'),
        numberReady: numberAt(description, 'Number of Nodes Scheduled with Available Pods'),
        numberAvailable: numberAt(description, 'Number of Nodes Scheduled with Available Pods'),
      },
    }),
  },
};

function nodeCounts(_: Spec, status: Wire<V1DaemonSetStatus>): Counts {
  return {
    desired: numberOf(status.desiredNumberScheduled) ?? 0,
    existing: numberOf(status.currentNumberScheduled) ?? 0,
    updated: numberOf(status.updatedNumberScheduled) ?? 0,
    ready: numberOf(status.numberReady) ?? 0,
    available: numberOf(status.numberAvailable) ?? 0,
  };
}

function daemonSetState(daemonSet: WorkloadFacts): RolloutState {
  const { desired, updated, available } = daemonSet;
  if (daemonSet.strategy === 'OnDelete') return { type: 'manual' };
  if (daemonSet.generation > daemonSet.observedGeneration) return { type: 'unobserved' };
  if (updated < desired) return { type: 'updating', updated, of: desired };
  if (available < desired) return { type: 'starting', ready: available, of: desired };
  return { type: 'complete' };
}
