import { PERSISTENT_VOLUME_CLAIMS, type ClaimFacts } from '../kinds/persistent-volume-claim';
import type { RequestEvidence } from '../model/detection';
import type { Message, PodFacts, Reference } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { fieldsOf } from '../model/wire';
import type { World } from '../world/world';
import { lookUp } from './look-up';

export const CLAIM = 'PersistentVolumeClaim';
/** Long enough for a volume to be made, or moved to another node. */
export const PATIENCE_SECONDS = 30;
/** A failure that lasts is written again sooner than this. */
const EVENT_SECONDS = 600;

export interface UsedClaim {
  reference: Reference;
  ref: ObjectRef;
  claim?: ClaimFacts;
}

/** Has the namespace's claims listed, if the pod uses any. */
export function claimsOf(world: World, request: RequestEvidence, pod: PodFacts): UsedClaim[] {
  const { namespace } = pod.ref;
  const references = pod.references.filter(({ kind }) => kind === CLAIM);
  if (references.length > 0) lookUp(world, request, pod.ref, CLAIM, namespace);
  return references.map((reference) => {
    const ref = { kind: CLAIM, namespace, name: reference.name };
    return { reference, ref, claim: world.summary(PERSISTENT_VOLUME_CLAIMS, ref) };
  });
}

export function isPending({ fields }: ClaimFacts): boolean {
  const { phase } = fieldsOf(fields.status);
  return phase === 'Pending' || phase === 'Lost';
}

export function isFresh(world: World, message: Message): boolean {
  return !world.hasClock || (world.ageOf(message) ?? 0) < EVENT_SECONDS;
}

/** Only a live cluster can tell that it is too early to report it. */
export function isEarly(world: World, since: number | undefined): boolean {
  return world.hasClock && (world.secondsSince(since) ?? Infinity) < PATIENCE_SECONDS;
}

/** The kubelet mounts a pod's volumes before it gives it a sandbox and an address. */
export function isStillMounting(world: World, message: Message): boolean {
  const pod = world.pod(message.subject);
  if (!isFresh(world, message)) return false;
  if (!pod) return true;
  const hasSandbox = pod.conditions.PodReadyToStartContainers?.holds ?? (pod.ips.length > 0 && !pod.hostNetwork);
  return (pod.phase ?? 'Pending') === 'Pending' && !hasSandbox;
}
