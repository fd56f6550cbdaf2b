// What a timeline is about. Events outlive their pods, so a pod that is gone is placed by its name.
import type { Message, PodFacts } from '../../model/facts';
import type { Finding } from '../../model/finding';
import { ownerByName } from '../../model/names';
import type { ObjectRef } from '../../model/ref';
import { RefMap } from '../../model/ref-map';
import { concerns, type Scope } from '../../world/scope';
import { isAbout, type World } from '../../world/world';

/** A generated name is cut to this length, before its five random characters. */
const MAX_NAME_PREFIX = 58;

export interface Members {
  workloads: readonly ObjectRef[];
  pods: readonly PodFacts[];
  events: readonly Message[];
  /** Whether what happened to the object at that time is the scope's business. */
  has(subject: ObjectRef, at: number, owner?: ObjectRef): boolean;
}

/** The scope's own objects, the subjects of its findings, and the nodes that their pods were on. */
export function membersOf(world: World, scope: Scope, findings: readonly Finding[] = []): Members {
  const known = new RefMap<boolean>();
  for (const { subject } of findings) if (subject) known.set(subject, true);
  const isMember = (ref: ObjectRef): boolean => known.get(ref) ?? known.set(ref, concerns(world, scope, ref));
  const onlyNode = scope.target?.kind === 'Node' ? scope.target.name : undefined;
  const pods = onlyNode
    ? world.seenPodsOn(onlyNode)
    : world.podOwners.filter(isMember).flatMap((owner) => world.podsOf(owner));
  const usedSince = new Map<string | undefined, number>();
  for (const { node, createdAt = 0 } of pods) usedSince.set(node, Math.min(usedSince.get(node) ?? Infinity, createdAt));
  const has: Members['has'] = (subject, at, owner) => {
    if (subject.kind === 'Node' && (scope.target ?? scope.namespace) && !onlyNode)
      return !!known.get(subject) || at >= (usedSince.get(subject.name) ?? Infinity);
    if (onlyNode && subject.kind === 'Pod') return world.pod(subject)?.node === onlyNode;
    return isMember(workloadOf(world, owner ?? subject));
  };
  const ofNodes = world.answer({ type: 'node-events' })?.events ?? [];
  const events = [...world.messages, ...world.routineEvents, ...ofNodes].filter(
    ({ source, subject, lastAt }) => source === 'event' && subject && lastAt && has(subject, lastAt),
  );
  return { workloads: world.workloads.flatMap(({ ref }) => (isMember(ref) ? ref : [])), pods, events, has };
}

/** The controller of a pod or a ReplicaSet, which may be gone. */
export function controllerOf(world: World, ref: ObjectRef): ObjectRef | undefined {
  if (ref.kind !== 'Pod' && ref.kind !== 'ReplicaSet') return undefined;
  const facts = world.object(ref);
  if (facts) return facts.owner;
  const prefix = ref.name.length > MAX_NAME_PREFIX + 4 && ref.name.slice(0, MAX_NAME_PREFIX);
  const sibling =
    prefix && world.pods.find((pod) => pod.ref.namespace === ref.namespace && pod.ref.name.startsWith(prefix));
  return sibling ? sibling.owner : ownerByName(ref, (each) => !!world.object(each));
}

export function workloadOf(world: World, ref: ObjectRef): ObjectRef {
  if (world.object(ref)) return world.rolloutOf(ref);
  const controller = controllerOf(world, ref);
  return controller ? workloadOf(world, controller) : ref;
}

/** Undefined once that very pod is gone, also where another has its name. */
export function podOf(world: World, message: Message): PodFacts | undefined {
  const pod = world.pod(message.subject);
  return pod && isAbout(message, pod) ? pod : undefined;
}
