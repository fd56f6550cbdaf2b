// Which container an action is aimed at.
import type { ContainerFacts, PodFacts } from '../../core/model/facts';
import { InputError } from '../../core/model/input-error';
import { fullName, type ObjectRef } from '../../core/model/ref';
import { podsBehind } from '../../core/world/address';
import type { World } from '../../core/world/world';
import type { ContainerChoice } from '../../protocol/pods';
import { membersOf } from '../logs/choice';
import type { Assessment } from '../views/assessment';

/** A shell in a container that lasts no longer would end with it. */
const BRIEF_RUN_MS = 60_000;

/** Those of one pod that are equally worth it: the failing ones, where there are any. */
export function containerChoices(assessment: Assessment, target: ObjectRef, container?: string): ContainerChoice[] {
  const objects = target.kind === 'Service' ? podsBehind(assessment.world, target).map(({ ref }) => ref) : [target];
  const members = objects
    .flatMap((object) => membersOf(assessment, { object, container }))
    .filter((member) => member.pod.containers.includes(member.container) && member.pod.deletedAt === undefined)
    .sort((a, b) => Number(!hasRun(a.container)) - Number(!hasRun(b.container)) || a.rank - b.rank);
  const [first] = members;
  if (!first) throw new InputError(`${fullName(target)} has no ${container ? `container ${container}` : 'pod'}.`);
  return members
    .filter(
      ({ pod, rank, container: each }) =>
        pod === first.pod && rank === first.rank && hasRun(each) === hasRun(first.container),
    )
    .map(({ pod, container: each }) => ({
      pod: pod.ref,
      container: each.name,
      description: assessment.ofContainer(pod, each).words,
    }));
}

export function containerOf(world: World, ref: ObjectRef, name: string): { pod: PodFacts; container: ContainerFacts } {
  const pod = world.pod(ref);
  const container = pod?.containers.find((each) => each.name === name);
  if (!pod || !container) throw new InputError(`${fullName(ref)} is gone, or has no container ${name}.`);
  return { pod, container };
}

export function hasRun({ state, lastTermination }: ContainerFacts): boolean {
  return state?.type === 'running' || state?.type === 'terminated' || !!lastTermination;
}

/** It is down, or is in the first moments of a run like its last, which was brief. */
export function diesAtOnce(world: World, { state, lastTermination, restarts }: ContainerFacts): boolean {
  if (state?.type !== 'running') return true;
  const lastedMs = (lastTermination?.finishedAt ?? Infinity) - (lastTermination?.startedAt ?? 0);
  const ageMs = (world.secondsSince(state.startedAt) ?? 0) * 1000;
  return restarts > 0 && lastedMs < BRIEF_RUN_MS && ageMs < lastedMs + 10_000;
}
