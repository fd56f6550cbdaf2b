import { CLAIM, isEarly, isStillMounting } from '../../analysis/claims';
import { latestMessages } from '../../analysis/current';
import { messageEvidence } from '../../analysis/evidence';
import { holderEvidence, holdersAmong, holderWords } from '../../analysis/scheduling/holders';
import { unschedulableFor } from '../../analysis/scheduling/unschedulable';
import { makeWay } from '../../fixes/make-way';
import { changed } from '../../fixes/template';
import type { Detection } from '../../model/detection';
import type { Message, PodFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const ATTACHED = messagePattern([
  ['attach/detach controller', /Multi-Attach error for volume/, 'Multi-Attach error for volume "pvc-1"'],
  [
    'attach/detach controller',
    /already exclusively attached to one node/,
    "Volume is already exclusively attached to one node and can't be attached to another",
  ],
  [
    'Compute Engine',
    /RESOURCE_IN_USE_BY_ANOTHER_RESOURCE/,
    'googleapi: Error 400: RESOURCE_IN_USE_BY_ANOTHER_RESOURCE',
  ],
  ['EC2', /VolumeInUse: /, 'VolumeInUse: vol-1a2b is already attached to an instance'],
  ['a CSI driver', /currently attached to (?:a )?different node/, 'currently attached to different node'],
  ['Ceph', /rbd image \S{1,300} is still being used/, 'rbd image pool/data is still being used'],
  [
    'Compute Engine',
    /disk resource '[^']{1,300}' is already being used by/,
    "The disk resource 'disks/data' is already being used by 'instances/node-a'",
  ],
  ['EC2', /is already attached to (?:node|VM|a different|an instance)/, 'vol-1a2b is already attached to an instance'],
]);
const USERS = /already used by pod\(s\) ([a-z\d.-]+(?:, [a-z\d.-]+){0,20})/;
const VOLUME = /for volume \\?"([\w.-]{1,253})/;

export const multiAttach: Rule = {
  cause: 'volume.multi-attach',
  about: {
    when: 'A volume that only one node or one pod may use is held by another. Says who holds it, such as the old revision.',
    notFor: 'The first 30 s of a volume’s move from a pod that is leaving, which are `info`.',
  },
  explains: ['rollout.stalled'],
  replaces: ['volume.mount-failed'],
  detect(world) {
    const matched = new Set(world.matching(ATTACHED).map(({ message }) => message));
    const attached = matched.size > 0 ? latestMessages(world, (message) => matched.has(message)) : [];
    const refused = unschedulableFor(world, 'claim-in-use').flatMap(({ alike }) =>
      alike.flatMap(({ message }) => message ?? []),
    );
    // The controller says it once, however long it lasts.
    const lasting = attached.filter((message) => isStillMounting(world, { ...message, lastAt: undefined }));
    return [...lasting, ...refused].map((message) => describe(world, message));
  },
};

function claimNames(pod: PodFacts | undefined): string[] {
  return pod?.references.filter(({ kind }) => kind === CLAIM).map(({ name }) => name) ?? [];
}

function describe(world: World, message: Message): Detection {
  const pod = world.pod(message.subject);
  const named = USERS.exec(message.text)?.[1]?.split(', ') ?? [];
  const claims = claimNames(pod);
  const users = world.pods.filter(
    (other) =>
      other.ref.namespace === pod?.ref.namespace &&
      (named.includes(other.ref.name) ||
        (other.node !== pod?.node && claimNames(other).some((name) => claims.includes(name)))),
  );
  const holders = holdersAmong(world, pod, users);
  const [name] = named;
  // The pods of a Deployment are named after it and their revision.
  const [, own, revision] = /^(.+)-([a-z\d]{5,10})-[a-z\d]{5}$/.exec(name ?? '') ?? [];
  const waiter = message.subject?.name ?? '';
  const isOldByName = !!own && waiter.startsWith(`${own}-`) && !waiter.startsWith(`${own}-${revision}-`);
  const holder = holderWords(world, holders) ?? (isOldByName ? 'the old revision' : name && `pod ${name}`);
  const isOld = holder === 'the old revision';
  const isMoving = users.every(({ deletedAt }) => deletedAt !== undefined) && isEarly(world, pod?.createdAt);
  const volume = VOLUME.exec(message.text)?.[1];
  const changes = changed(world, pod, /claimName$/);
  const way = makeWay(world, pod, holders);
  const advice = isOld
    ? 'Use the Recreate strategy, so that the old pod stops first'
    : holder
      ? 'Give each pod its own claim, or use a ReadWriteMany volume'
      : 'Check the node that still has the volume: kubectl get volumeattachments';
  return {
    subject: message.subject ?? null,
    output: message.section,
    severity: isMoving ? 'info' : 'error',
    certainty: 'confirmed',
    brief: isMoving ? 'waiting for its volume' : isOld ? 'old revision holds its volume' : 'volume is in use elsewhere',
    summary: `${volume ? `Volume ${volume}` : 'The pod’s volume'} cannot be shared, and ${holder ?? 'another node or pod'} holds it.`,
    evidence: [messageEvidence(message), ...holderEvidence(holders, 'the volume'), ...changes.evidence],
    reliesOn: users.flatMap(({ node, deletedAt }) =>
      node && deletedAt !== undefined ? { kind: 'Node', name: node } : [],
    ),
    since: message.firstAt,
    fixes: [...changes.fixes, ...way, { title: advice }],
  };
}
