// What `kubectl describe` shows of each kind, and how to tell the kind where no command names it.
import type { JsonObject } from '../../util/json';
import { describedPod, describedSpec } from './describe-pod';
import type { Description } from './description';
import { addressesOf, ipOrNothing, items, labelsOf, portOf } from './values';

export interface DescribedKind {
  kind: string;
  /** A key that no kind after it has. */
  tells: RegExp;
  fields(description: Description): JsonObject;
}

function countOf(text: string | undefined, word: string): number | undefined {
  const count = new RegExp(String.raw`(\d+) ${word}`).exec(text ?? '')?.[1];
  return count === undefined ? undefined : Number(count);
}

function numberAt(description: Description, key: string): number | undefined {
  const value = description.value(key, ['status']);
  return value === undefined ? undefined : Number(value);
}

function templateOf(description: Description): JsonObject {
  const template = description.under('Pod Template', /^(?:Conditions|Events|Volume Claims|OldReplicaSets)$/);
  description.place(['spec', 'template'], description.entry('Pod Template'));
  const { spec } = describedSpec(template, ['spec', 'template', 'spec']);
  return { metadata: { labels: labelsOf(template.list('Labels')) }, spec };
}

/** `1 current / 2 desired`, and `Pods Status`, which counts running pods whether or not they are ready. */
function replicated(description: Description, spec: JsonObject = {}): JsonObject {
  const replicas = description.value('Replicas', ['status']);
  return {
    spec: { ...spec, replicas: countOf(replicas, 'desired'), template: templateOf(description) },
    status: {
      replicas: countOf(replicas, '(?:current|total)'),
      updatedReplicas: countOf(replicas, 'updated'),
      availableReplicas: countOf(replicas, 'available'),
      readyReplicas: countOf(replicas, 'available'),
      conditions: description.conditions(),
    },
  };
}

export const DESCRIBED_KINDS: readonly DescribedKind[] = [
  {
    kind: 'Deployment',
    tells: /^(?:StrategyType|NewReplicaSet|OldReplicaSets)$/,
    fields: (description) => replicated(description, { strategy: { type: description.value('StrategyType') } }),
  },
  {
    kind: 'DaemonSet',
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
  {
    kind: 'StatefulSet',
    tells: /^(?:Update Strategy|Volume Claims)$/,
    fields(description) {
      // Older versions print the partition's address in memory.
      const partition = /^\d{1,6}$/.exec(description.value('Partition') ?? '')?.[0];
      const rollingUpdate = partition && { partition: Number(partition) };
      return replicated(description, { updateStrategy: { type: description.value('Update Strategy'), rollingUpdate } });
    },
  },
  {
    kind: 'CronJob',
    tells: /^Concurrency Policy$/,
    fields: (description) => ({ spec: { schedule: description.value('Schedule') } }),
  },
  {
    kind: 'Job',
    tells: /^Pods Statuses$/,
    fields(description) {
      const pods = description.value('Pods Statuses', ['status']);
      const conditions = description.entry('Completed At') && [{ type: 'Complete', status: 'True' }];
      return {
        spec: { completions: numberAt(description, 'Completions'), template: templateOf(description) },
        status: { active: countOf(pods, '(?:Active|Running)'), succeeded: countOf(pods, 'Succeeded'), conditions },
      };
    },
  },
  { kind: 'ReplicaSet', tells: /^Pods Status$/, fields: replicated },
  {
    kind: 'Node',
    tells: /^(?:Roles|Taints|Unschedulable|Allocatable|System Info|PodCIDR|Kubelet(?:Not)?Ready)$/,
    fields: (description) => ({
      spec: {
        podCIDR: description.value('PodCIDR', ['spec', 'podCIDR']),
        unschedulable:
          description.entry('Unschedulable') &&
          description.value('Unschedulable', ['spec', 'unschedulable']) === 'true',
        taints:
          description.entry('Taints') &&
          description.list('Taints', ['spec', 'taints']).map((taint) => {
            const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?:?(.*)/.exec(taint) ?? [];
            return { key, value, effect };
          }),
      },
      status: {
        allocatable: description.quantities('Allocatable', ['status', 'allocatable']),
        addresses: description.entry('InternalIP') && [
          { type: 'InternalIP', address: description.value('InternalIP') },
        ],
        conditions: description.conditions(),
      },
    }),
  },
  {
    kind: 'Service',
    tells: /^(?:TargetPort|Session Affinity)$/,
    fields: (description) => ({
      spec: {
        clusterIP: ipOrNothing(description.value('IP')),
        externalName: description.value('External Name'),
        selector: description.entry('Selector') && labelsOf(items(description.value('Selector', ['spec', 'selector']))),
        ports: description
          .parts(({ key }) => key === 'Port')
          .map((part, index) => {
            const [, name, port, protocol] =
              /^(?:(\S+)\s+)?(\d+)\/(\w+)/.exec(part.value('Port', ['spec', 'ports', index]) ?? '') ?? [];
            const [target] = part.value('TargetPort', ['spec', 'ports', index, 'targetPort'])?.split('/') ?? [];
            const endpoints = part.entry('Endpoints');
            return {
              hasEndpoints: endpoints && /[\d\]]:\d{1,5}(?:[, ]|$)/.test(endpoints.value),
              name: name === '<unset>' ? undefined : name,
              port: Number(port),
              protocol,
              targetPort: target && portOf(target),
            };
          }),
      },
    }),
  },
  {
    kind: 'Endpoints',
    tells: /^Subsets$/,
    fields: (description) => ({
      subsets: description
        .parts(({ key }) => key === 'Addresses')
        .map((part) => ({
          addresses: addressesOf(part.value('Addresses')),
          notReadyAddresses: addressesOf(part.value('NotReadyAddresses')),
        })),
    }),
  },
  {
    kind: 'APIService',
    tells: /^Group Priority Minimum$/,
    fields(description) {
      const service = description.under('Service', /^(?:Version|Status)$/);
      const status = description.under('Conditions', /^Events$/);
      const message = status.value('Message', ['status', 'conditions', 0]);
      return {
        spec: { service: { name: service.value('Name'), namespace: service.value('Namespace') } },
        status: {
          conditions: [
            { type: status.value('Type'), status: status.value('Status'), reason: status.value('Reason'), message },
          ],
        },
      };
    },
  },
  {
    kind: 'ServiceAccount',
    tells: /^Mountable secrets$/,
    fields: (description) => ({ imagePullSecrets: description.list('Image pull secrets').map((name) => ({ name })) }),
  },
  {
    kind: 'ResourceQuota',
    tells: /^Scopes$/,
    fields(description) {
      const rows = description.entries.flatMap((entry) => {
        const [resource = '', used = '', hard] = entry.line.text.trim().split(/\s+/);
        return /^\d/.test(used) && hard ? { resource, used, hard, entry } : [];
      });
      description.place(['status'], rows[0]?.entry);
      const column = (name: 'used' | 'hard'): JsonObject =>
        Object.fromEntries(rows.map((row) => [row.resource, row[name]]));
      return { status: { used: column('used'), hard: column('hard') } };
    },
  },
  {
    kind: 'Pod',
    tells: /^(?:Node|Start Time|Container ID|Restart Count|Last State|State|QoS Class|Node-Selectors|Tolerations)$/,
    fields: describedPod,
  },
];
