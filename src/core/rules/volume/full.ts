import { claimsOf } from '../../analysis/claims';
import { fieldEvidence } from '../../analysis/evidence';
import { soleCrasher } from '../../analysis/loose-outputs';
import type { VolumeUsage } from '../../analysis/usage/volumes';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { ContainerFacts } from '../../model/facts';
import { sameRef } from '../../model/ref';
import { fieldsOf } from '../../model/wire';
import { messagePattern } from '../../patterns/message-pattern';
import { scalarOf } from '../../util/json';
import type { World } from '../../world/world';
import {
  CONTAINER_EFFECTS,
  describeContainerError,
  errorWords,
  loggedErrors,
  type ContainerError,
} from '../container-errors';
import type { Rule } from '../rule';
import { describeFilling, fillingEvidence, fillingVolumes, makeRoom } from './filling';

const FULL = messagePattern([
  ['libc', /no space left on device/i, 'write /data/wal/0007: no space left on device'],
  ['libc', /disk quota exceeded/i, 'OSError: [Errno 122] Disk quota exceeded'],
  ['MySQL, SQLite', /disk is full/i, 'database or disk is full'],
  [
    'Elasticsearch',
    /flood.stage (?:disk )?watermark(?: \[[^\]]{1,20}\] exceeded|, index)/i,
    'flood stage disk watermark [95%] exceeded on',
  ],
  ['CloudNativePG', /low-disk space condition/i, 'Detected low-disk space condition, avoid starting the instance'],
  ['many', /(?:insufficient|not enough) (?:free )?disk space/i, 'Insufficient disk space detected in a pod'],
  ['RabbitMQ', /disk resource limit alarm set/i, 'disk resource limit alarm set on node rabbit@queue-0'],
  ['MinIO', /reached its minimum free d(?:rive|isk) threshold/i, 'reached its minimum free drive threshold'],
]);
/** The node's own disk, and the kernel's other tables that give the same error when they are full. */
const OF_OTHERS =
  /inotify|watch|cgroup|keyring|session key|sandbox|\bpull|unpack|extract|register layer|\/var\/lib\/(?:containerd|docker|kubelet|containers|etcd)|\/var\/log\/pods|\/run\/|MountVolume|semget|no longer/i;
const PATH = /(?<![\w.:/])\/[\w./-]+/g;
const WRITABLE = /^(?:persistentVolumeClaim|ephemeral|emptyDir|hostPath|nfs|csi)$/;

export const full: Rule = {
  cause: 'volume.full',
  about: {
    when: 'A program has no space left to write. Names the volume by the path in its error, with its claim and size. A warning if the program carries on. Also a claim, or an emptyDir with a `sizeLimit`, that has used 90% of its bytes or inodes by the [usage](changes.md#usage-against-limits) that was read: a warning, or `info` with 50Gi to spare. A claim that shares its disk is said to',
    notFor: 'The node’s own disk, a path on no volume, inotify’s limits',
  },
  explains: [...CONTAINER_EFFECTS, 'container.crash'],
  detect(world, request) {
    const errors = loggedErrors(world, FULL, OF_OTHERS);
    const isLogged = ({ pod, volume }: VolumeUsage): boolean =>
      errors.some(
        (error) =>
          mountOf(error)?.volume === volume &&
          sameRef(error.pod && world.rolloutOfPod(error.pod), world.rolloutOfPod(pod)),
      );
    return [
      ...errors.flatMap((error) => describe(world, request, error)),
      ...fillingVolumes(world).flatMap((usage) => (isLogged(usage) ? [] : describeFilling(world, usage))),
    ];
  },
};

function describe(world: World, request: RequestEvidence, error: ContainerError): Detection[] {
  const { pod, container, text } = error;
  const mount = mountOf(error);
  const isOnNoVolume = !mount && !!container?.image && !pod?.isPartial && (text.match(PATH) ?? []).length > 0;
  if (isOnNoVolume) return [];
  const used =
    pod && claimsOf(world, request, pod).find(({ reference }) => reference.via === `volume ${mount?.volume}`);
  const size = scalarOf(fieldsOf(fieldsOf(used?.claim?.fields.status).capacity).storage);
  const claim = used && `claim ${used.ref.name}${size ? `, ${size}` : ''}`;
  const which = mount ? `Volume ${mount.volume} at ${mount.path}${claim ? ` (${claim})` : ''}` : 'A volume';
  const isEmptyDir = !!mount && pod?.volumes[mount.volume] === 'emptyDir';
  const usage = fillingVolumes(world).find((each) => each.pod === pod && each.volume === mount?.volume);
  const detection = describeContainerError(world, asReasonForCrash(world, error), {
    brief: mount ? `volume ${mount.volume} is full` : 'a volume is full',
    summary: `${which} is full: ${errorWords(error)}`,
    facts: [
      ...(used?.claim && size ? [fieldEvidence(used.claim, ['status', 'capacity'], `Its capacity is ${size}`)] : []),
      ...(usage ? fillingEvidence(usage) : []),
    ],
    fix: usage
      ? makeRoom(usage)
      : isEmptyDir
        ? { title: `Raise the sizeLimit of ${mount.volume}, or write less to it` }
        : {
            title: `Enlarge ${used ? `claim ${used.ref.name}` : 'the volume'}, or delete data from it`,
            detail:
              'Raise the claim’s spec.resources.requests.storage, if its StorageClass allows expansion. If df shows room, it is out of inodes.',
          },
  });
  return [detection];
}

/** A database may refuse to start and say so calmly, in a line that a text shows beside its crashing pod. */
function asReasonForCrash(world: World, error: ContainerError): ContainerError {
  const crasher = error.subject ? undefined : soleCrasher(world);
  return crasher
    ? { ...error, subject: crasher.subject, name: crasher.container, isEndured: false, tier: undefined }
    : error;
}

/** The innermost mount that holds the error's path, or else the container's only claim or writable volume. */
function mountOf({ pod, container, text }: ContainerError): ContainerFacts['mounts'][number] | undefined {
  const writable = (container?.mounts ?? []).filter(
    ({ readOnly, volume }) => !readOnly && WRITABLE.test(pod?.volumes[volume] ?? 'csi'),
  );
  const paths = text.match(PATH) ?? [];
  const claims = writable.filter(({ volume }) => pod?.volumes[volume] === 'persistentVolumeClaim');
  if (paths.length === 0) return [claims, writable].find(({ length }) => length === 1)?.[0];
  return writable
    .filter(({ path }) => paths.some((each) => `${each}/`.startsWith(path.replace(/\/?$/, '/'))))
    .sort((a, b) => b.path.length - a.path.length)[0];
}
