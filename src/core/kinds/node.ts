import type { V1Node } from '@kubernetes/client-node';
import type { NodeFacts } from '../model/facts';
import { scalarsOf, stringOf, stringsOf } from '../util/json';
import { conditionMessage, conditionsOf, labelsOf, type Identity } from './metadata';
import { fieldsOf, itemsOf, type Wire } from './wire';

export function summarizeNode(raw: Wire<V1Node>, identity: Identity): NodeFacts {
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
