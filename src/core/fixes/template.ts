// What changed in a pod's template, and fixes that edit it.
import type { V1PodSpec } from '@kubernetes/client-node';
import { changeEvidence } from '../analysis/evidence';
import { stepThatBrought } from '../analysis/rollouts/revisions';
import { templateOf } from '../kinds/shared/template';
import type { Action } from '../model/action';
import type { NodeFacts, PodFacts, WorkloadFacts } from '../model/facts';
import type { Change, Evidence, Fix } from '../model/finding';
import { fieldsOf, type Wire } from '../model/wire';
import { listed } from '../util/format';
import type { World } from '../world/world';
import { patched, rollBack } from './common';

const MAX_CHANGES = 4;
const MAX_NAMES = 3;

/** The changes that brought the pod and have such a label, and the way back if there are any. */
export function changed(
  world: World,
  pod: PodFacts | undefined,
  label: RegExp,
): { evidence: Evidence[]; fixes: Fix[] } {
  const hasLabel = (change: Change): boolean => label.test(change.label);
  const step = stepThatBrought(world, pod, hasLabel);
  const changes = step?.changes.filter(hasLabel) ?? [];
  if (!step || changes.length === 0) return { evidence: [], fixes: [] };
  return {
    evidence: changes.slice(0, MAX_CHANGES).map((change) => changeEvidence(step, change)),
    fixes: rollBack(world, step),
  };
}

/** The pod's workload, if a new template would replace a pod that is stuck. */
export function editable(world: World, pod: PodFacts | undefined): WorkloadFacts | undefined {
  const workload = pod && world.workload(world.rolloutOf(pod.ref));
  const rolls = workload?.kind === 'Deployment' || (workload?.kind === 'DaemonSet' && workload.strategy !== 'OnDelete');
  return rolls && !workload.paused ? workload : undefined;
}

/** The spec of its pod template, unless a table or `describe` left parts of that out. */
export function wholeSpec(workload: WorkloadFacts | undefined): Wire<V1PodSpec> | undefined {
  return workload?.uid ? fieldsOf(templateOf(workload).spec) : undefined;
}

export function patchSpec(workload: WorkloadFacts | undefined, spec: object): Action[] | undefined {
  return workload && patched(workload.ref, { spec: { template: { spec } } });
}

/** `n1, n2, n3 and 4 more`. */
export function nodeNames(nodes: readonly NodeFacts[]): string {
  const names = nodes.slice(0, MAX_NAMES).map(({ ref }) => ref.name);
  return listed(nodes.length > MAX_NAMES ? [...names, `${nodes.length - MAX_NAMES} more`] : names);
}
