import { topicKey } from '../evidence/sources';
import type { RequestEvidence } from '../model/detection';
import type { ObjectRef } from '../model/ref';
import type { World } from '../world/world';

const WORKINGS = ['Pod', 'Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'Service', 'EndpointSlice'];

/** Has a kind listed, unless it is watched. True once all its objects are known. */
export function lookUp(
  world: World,
  request: RequestEvidence,
  about: ObjectRef,
  kind: string,
  namespace?: string,
): boolean {
  if (!world.watches(kind, namespace)) request({ type: 'list', kind, namespace }, about);
  return world.covers(kind, namespace);
}

/** It was asked for and could not be read, or there is no cluster to ask. */
export function isUnreadable({ observations, canFetch }: World, kind: string, namespace?: string): boolean {
  const key = topicKey({ type: 'list', kind, namespace });
  return !canFetch || observations.unanswered.some(({ topic }) => topic === key);
}

/** Has another namespace read, so that a chain can be followed into it. True once its pods are known. */
export function visit(world: World, request: RequestEvidence, about: ObjectRef, namespace: string): boolean {
  const [hasPods = false] = WORKINGS.map((kind) => lookUp(world, request, about, kind, namespace));
  // Events may repeat secrets, which are learned from the pods.
  if (hasPods) lookUp(world, request, about, 'Event', namespace);
  return hasPods;
}
