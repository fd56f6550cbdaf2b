// What can have changed a pod as it was admitted.
import type { V1MutatingWebhook } from '@kubernetes/client-node';
import { fieldEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { LIMIT_RANGES } from '../../kinds/core-group';
import { MUTATING_WEBHOOK_CONFIGURATIONS } from '../../kinds/mutating-webhook-configuration';
import type { RequestEvidence } from '../../model/detection';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { matchesSelector } from '../../model/label-selector';
import { fieldsOf, itemsOf, type Wire } from '../../model/wire';
import { scalarOf, stringOf, stringsOf } from '../../util/json';
import { parseMilli } from '../../util/quantity';
import type { World } from '../../world/world';

export interface Mutator {
  name: string;
  evidence: Evidence;
}

/** The webhooks that are called for such a pod, and were there when it was made. Undefined if they are not known. */
export function webhooksFor(world: World, request: RequestEvidence, pod: PodFacts): Mutator[] | undefined {
  const isKnown = lookUp(world, request, pod.ref, MUTATING_WEBHOOK_CONFIGURATIONS.kind);
  const webhooks = world
    .summariesAnywhere(MUTATING_WEBHOOK_CONFIGURATIONS)
    .filter(({ createdAt = 0 }) => createdAt <= (pod.createdAt ?? Infinity))
    .flatMap((configuration) =>
      itemsOf(configuration.fields.webhooks).flatMap((webhook, index) => {
        if (!isCalledFor(world, webhook, pod)) return [];
        const name = stringOf(webhook.name) ?? configuration.ref.name;
        const text = `Webhook ${name} of MutatingWebhookConfiguration ${configuration.ref.name} is called for this pod`;
        return { name, evidence: fieldEvidence(configuration, ['webhooks', index], text) };
      }),
    );
  return isKnown || webhooks.length > 0 ? webhooks : undefined;
}

/** Its `matchConditions` are CEL, and are taken to hold. */
function isCalledFor(world: World, webhook: Wire<V1MutatingWebhook>, pod: PodFacts): boolean {
  const has = (values: unknown, ...wanted: string[]): boolean =>
    stringsOf(values).some((value) => value === '*' || wanted.includes(value));
  const namespace = world.object({ kind: 'Namespace', name: pod.ref.namespace ?? '' });
  const labels = namespace?.type === 'namespace' ? namespace.labels : undefined;
  return (
    itemsOf(webhook.rules).some(
      ({ apiGroups, operations, resources, scope }) =>
        has(apiGroups, '') && has(operations, 'CREATE') && has(resources, 'pods', '*/*') && scope !== 'Cluster',
    ) &&
    (!labels || matchesSelector(webhook.namespaceSelector, labels)) &&
    (!pod.labels || matchesSelector(webhook.objectSelector, pod.labels))
  );
}

/** The LimitRanger plugin notes `cpu, memory limit for container app; …` on the pod. */
export function hasDefaultedMemoryLimit({ limitRanger = '' }: PodFacts, { name }: ContainerFacts): boolean {
  return limitRanger
    .split(';')
    .some((part) => /\bmemory\b.* limit for (?:init )?container (\S+)$/.exec(part)?.[1] === name);
}

/** The LimitRanges whose default is this memory limit, and the lowest maximum of any, in thousandths. */
export function limitRangesFor(
  world: World,
  request: RequestEvidence,
  { ref }: PodFacts,
  limit: string,
): { ranges: Mutator[]; max: number } {
  lookUp(world, request, ref, LIMIT_RANGES.kind, ref.namespace);
  const items = world
    .summaries(LIMIT_RANGES, ref.namespace)
    .flatMap((range) => itemsOf(fieldsOf(range.fields.spec).limits).map((item, index) => ({ range, item, index })));
  const memoryIn = (amounts: unknown): number | undefined =>
    parseMilli(scalarOf(fieldsOf(amounts as { memory?: string }).memory));
  const ranges = items
    .filter(({ item }) => item.type === 'Container' && memoryIn(item.default) === parseMilli(limit))
    .map(({ range, index }) => {
      const { name } = range.ref;
      const text = `LimitRange ${name} gives containers a default memory limit of ${limit}`;
      return { name, evidence: fieldEvidence(range, ['spec', 'limits', index, 'default'], text) };
    });
  return { ranges, max: Math.min(...items.map(({ item }) => memoryIn(item.max) ?? Infinity)) };
}
