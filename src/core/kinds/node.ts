import type { NodeFacts } from '../model/facts';
import { objectOf, objectsOf, scalarsOf, stringOf, stringsOf, type JsonObject } from '../util/json';
import { conditionMessage, conditionsOf, labelsOf, type Identity } from './metadata';

export function summarizeNode(raw: JsonObject, identity: Identity): NodeFacts {
  const spec = objectOf(raw.spec);
  const status = objectOf(raw.status);
  const conditions = conditionsOf(raw);
  const taints = objectsOf(spec.taints).map(({ key, value, effect }) => ({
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
    addresses: stringsOf(objectsOf(status.addresses).map(({ address }) => address)),
    architecture: stringOf(objectOf(status.nodeInfo).architecture),
    podCidrs: stringsOf(spec.podCIDRs ?? [spec.podCIDR]),
    allocatable: scalarsOf(status.allocatable),
    taints,
    cordoned: spec.unschedulable === true,
    conditions,
  };
}
