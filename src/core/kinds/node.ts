import type { V1Node } from '@kubernetes/client-node';
import type { NodeFacts } from '../model/facts';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import { scalarsOf, stringOf, stringsOf } from '../util/json';
import type { KindDefinition } from './definition';
import { conditionMessage, conditionsOf, labelsOf, type Identity } from './shared/metadata';
import { given } from './text/values';

export const NODES: KindDefinition = {
  kind: 'Node',
  group: '',
  plural: 'nodes',
  shortName: 'no',
  namespaced: false,
  load: 'watched',
  summarize: summarizeNode,
  tables: [
    {
      columns: ['STATUS', 'VERSION', 'ROLES'],
      header: /NAME STATUS (?:ROLES|AGE)/,
      bareRow:
        /^(?<NAME>[\w.-]+)\s+(?<STATUS>(?:Not)?Ready(?:,SchedulingDisabled)?)\s+(?:\S+\s+)?(?<AGE>\d\w+)(?:\s+v1\.\d|$)/,
      fields: ({ STATUS = '', 'INTERNAL-IP': address }) => ({
        spec: { unschedulable: STATUS.includes('SchedulingDisabled') },
        status: {
          conditions: [{ type: 'Ready', status: STATUS.startsWith('Ready') ? 'True' : 'False' }],
          addresses: given(address) && [{ type: 'InternalIP', address }],
        },
      }),
    },
  ],
  description: {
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
};

function summarizeNode(raw: Wire<V1Node>, identity: Identity): NodeFacts {
  const spec = fieldsOf(raw.spec);
  const status = fieldsOf(raw.status);
  const conditions = conditionsOf(raw);
  const taints = itemsOf(spec.taints).map(({ key, value, effect }) => ({
    key: stringOf(key) ?? '',
    value: stringOf(value),
    effect: stringOf(effect) ?? '',
  }));
  return {
    type: 'node',
    ...identity,
    // Ready is the one condition that is good to have.
    statusMessages: Object.entries(conditions).flatMap(([type, condition]) =>
      condition?.message && condition.holds !== (type === 'Ready') ? conditionMessage(identity, condition) : [],
    ),
    labels: labelsOf(raw),
    addresses: stringsOf(itemsOf(status.addresses).map(({ address }) => address)),
    architecture: stringOf(fieldsOf(status.nodeInfo).architecture),
    podCidrs: stringsOf(spec.podCIDRs ?? [spec.podCIDR]),
    allocatable: scalarsOf(status.allocatable),
    taints,
    cordoned: spec.unschedulable === true,
    conditions,
  };
}
