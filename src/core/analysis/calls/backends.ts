import type { PodFacts, ServiceFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { podsBehind } from '../../world/address';
import type { World } from '../../world/world';
import { isCurrentPod } from '../current';
import { failedRunOf } from '../failed-runs';
import { deadEnd } from './served-ports';

/** A pod with no readiness probe is ready for a moment in each turn of a crash loop. */
export function isServing(world: World, pod: PodFacts): boolean {
  return (
    !!pod.ready &&
    isCurrentPod(world, pod) &&
    !pod.containers.some((each) => failedRunOf(world, pod, each)?.isUpAgain === false)
  );
}

/** True only where it is known to have no ready pod. To its own pods it is not: they wait for each other. */
export function isDown(world: World, { ref, externalName, selector = {} }: ServiceFacts, caller?: PodFacts): boolean {
  if (externalName) return false;
  const endpoints = world.endpointsOf(ref);
  const pods = podsBehind(world, ref);
  if (caller && pods.includes(caller)) return false;
  if (pods.length > 0) return !pods.some((pod) => isServing(world, pod));
  if (endpoints) return !endpoints.some(({ ready }) => ready);
  return Object.keys(selector).length > 0 && world.covers('Pod', ref.namespace) && !world.isExcerpt;
}

export function isUp(world: World, { ref }: ServiceFacts): boolean {
  const pods = podsBehind(world, ref);
  return pods.length > 0
    ? pods.some((pod) => isServing(world, pod))
    : !!world.endpointsOf(ref)?.some(({ ready }) => ready);
}

export function lacks(service: ServiceFacts | undefined, port: number | undefined): service is ServiceFacts {
  if (!service || !port || service.clusterIps.length === 0 || service.ports.length === 0) return false;
  return !service.ports.some((each) => each.port === port);
}

/** By its spec and its pods', a call to that port cannot get through. */
export function leadsNowhere(world: World, service: ServiceFacts, port: number | undefined, caller: PodFacts): boolean {
  if (isDown(world, service, caller) || lacks(service, port)) return true;
  const { ref, ports, clusterIps }: ServiceFacts = service;
  const server = podsBehind(world, ref).find((pod) => isServing(world, pod));
  const called = ports.filter((each) => (port ?? each.port) === each.port);
  return (
    !!server && clusterIps.length > 0 && called.length > 0 && called.every((each) => deadEnd(each, server)?.isEvident)
  );
}

/** `orders`, `orders-svc` and `orders-service` are named after one workload. */
export function isNamedAfter(service: ObjectRef, workload: ObjectRef): boolean {
  const stem = ({ name }: ObjectRef): string => name.replace(/-(?:svc|service|deploy|deployment)$/, '');
  return service.namespace === workload.namespace && stem(service) === stem(workload);
}
