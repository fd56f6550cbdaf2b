// What the tables and descriptions of workloads have in common.
import type { JsonObject } from '../../util/json';
import { describedSpec } from './describe-pod';
import { Description } from './description';
import { labelsIn } from './values';

export function fraction(text: string | undefined): [ready: number, of: number] {
  const [ready = 0, of = 0] = (text ?? '').split('/').map(Number);
  return [ready, of];
}

export function countOf(text: string | undefined, word: string): number | undefined {
  const count = new RegExp(String.raw`(\d+) ${word}`).exec(text ?? '')?.[1];
  return count === undefined ? undefined : Number(count);
}

export function numberAt(description: Description, key: string): number | undefined {
  const value = description.value(key, ['status']);
  return value === undefined ? undefined : Number(value);
}

export function templateOf(description: Description): JsonObject {
  const template = description.under('Pod Template', /^(?:Conditions|Events|Volume Claims|OldReplicaSets)$/);
  description.place(['spec', 'template'], description.entry('Pod Template'));
  const { spec } = describedSpec(template, ['spec', 'template', 'spec']);
  return { metadata: { labels: labelsIn(template.list('Labels')) }, spec };
}

/** `1 current / 2 desired`, and `Pods Status`, which counts running pods whether or not they are ready. */
export function replicated(description: Description, spec: JsonObject = {}): JsonObject {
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
