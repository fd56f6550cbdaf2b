import { CLAIM, claimsOf, isEarly, isFresh, isPending } from '../../analysis/claims';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { isWaiting, unschedulableFor } from '../../analysis/scheduling/unschedulable';
import { changed } from '../../fixes/template';
import { PERSISTENT_VOLUME_CLAIMS, type ClaimFacts } from '../../kinds/persistent-volume-claim';
import { STORAGE_CLASSES } from '../../kinds/storage-class';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Message, PodFacts } from '../../model/facts';
import { refKey, type ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { whyUnbound } from './why-unbound';

const BINDING_ERROR = messagePattern([
  [
    'volume controller',
    /no persistent volumes available for this claim/,
    'no persistent volumes available for this claim and no storage class is set',
  ],
  [
    'volume controller',
    /storageclass\.storage\.k8s\.io \\?"[\w.-]{1,253}\\?" not found/,
    'storageclass.storage.k8s.io "fast" not found',
  ],
  ['external-provisioner', /ailed to provision volume/, 'failed to provision volume with StorageClass "fast"'],
  [
    'volume controller',
    /aiting for a volume to be created/,
    'Waiting for a volume to be created either by the external provisioner',
  ],
  ['volume controller', /already bound to a different claim/, 'volume "pv-1" already bound to a different claim.'],
  [
    'volume controller',
    /Cannot bind to requested volume/,
    'Cannot bind to requested volume "pv-1": storageClassName does not match',
  ],
  [
    'volume controller',
    /claim has lost its PersistentVolume/,
    'Bound claim has lost its PersistentVolume. Data on the volume is lost!',
  ],
  [
    'scheduler',
    /binding volumes: /,
    'running PreBind plugin "VolumeBinding": binding volumes: context deadline exceeded',
  ],
  ['volume controller', /no volume plugin matched/, 'no volume plugin matched'],
]);
const WAITING = /aiting for a volume to be created/;
/** Longer than any provisioner takes. */
const PASTED_SECONDS = 300;

/** A claim without a volume, and what shows it. Any part may be unknown. */
interface Unbound {
  ref?: ObjectRef;
  pod?: PodFacts;
  verdict?: Message;
  bindingError?: Message;
}

export const unboundClaim: Rule = {
  cause: 'volume.unbound-claim',
  about: {
    when: 'A claim has no volume. Says why: its class is missing, its provisioner fails or is silent, or each volume differs in class, size, access mode or labels, or is taken. A warning if no pod waits for it.',
    notFor: 'A claim that waits for its first pod, or whose volume has been on order for less than 30 s.',
  },
  explains: ['rollout.stalled'],
  *detect(world, request) {
    const bindingErrors = bindingErrorsIn(world);
    const needed = neededByPods(world, request);
    for (const each of needed) {
      const bindingError =
        bindingErrors.get(each.ref ? refKey(each.ref) : '') ?? bindingErrors.get(each.pod ? refKey(each.pod.ref) : '');
      // A fragment may show the pod's events and the claim's, and not which claim the pod uses.
      const only =
        !each.ref && world.isExcerpt && bindingErrors.size === 1 ? [...bindingErrors.values()][0] : undefined;
      yield describe(world, request, { ...each, bindingError: bindingError ?? only });
    }
    if (needed.some(({ ref }) => !ref)) return;
    const reported = new Set(
      needed.flatMap(({ ref, pod }) => [ref, pod?.ref].flatMap((each) => (each ? refKey(each) : []))),
    );
    for (const [key, bindingError] of bindingErrors) {
      if (!reported.has(key) && stillHolds(world, request, bindingError))
        yield describe(world, request, {
          ref: bindingError.subject?.kind === CLAIM ? bindingError.subject : undefined,
          bindingError,
        });
    }
    if (bindingErrors.size + needed.length > 0) return;
    for (const { ref } of pastedAlone(world))
      yield { ...describe(world, request, { ref }), subject: ref, severity: 'warning', certainty: 'likely' };
  },
};

/** Pending claims in a table or a description, with no pod beside them and no sign that they wait for one. */
function pastedAlone(world: World): ClaimFacts[] {
  if (!world.isExcerpt || world.pods.length > 0) return [];
  const waitsForPod =
    world.messages.some(({ reason }) => reason === 'WaitForFirstConsumer') ||
    world.summaries(STORAGE_CLASSES).some(({ fields }) => fields.volumeBindingMode === 'WaitForFirstConsumer');
  return world.observations.facts.flatMap((facts) => {
    if (waitsForPod || facts.type !== 'other' || facts.ref.kind !== CLAIM || facts.uid || !isPending(facts)) return [];
    const isNew = (world.secondsSince(facts.createdAt) ?? Infinity) < PASTED_SECONDS;
    return isNew || world.messagesAbout(facts).length > 0 ? [] : facts;
  });
}

/** For each object: a failure before a mere wait, and then the newest. */
function bindingErrorsIn(world: World): Map<string, Message> {
  const bindingErrors = new Map<string, Message>();
  const messages = world
    .matching(BINDING_ERROR)
    .map(({ message }) => message)
    .filter((message) => !message.container && isFresh(world, message))
    .sort((a, b) => Number(WAITING.test(b.text)) - Number(WAITING.test(a.text)) || (a.lastAt ?? 0) - (b.lastAt ?? 0));
  for (const message of messages) bindingErrors.set(message.subject ? refKey(message.subject) : '', message);
  return bindingErrors;
}

function neededByPods(world: World, request: RequestEvidence): Unbound[] {
  const needed: Unbound[] = [];
  const refused = new Set<PodFacts | undefined>();
  for (const { pod, message: verdict } of unschedulableFor(world, 'unbound-claim').flatMap(({ alike }) => alike)) {
    refused.add(pod);
    const used = pod ? claimsOf(world, request, pod) : [];
    const open = used.filter(({ claim }) => !claim || isPending(claim));
    const pending = open.filter(({ claim }) => claim);
    const shown = world.isExcerpt
      ? world.summaries(PERSISTENT_VOLUME_CLAIMS, verdict?.subject?.namespace).filter(isPending)
      : [];
    if (pending.length > 0) needed.push(...pending.map(({ ref }) => ({ ref, pod, verdict })));
    else if (used.length === 0) needed.push({ ref: shown.length === 1 ? shown[0]?.ref : undefined, pod, verdict });
    else if (open.length > 0) needed.push({ ref: open.length === 1 ? open[0]?.ref : undefined, pod, verdict });
  }
  // The scheduler says nothing while it waits for a volume that it has ordered.
  for (const pod of world.pods) {
    if (refused.has(pod) || !isWaiting(pod) || !isCurrentPod(world, pod) || isEarly(world, pod.createdAt)) continue;
    const isOrdered = world.messagesAbout(pod).every(({ text, reason }) => text === reason || BINDING_ERROR.test(text));
    if (!isOrdered || (pod.placement.schedulerName ?? 'default-scheduler') !== 'default-scheduler') continue;
    for (const { ref, claim } of claimsOf(world, request, pod))
      if (claim && isPending(claim)) needed.push({ ref, pod });
  }
  return needed;
}

function stillHolds(world: World, request: RequestEvidence, bindingError: Message): boolean {
  const { subject, text, firstAt } = bindingError;
  // Every healthy claim waits once.
  if (WAITING.test(text) && (world.hasClock || (bindingError.source === 'event' && (bindingError.count ?? 1) < 3)))
    return false;
  const pod = world.pod(subject);
  if (subject?.kind !== CLAIM) return pod ? isWaiting(pod) && isCurrentPod(world, pod) : world.isExcerpt;
  if (isEarly(world, firstAt)) return false;
  const isListed = lookUp(world, request, subject, CLAIM, subject.namespace);
  const claim = world.summary(PERSISTENT_VOLUME_CLAIMS, subject);
  return claim ? isPending(claim) && claim.deletedAt === undefined : world.isExcerpt && !isListed;
}

function describe(world: World, request: RequestEvidence, { ref, pod, verdict, bindingError }: Unbound): Detection {
  const claim = world.summary(PERSISTENT_VOLUME_CLAIMS, ref);
  const subject = pod?.ref ?? verdict?.subject ?? bindingError?.subject ?? null;
  const { brief, words, evidence, fixes, toSettle, mayPass } = whyUnbound(
    world,
    request,
    subject ?? undefined,
    claim,
    bindingError,
  );
  const changes = changed(world, pod, /claimName$/);
  const since = pod?.createdAt ?? verdict?.firstAt ?? bindingError?.firstAt;
  const isNeeded = !!pod || !!verdict || (world.isExcerpt && !world.covers('Pod', ref?.namespace));
  const isOnItsWay = mayPass && isEarly(world, since);
  return {
    subject,
    output: (verdict ?? bindingError)?.section,
    variant: pod?.owner?.kind === 'StatefulSet' ? ref?.name.replace(/-\d+$/, '') : ref?.name,
    severity: isOnItsWay ? 'info' : isNeeded ? 'error' : 'warning',
    certainty: 'confirmed',
    brief: isOnItsWay ? 'waiting for a volume' : `claim unbound${brief && `: ${brief}`}`,
    summary: `${ref ? `Claim ${ref.name}` : 'A PersistentVolumeClaim'} has no volume${words && `: ${words}`}.`,
    evidence: [
      ...(verdict ? [messageEvidence(verdict)] : []),
      ...(claim && !verdict && !bindingError
        ? [fieldEvidence(claim, ['status', 'phase'], `Claim ${claim.ref.name} is not bound`)]
        : []),
      ...evidence,
      ...changes.evidence,
    ],
    toSettle,
    since,
    fixes: [...changes.fixes, ...fixes],
  };
}
