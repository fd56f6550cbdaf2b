// Who has the place that a pod needs, and how to have it given up.
import type { PodFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { fullName, sameRef } from '../../model/ref';
import type { World } from '../../world/world';
import { fieldEvidence } from '../evidence';

export interface Holders {
  /** Of an earlier revision of the pod's workload. */
  old: readonly PodFacts[];
  /** Of its own revision. */
  peers: readonly PodFacts[];
  others: readonly PodFacts[];
}

export function holdsPlace({ node, phase }: PodFacts): boolean {
  return (!!node || phase === 'Running') && phase !== 'Succeeded' && phase !== 'Failed';
}

/** By default, among the pods of its own workload. */
export function holdersAmong(world: World, pod: PodFacts | undefined, candidates?: readonly PodFacts[]): Holders {
  if (!pod) return { old: [], peers: [], others: [] };
  const rollout = world.rolloutOf(pod.ref);
  const placed = (candidates ?? world.podsOf(rollout)).filter(
    (each) => holdsPlace(each) && !sameRef(each.ref, pod.ref),
  );
  const isOwn = ({ ref }: PodFacts): boolean => sameRef(world.rolloutOf(ref), rollout);
  const own = placed.filter(isOwn);
  return {
    old: own.filter(({ revisionHash }) => revisionHash !== pod.revisionHash),
    peers: own.filter(({ revisionHash }) => revisionHash === pod.revisionHash),
    others: placed.filter((each) => !isOwn(each)),
  };
}

/** `the old revision`, `another replica`, `DaemonSet edge/proxy`. */
export function holderWords(world: World, { old, peers, others: [other] }: Holders): string | undefined {
  if (old.length > 0) return 'the old revision';
  return peers.length > 0 ? 'another replica' : other && fullName(world.rolloutOf(other.ref));
}

export function holderEvidence({ old, peers, others }: Holders, place: string): Evidence[] {
  const holder = old[0] ?? peers[0] ?? others[0];
  if (!holder) return [];
  const holds = `holds ${place}${holder.node ? ` on ${holder.node}` : ''}`;
  const text =
    old.length > 0
      ? `Pod ${holder.ref.name} of the old revision ${holds}, and is kept until a new pod is ready`
      : `${fullName(holder.ref)} ${holds}`;
  return [fieldEvidence(holder, ['spec', 'nodeName'], text)];
}
