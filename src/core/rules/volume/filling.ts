// Volumes that the kubelet's figures show to be full, or nearly.
import { usageEvidence } from '../../analysis/evidence';
import { failedRunOf } from '../../analysis/failed-runs';
import { unreadyContainers } from '../../analysis/probes/unready';
import { volumeUsages, type VolumeUsage } from '../../analysis/usage/volumes';
import type { Detection } from '../../model/detection';
import type { ContainerFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { amountText, percent } from '../../util/amount';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';

const NEARLY_FULL = 0.9;
const FULL = 0.995;
/** Less than this is no room to write in, and more than that is no hurry. */
const SPARE_BYTES = { none: 16 * 2 ** 20, ample: 50 * 2 ** 30 };

/** Of each volume that a container may write to, the fuller of its bytes and its inodes. */
export const fillingVolumes = onceForEachWorld((world): readonly VolumeUsage[] => {
  const filling = volumeUsages(world)
    .filter((usage) => shareOf(usage) >= NEARLY_FULL && writersOf(usage).length > 0)
    .sort((a, b) => shareOf(b) - shareOf(a));
  return filling.filter(
    (usage) => usage === filling.find(({ pod, volume }) => pod === usage.pod && volume === usage.volume),
  );
});

export function describeFilling(world: World, usage: VolumeUsage): Detection {
  const { pod, volume, claim, size, resource, used, limit, sharedWith } = usage;
  const isFull = shareOf(usage) >= FULL && limit - used < SPARE_BYTES.none;
  // An emptyDir on disk takes writes past its limit, until the pod is evicted.
  const isEvictedFor = pod.emptyDirs?.some(({ name, isInMemory }) => name === volume && !isInMemory);
  const failing = isFull && !isEvictedFor ? writersOf(usage).find((each) => isFailing(world, usage, each)) : undefined;
  const path = writersOf(usage)[0]?.mounts.find((mount) => mount.volume === volume)?.path;
  const details = [claim ? `claim ${claim}` : 'emptyDir', size].filter(Boolean).join(', ');
  const state =
    resource === 'inodes' ? `has used ${percent(shareOf(usage))} of its inodes` : `is ${percent(shareOf(usage))} full`;
  const disk = sharedWith === 'node' ? `the disk of node ${pod.node}` : 'a larger filesystem';
  return {
    subject: pod.ref,
    container: failing?.name,
    variant: volume,
    severity: failing ? 'error' : resource === 'storage' && limit - used > SPARE_BYTES.ample ? 'info' : 'warning',
    tier: failing ? undefined : 'secondary',
    certainty: failing ? 'likely' : 'confirmed',
    brief: `${sharedWith ? 'the disk under ' : ''}volume ${volume} ${state}`,
    summary: `Volume ${volume} at ${path} (${details}) ${sharedWith ? `is on ${disk}, which ` : ''}${state}.`,
    evidence: [
      ...fillingEvidence(usage),
      ...(isEvictedFor ? [{ text: 'The kubelet evicts the pod once it holds more than its sizeLimit' }] : []),
    ],
    toSettle: failing && 'See whether the container comes up once there is room.',
    measured: resource === 'inodes' ? { usedInodes: used, inodes: limit } : { usedBytes: used, limitBytes: limit },
    fixes: [makeRoom(usage)],
  };
}

export function fillingEvidence({ pod, resource, used, limit, sharedWith }: VolumeUsage): Evidence[] {
  const figures = `${amountText(resource, used)} of ${amountText(resource, limit)}${resource === 'inodes' ? ' inodes' : ''}`;
  const whose = sharedWith === 'node' ? 'the node’s own disk' : 'a filesystem that is larger than the claim';
  return [
    usageEvidence(`In pod ${pod.ref.name}, ${figures} are used`),
    ...(sharedWith ? [{ text: `Those figures are of ${whose}, so other data may be what fills it` }] : []),
  ];
}

export function makeRoom({ pod, volume, claim, resource, sharedWith }: VolumeUsage): Fix {
  if (!claim) return { title: `Raise the sizeLimit of ${volume}, or write less to it` };
  if (sharedWith) {
    const disk = sharedWith === 'node' ? `the disk of node ${pod.node}` : `the filesystem that holds claim ${claim}`;
    return { title: `Make room on ${disk}`, detail: 'A larger claim would be on the same disk.' };
  }
  return {
    title:
      resource === 'inodes'
        ? `Delete files from claim ${claim}, or enlarge it`
        : `Enlarge claim ${claim}, or delete data from it`,
    detail: 'Raise the claim’s spec.resources.requests.storage, if its StorageClass allows expansion.',
  };
}

function shareOf({ used, limit }: VolumeUsage): number {
  return used / limit;
}

function writersOf({ pod, volume }: VolumeUsage): ContainerFacts[] {
  return pod.containers.filter(({ mounts }) => mounts.some((mount) => mount.volume === volume && !mount.readOnly));
}

/** A kill from outside has its own cause. */
function isFailing(world: World, { pod }: VolumeUsage, container: ContainerFacts): boolean {
  const run = failedRunOf(world, pod, container);
  if (run) return !run.mayPass && run.reason !== 'OOMKilled';
  return unreadyContainers(world).some((each) => each.container === container && each.pod === pod && each.hasSettled);
}
