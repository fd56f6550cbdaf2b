// Joins the figures to the pods as they are now.
import type { CfsCounters, ContainerUsage, PodUsage } from '../../evidence/usage';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import { sameRef } from '../../model/ref';
import { parseMilli } from '../../util/quantity';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { isCurrentPod } from '../current';

/** A watched cluster keeps an old answer while its source fails. */
const FRESH_SECONDS = 300;
/** Five seconds of work. */
const MIN_PERIODS = 50;

export interface Reading extends ContainerUsage {
  pod: PodFacts;
  container: ContainerFacts;
}

/** A kubelet's figures say more than the metrics API's, which are made from them. */
export const podUsages = onceForEachWorld((world): ReadonlyMap<PodFacts, PodUsage> => {
  const usages = new Map<PodFacts, PodUsage>();
  for (const answer of world.observations.answers) {
    if (answer.type !== 'pod-metrics' && answer.type !== 'kubelet-stats') continue;
    for (const usage of answer.pods) {
      const pod = world.pod({ kind: 'Pod', namespace: answer.workload.namespace, name: usage.name });
      if (!pod || !isCurrentPod(world, pod) || (usage.uid && pod.uid && usage.uid !== pod.uid)) continue;
      if (usage.containers.some(({ at }) => (world.secondsSince(at) ?? 0) > FRESH_SECONDS)) continue;
      if (answer.type === 'kubelet-stats' || !usages.has(pod)) usages.set(pod, usage);
    }
  }
  return usages;
});

/** Of the containers that run, and from their present run. */
export const readings = onceForEachWorld((world): readonly Reading[] =>
  [...podUsages(world)].flatMap(([pod, { containers }]) =>
    pod.containers.flatMap((container) => {
      const { name, state } = container;
      const usage = containers.find((each) => each.name === name);
      const isOfThisRun = state?.type === 'running' && (usage?.at ?? Infinity) >= (state.startedAt ?? 0);
      return usage && isOfThisRun ? { ...usage, pod, container } : [];
    }),
  ),
);

/** Of this container in every pod of its workload, of any revision. */
export function readingsAlike(world: World, pod: PodFacts, { name }: ContainerFacts): Reading[] {
  const workload = world.rolloutOfPod(pod);
  return readings(world).filter((each) => each.name === name && sameRef(world.rolloutOfPod(each.pod), workload));
}

/** In cores or bytes. Zero sets no limit. */
export function amountOf(quantity: string | undefined): number | undefined {
  return (parseMilli(quantity) ?? 0) / 1000 || undefined;
}

/** Undefined until enough periods have been counted for it to mean something. */
export function throttledShare({ periods = 0, throttledPeriods }: CfsCounters = {}): number | undefined {
  return periods >= MIN_PERIODS && throttledPeriods !== undefined ? Math.min(1, throttledPeriods / periods) : undefined;
}
