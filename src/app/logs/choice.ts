import { isCurrentPod } from '../../core/analysis/current';
import { failedRunOf } from '../../core/analysis/failed-runs';
import { currentPods } from '../../core/analysis/rollouts/revisions';
import type { ContainerFacts, PodFacts } from '../../core/model/facts';
import type { Finding } from '../../core/model/finding';
import { compareText } from '../../core/util/collections';
import { podsOfTarget } from '../../core/world/target-pods';
import type { LogTarget } from '../../protocol/logs';
import type { Assessment } from '../views/assessment';

export const MAX_STREAMS = 12;

/** A container whose log belongs in a document. */
export interface Member {
  /** Differs for a new pod of the same name. */
  key: string;
  pod: PodFacts;
  container: ContainerFacts;
  /** The rollout waits for its pod. */
  isNewest: boolean;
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
  return podsOfTarget(world, target.object)
    .flatMap((pod) => {
      const ofPod = assessment.of(pod.ref).root;
      const isCurrent = isCurrentPod(world, pod);
      return [...pod.containers, ...(pod.ephemeralContainers ?? [])]
        .filter(({ name }) => name === (target.container ?? name))
        .map((container): Member => {
          const own = assessment.ofContainer(pod, container).root;
          const isEphemeral = !pod.containers.includes(container);
          const hasCrashed = !isEphemeral && (isCurrent || !workload) && !!failedRunOf(world, pod, container);
          const isDone = isEphemeral
            ? container.state?.type === 'terminated'
            : container.role === 'init' && container.ready === true;
          const isFailing = hasCrashed || !!own || (!!ofPod && !container.ready && !isEphemeral);
          const need = hasCrashed || own ? 0 : isFailing ? 2 : !isCurrent || isDone ? 6 : 4;
          const key = `${pod.ref.name}/${container.name}/${pod.uid}`;
          const isNewest = newest.has(pod);
          const rank = need + Number(!isNewest);
          return { key, pod, container, isNewest, isFailing, hasCrashed, cause: own ?? ofPod, rank };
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

/** A StatefulSet's or a DaemonSet's is that of its youngest pod. */
export function newestRevisionOf(members: readonly Member[]): string | undefined {
  const pods = members.filter(({ isNewest }) => isNewest).map(({ pod }) => pod);
  return pods.sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0))[0]?.revisionHash;
}
