import { isCurrentPod } from '../../core/analysis/current';
import { failedRunOf } from '../../core/analysis/failed-runs';
import { currentPods } from '../../core/analysis/rollouts/revisions';
import type { ContainerFacts, PodFacts } from '../../core/model/facts';
import type { Finding } from '../../core/model/finding';
import { compareText } from '../../core/util/collections';
import { oneLine } from '../../core/util/format';
import type { World } from '../../core/world/world';
import type { LogTarget } from '../../protocol/logs';
import type { Assessment } from '../views/assessment';

export const MAX_STREAMS = 12;

/** A container whose log belongs in a document. */
export interface Member {
  /** Differs for a new pod of the same name. */
  key: string;
  pod: PodFacts;
  container: ContainerFacts;
  isFailing: boolean;
  /** Its last run failed, and that still matters. */
  hasCrashed: boolean;
  /** The root cause of its trouble, or else of its pod's. */
  cause?: Finding;
  /** Lower is more worth a stream. */
  rank: number;
}

/** The failing revision's failing containers first, and those of finished pods last. */
export function membersOf(assessment: Assessment, target: LogTarget): Member[] {
  const { world } = assessment;
  const workload = world.workload(target.object);
  const newest = new Set(workload ? currentPods(world, workload) : []);
  return podsOf(world, target)
    .flatMap((pod) => {
      const ofPod = assessment.of(pod.ref).root;
      const isCurrent = isCurrentPod(world, pod);
      return pod.containers
        .filter(({ name }) => name === (target.container ?? name))
        .map((container): Member => {
          const own = assessment.ofContainer(pod, container).root;
          const hasCrashed = (isCurrent || !workload) && !!failedRunOf(world, pod, container);
          const isDone = container.role === 'init' && container.ready === true;
          const isFailing = hasCrashed || !!own || (!!ofPod && !container.ready);
          const need = hasCrashed || own ? 0 : isFailing ? 2 : !isCurrent || isDone ? 6 : 4;
          const key = `${pod.ref.name}/${container.name}/${pod.uid}`;
          const rank = need + Number(!newest.has(pod));
          return { key, pod, container, isFailing, hasCrashed, cause: own ?? ofPod, rank };
        });
    })
    .sort(
      (a, b) =>
        a.rank - b.rank ||
        (b.pod.createdAt ?? 0) - (a.pod.createdAt ?? 0) ||
        compareText(a.pod.ref.name, b.pod.ref.name),
    );
}

/** Among equals, those that have a stream keep it. */
export function chosenOf(members: readonly Member[], hasStream: (member: Member) => boolean): Member[] {
  return members
    .toSorted((a, b) => a.rank - b.rank || Number(hasStream(b)) - Number(hasStream(a)))
    .slice(0, MAX_STREAMS);
}

function podsOf(world: World, { object }: LogTarget): readonly PodFacts[] {
  if (object.kind === 'Pod') return [world.pod(object) ?? []].flat();
  if (object.kind === 'CronJob') return world.jobsOf(object).flatMap((job) => world.podsOf(job.ref));
  return world.podsOf(object);
}

/** As `kubectl logs --prefix` has it. A rollout's lines always have one, since pods may join. */
export function prefixOf({ object, container }: LogTarget, member: Member): string {
  const isAlone = container !== undefined || (object.kind === 'Pod' && member.pod.containers.length === 1);
  return isAlone ? '' : `[pod/${oneLine(member.pod.ref.name)}/${oneLine(member.container.name)}] `;
}
