// How full each volume is, and of what.
import type { VolumeStats } from '../../evidence/usage';
import { PERSISTENT_VOLUME_CLAIMS } from '../../kinds/persistent-volume-claim';
import type { PodFacts } from '../../model/facts';
import { fieldsOf } from '../../model/wire';
import { scalarOf } from '../../util/json';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { amountOf, podUsages } from './readings';

/** A disk may be rounded up from the claim's size, but not by this much. */
const LARGER_THAN_CLAIM = 1.5;

export interface VolumeUsage {
  pod: PodFacts;
  volume: string;
  claim?: string;
  /** The claim's capacity, or the emptyDir's `sizeLimit`, as written. */
  size?: string;
  resource: 'storage' | 'inodes';
  used: number;
  limit: number;
  /** The figures are not the claim's own, but those of a filesystem that it shares. */
  sharedWith?: 'node' | 'others';
}

/** Of claims, and of emptyDirs that have a `sizeLimit`. Other volumes have no limit of their own. */
export const volumeUsages = onceForEachWorld((world): readonly VolumeUsage[] =>
  [...podUsages(world)].flatMap(([pod, { volumes = [] }]) =>
    volumes.flatMap((stats) => (stats.claim ? ofClaim(world, pod, stats, stats.claim) : ofEmptyDir(pod, stats))),
  ),
);

function ofEmptyDir(pod: PodFacts, { name, usedBytes, capacityBytes }: VolumeStats): VolumeUsage[] {
  const { sizeLimit: size, isInMemory } = pod.emptyDirs?.find((each) => each.name === name) ?? {};
  const limit = amountOf(size);
  if (!limit || usedBytes === undefined) return [];
  // A tmpfs is also no larger than the pod's memory limit.
  if (isInMemory && capacityBytes && capacityBytes < limit)
    return [{ pod, volume: name, resource: 'storage', used: usedBytes, limit: capacityBytes }];
  return [{ pod, volume: name, size, resource: 'storage', used: usedBytes, limit }];
}

function ofClaim(world: World, pod: PodFacts, stats: VolumeStats, claim: string): VolumeUsage[] {
  const { name: volume, usedBytes, availableBytes, capacityBytes = 0, inodes, inodesFree, isOnNodeDisk } = stats;
  const ref = { kind: PERSISTENT_VOLUME_CLAIMS.kind, namespace: pod.ref.namespace, name: claim };
  const { capacity } = fieldsOf(world.summary(PERSISTENT_VOLUME_CLAIMS, ref)?.fields.status);
  const size = scalarOf(fieldsOf(capacity).storage);
  const isLarger = capacityBytes > (amountOf(size) ?? Infinity) * LARGER_THAN_CLAIM;
  const sharedWith = isOnNodeDisk ? 'node' : isLarger ? 'others' : undefined;
  const identity = { pod, volume, claim, size, sharedWith } as const;
  const usages: VolumeUsage[] = [];
  // Drivers differ in what they count as used, but what is available is what a program can still write.
  if (capacityBytes > 0 && availableBytes !== undefined && (availableBytes > 0 || !!usedBytes))
    usages.push({
      ...identity,
      resource: 'storage',
      used: Math.max(0, capacityBytes - availableBytes),
      limit: capacityBytes,
    });
  // A filesystem that makes inodes as it needs them reports none.
  if (inodes && inodesFree !== undefined)
    usages.push({ ...identity, resource: 'inodes', used: Math.max(0, inodes - inodesFree), limit: inodes });
  return usages;
}
