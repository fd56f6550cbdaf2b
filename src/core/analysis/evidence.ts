import type { Message, ObjectFacts } from '../model/facts';
import type { Change, Evidence } from '../model/finding';
import type { FieldPath } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { clippedInside, oneLine } from '../util/format';
import type { World } from '../world/world';
import { changedField } from './rollouts/change-origin';
import { changeText } from './rollouts/changes';
import type { RevisionStep } from './rollouts/revisions';

const MAX_QUOTE_LENGTH = 1500;

/** A wrapped error has its cause at the end. */
export function quote(text: string): string {
  return clippedInside(oneLine(text).trim(), MAX_QUOTE_LENGTH);
}

export function fieldEvidence(facts: ObjectFacts, path: FieldPath, text: string): Evidence {
  return { text: quote(text), origin: { type: 'field', object: facts.ref, path } };
}

/** A figure from a kubelet or the metrics API. */
export function usageEvidence(text: string): Evidence {
  return { text, origin: { type: 'usage' } };
}

export function messageEvidence({ text, origin }: Message): Evidence {
  return { text: quote(text), origin };
}

export function logEvidence(world: World, pod: ObjectRef, container: string, index: number): Evidence {
  return { text: quote(world.log(pod, container)?.[index] ?? ''), origin: world.logOrigin(pod, container, index) };
}

export function changeEvidence({ from, to }: RevisionStep, change: Change): Evidence {
  return fieldEvidence(
    ...changedField(from, to, change),
    `Revision ${from.number} → ${to.number}: ${changeText(change)}`,
  );
}

/** The changes of one area of a container, as evidence. */
export function changesIn(step: RevisionStep | undefined, area: Change['area'], container?: string): Evidence[] {
  if (!step) return [];
  return step.changes
    .filter((change) => change.area === area && (!container || change.container === container))
    .map((change) => changeEvidence(step, change));
}
