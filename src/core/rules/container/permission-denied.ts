import { fieldEvidence, quote } from '../../analysis/evidence';
import { withoutHeader } from '../../analysis/fatal-line';
import { patchContainer } from '../../fixes/container-patch';
import type { Action } from '../../model/action';
import type { Detection } from '../../model/detection';
import type { Evidence, Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import {
  CONTAINER_EFFECTS,
  containerErrors,
  describeContainerError,
  failingContainerWords,
  type ContainerError,
} from '../container-errors';

const DENIED = messagePattern([
  [
    'libc',
    /(?:[:\]"-] ?|\(|due to )(?:permission denied|operation not permitted|read-only file system)/i,
    'mkdir /data/cache: permission denied',
  ],
  ['Node.js', /\bEACCES\b/i, "code: 'EACCES',"],
  ['Node.js', /\bEPERM\b/i, "code: 'EPERM',"],
  ['Node.js', /\bEROFS\b/i, "code: 'EROFS',"],
  ['Java', /nio\.file\.AccessDeniedException/i, 'java.nio.file.AccessDeniedException: /data/nodes'],
  ['.NET', /Access to the path .{1,300} is denied/i, "Access to the path '/data' is denied."],
  ['PostgreSQL', /has (?:wrong ownership|invalid permissions)/i, 'FATAL:  data directory "/data" has wrong ownership'],
  ['MongoDB', /on a read-only directory/i, 'Attempted to create a lock file on a read-only directory: /data/db'],
  [
    'Grafana',
    /(?:'|directory|path \S{1,300}|\/\w{1,80}) is not write?able/i,
    "GF_PATHS_DATA='/var/lib/grafana' is not writable.",
  ],
]);
/** A server's refusal, or a failure of the node's own work. */
const OF_OTHERS =
  /denied (?:for|to) |publickey|code = PermissionDenied|\b403\b|MountVolume|mount(?:\.\w+:| failed)|sandbox|probe (?:failed|errored)|exec failed|is a directory|kube\/?config|config file "|pull(?:ing)? image|(?:write|dial) udp|sendto|sendmsg/i;
const PATH = /(?:^|[\s"'`(=])(\.?\/[\w.@+/-]{1,300})/g;
const SOURCE_FILE = /\.(?:go|rb|rs|py|js|java|c|cc)$/;
const BINDING = /\b(?:bind|listen|make_sock)\b/i;
const PRIVILEGED_PORTS = 1024;

export const permissionDenied: Rule = {
  cause: 'container.permission-denied',
  about: {
    when: 'A container fails on EACCES, EPERM or a read-only file system. Gives the path, and the mount or setting that denies it',
    notFor: 'A denial that the program outlived, a refusal by a server',
  },
  explains: CONTAINER_EFFECTS,
  replaces: ['container.crash'],
  detect: (world) => containerErrors(world, DENIED, OF_OTHERS).map((error) => describe(world, error)),
};

function describe(world: World, error: ContainerError): Detection {
  const quoted = withoutHeader(quote(error.text));
  const path = [...quoted.matchAll(PATH)].map(([, found = '']) => found).findLast((found) => !SOURCE_FILE.test(found));
  const isReadOnly = /read-only|EROFS/i.test(quoted);
  const port = BINDING.test(quoted) ? Number(/(?::|port )(\d{2,5})\b/.exec(quoted)?.[1]) : NaN;
  const isLowPort = port < PRIVILEGED_PORTS;
  const denial = isReadOnly ? 'read-only file system' : 'permission denied';
  return describeContainerError(world, error, {
    brief: isLowPort ? `may not bind port ${port}` : `${denial}${path ? `: ${clipped(path, 50)}` : ''}`,
    summary: `${failingContainerWords(error)} ${isReadOnly ? 'writes to a read-only file system' : 'is denied by the system'}: ${clipped(quoted, 200)}`,
    ...(isLowPort
      ? {
          facts: userEvidence(error),
          fix: {
            title: 'Listen on a port above 1023',
            detail: 'A lower one takes root, or NET_BIND_SERVICE on the executable.',
          },
        }
      : isReadOnly
        ? readOnly(world, error, path)
        : denied(error, path)),
  });
}

interface Explained {
  facts: Evidence[];
  fix: Fix;
}

function readOnly(world: World, error: ContainerError, path: string | undefined): Explained {
  const { pod, container } = error;
  const mount = mountOf(error, path);
  if (mount)
    return { facts: [mount.evidence], fix: { title: `Write elsewhere, or make volume ${mount.volume} writable` } };
  const detail = 'An emptyDir at that path keeps the rest read-only.';
  if (!pod || container?.security.readOnlyRootFilesystem !== true)
    return { facts: [], fix: { title: 'Mount a writable volume where it writes', detail } };
  return {
    facts: [fieldEvidence(pod, [...container.specPath, 'securityContext'], 'readOnlyRootFilesystem: true')],
    fix: path?.startsWith('/tmp/')
      ? { title: 'Mount an emptyDir at /tmp', detail, actions: mountEmptyDir(world, error, '/tmp') }
      : {
          title: 'Let it write to its root file system',
          detail: 'Or mount an emptyDir where it writes, which keeps the rest read-only.',
          actions: patchContainer(world, pod, container, { securityContext: { readOnlyRootFilesystem: false } }),
        },
  };
}

function mountEmptyDir(world: World, { pod, container }: ContainerError, mountPath: string): Action[] | undefined {
  const name = 'writable-tmp';
  return patchContainer(
    world,
    pod,
    container,
    { volumeMounts: [{ name, mountPath }] },
    { volumes: [{ name, emptyDir: {} }] },
  );
}

function denied(error: ContainerError, path: string | undefined): Explained {
  const mount = mountOf(error, path);
  const facts = [...userEvidence(error), ...(mount ? [mount.evidence] : [])];
  if (/\bexec\b/.test(error.text))
    return {
      facts,
      fix: { title: 'Make the file executable', detail: 'Use chmod in the image, or defaultMode on its volume.' },
    };
  if (!mount) return { facts, fix: { title: 'Run it as a user that may do this, or change the file’s owner' } };
  const detail = 'Set fsGroup on the pod. A hostPath or NFS volume ignores that, and needs chown.';
  return { facts, fix: { title: `Give its user access to volume ${mount.volume}`, detail } };
}

function mountOf({ pod, container }: ContainerError, path = ''): { volume: string; evidence: Evidence } | undefined {
  const [mount] = (container?.mounts ?? [])
    .filter((each) => `${path}/`.startsWith(each.path.replace(/\/?$/, '/')))
    .sort((a, b) => b.path.length - a.path.length);
  if (!pod || !container || !mount) return undefined;
  const traits = [pod.volumes[mount.volume], mount.readOnly && 'read-only'].filter(Boolean).join(', ');
  const text = `${mount.path} is volume ${mount.volume}${traits && ` (${traits})`}`;
  return { volume: mount.volume, evidence: fieldEvidence(pod, [...container.specPath, 'volumeMounts'], text) };
}

function userEvidence({ pod, container }: ContainerError): Evidence[] {
  const user = container?.security.runAsUser;
  return pod && container && typeof user === 'number'
    ? [fieldEvidence(pod, container.specPath, `It runs as user ${user}`)]
    : [];
}
