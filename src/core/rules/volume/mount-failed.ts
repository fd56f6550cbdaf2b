import { isEarly, isStillMounting } from '../../analysis/claims';
import { latestMessages } from '../../analysis/current';
import { messageEvidence } from '../../analysis/evidence';
import { changed } from '../../fixes/template';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { refKey } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const FAILED = messagePattern([
  [
    'kubelet',
    /(?:MountVolume|MapVolume|AttachVolume)\.\w{1,20} (?:initialization )?failed/,
    'MountVolume.SetUp failed for volume "data"',
  ],
  [
    'kubelet',
    /attacher\.MountDevice failed/,
    'kubernetes.io/csi: attacher.MountDevice failed to create newCsiDriverClient',
  ],
  ['kubelet', /mounter\.SetUpAt failed/, 'kubernetes.io/csi: mounter.SetUpAt failed to get CSI client'],
  ['kubelet', /Unable to (?:attach or )?mount volumes/, 'Unable to attach or mount volumes: unmounted volumes=[data]'],
  [
    'kubelet',
    /failed to prepare subPath for volumeMount/,
    'Error: failed to prepare subPath for volumeMount "data" of container "app"',
  ],
  ['kubelet', /failed to create subPath directory/, 'Error: failed to create subPath directory for volumeMount "data"'],
  [
    'runc',
    /(?:error|rootfs_linux\.go:\d{1,4}:) mounting \\{0,7}"[^"]{1,400}" to rootfs/,
    'error mounting "/v/app" to rootfs at "/etc/app"',
  ],
  ['mount.nfs', /mount\.nfs4?: /, 'mount.nfs: Connection timed out'],
]);
/** The kubelet's summary, which gives no reason. */
const TIMED_OUT = /Unable to (?:attach or )?mount volumes(?!.*error processing PVC)/;
/** The runtime mounts these when it starts the container, after the sandbox. */
const OF_CONTAINER = /subPath|to rootfs/;
/** Faults of the configuration, or of the kubelet's permissions. */
const NOT_OF_VOLUME =
  /(?:secret|configmap)s? \\*"[^"]{1,253}" not found|non-existent (?:secret|config) key|failed to fetch token/;
/** The kubelet has not got a Secret or a ConfigMap yet, which is common for a moment. */
const NOT_CACHED = /(?:failed to|couldn't) (?:sync|propagate) \w+ cache|" not registered/;
const REPEATS = 5;
const VOLUME = /(?:for volume|volumeMount) \\*"([\w.-]{1,253})|unmounted volumes=\[([\w. -]{1,253})\]/;

/** The wording, what it means, the fix, and whether a retry may pass. */
const REASONS: readonly [RegExp, string, string, boolean?][] = [
  [
    /hostPath type check failed|path \\*"[^"]*" does not exist/,
    'its path on the node is missing or of another type',
    'Create the path on the node, or correct the volume’s path or type',
  ],
  [
    /not found in the list of registered CSI drivers|does not contain driver/,
    'its CSI driver is not running on the node',
    'Install the CSI driver, or fix its pod on that node',
    true,
  ],
  [
    /helper program|unknown filesystem type|executable file not found/,
    'the node lacks the program for this file system',
    'Install the client on the nodes, such as nfs-common or cifs-utils',
  ],
  [
    /not a directory/,
    'a file and a directory are mounted on each other',
    'Make the subPath name a key or file that exists, or correct the mountPath',
  ],
  [
    /access denied by server|ermission denied|Unauthorized|AccessDenied|AuthorizationFailed/,
    'access is denied',
    'Allow the node on the storage server, or correct the driver’s credentials',
  ],
  [
    /Failed to resolve|could not resolve/,
    'the server’s name does not resolve on the node',
    'Use an address or a name that the node itself can resolve',
  ],
  [
    /Connection timed out|Connection refused|No route to host/,
    'the storage server cannot be reached',
    'Check the server, and the firewall between it and the node',
    true,
  ],
  [
    NOT_CACHED,
    'the kubelet has not got its Secret or ConfigMap',
    'Check the kubelet’s log and its way to the API server',
  ],
  [/No such file or directory/, 'the path or the export does not exist', 'Create the path, or correct the volume'],
  [
    /fsck|bad superblock/,
    'its file system is damaged or of another type',
    'Check the volume’s fsType, then repair the file system',
  ],
];

export const mountFailed: Rule = {
  cause: 'volume.mount-failed',
  about: {
    when: 'A volume cannot be attached or mounted, and the pod is still waiting for it. Gives the driver’s reason. `info` for the first 30 s, unless a retry cannot help.',
    notFor:
      'A missing Secret, ConfigMap or key; a volume that another node holds; a failure that was followed by a start.',
  },
  explains: ['rollout.stalled', 'container.crash'],
  detect(world) {
    const all = world.matching(FAILED).map(({ message }) => message);
    const keyOf = ({ subject }: Message): string => (subject ? refKey(subject) : '');
    const explained = new Set(all.filter(({ text }) => !TIMED_OUT.test(text)).map(keyOf));
    const relevant = new Set(
      all.filter(
        (each) =>
          !NOT_OF_VOLUME.test(each.text) &&
          !isHiccup(world, each) &&
          !(TIMED_OUT.test(each.text) && explained.has(keyOf(each))),
      ),
    );
    if (relevant.size === 0) return [];
    return latestMessages(world, (message) => relevant.has(message))
      .filter((message) => stillFails(world, message))
      .map((message) => describe(world, message));
  },
};

function isHiccup(world: World, { text, source, count = 1, section }: Message): boolean {
  const lasts = source === 'event' ? count >= REPEATS : section?.lines === 1;
  return NOT_CACHED.test(text) && !(!world.hasClock && lasts);
}

function stillFails(world: World, message: Message): boolean {
  const pod = world.pod(message.subject);
  if (message.section?.isLog && pod) return false;
  if (!pod || !OF_CONTAINER.test(message.text)) return isStillMounting(world, message);
  return pod.containers.some(({ name, state }) => name === (message.container ?? name) && state?.type !== 'running');
}

function describe(world: World, message: Message): Detection {
  const pod = world.pod(message.subject);
  const [, named, unmounted] = VOLUME.exec(message.text) ?? [];
  const volume = named ?? unmounted;
  const [, why, title, mayPass = !why] = REASONS.find(([words]) => words.test(message.text)) ?? [];
  const verb = /AttachVolume/.test(message.text) ? 'attached' : 'mounted';
  const changes = changed(world, pod, /^volume/);
  const isPassing = mayPass && isEarly(world, message.firstAt ?? pod?.createdAt);
  const isSummary = TIMED_OUT.test(message.text);
  return {
    subject: message.subject ?? null,
    output: message.section,
    severity: isPassing ? 'info' : 'error',
    certainty: 'confirmed',
    brief: isPassing
      ? 'waiting for its volume'
      : `volume ${volume && volume.length < 24 ? `${volume} ` : ''}cannot be ${verb}`,
    summary: `${volume ? `Volume ${volume}` : 'A volume'} cannot be ${verb}${why ? `: ${why}` : ''}.`,
    evidence: [messageEvidence(message), ...changes.evidence],
    toSettle: isSummary ? 'This gives no reason. Read the pod’s earlier events, and the kubelet’s log.' : undefined,
    reliesOn: pod?.node && isSummary ? [{ kind: 'Node', name: pod.node }] : [],
    since: message.firstAt,
    fixes: [...changes.fixes, { title: title ?? 'Read the log of the volume’s driver on the pod’s node' }],
  };
}
