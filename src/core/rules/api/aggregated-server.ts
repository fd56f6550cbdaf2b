// Which pods serve an aggregated API, and which need it.
import type { PodFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { podsBehind } from '../../world/address';
import type { World } from '../../world/world';
import { failingApiServers, STORAGE_FAILS } from './etcd-unhealthy';

const SHARED_NAMESPACE = /^(?:default|kube-system)$/;
/** The control plane's own server is no aggregated one. */
const KUBE_APISERVER = /^(?:kube-apiserver|master-api)/;

/** By its Service. A paste seldom shows that, and then names or a pod's own log must tell. */
export function serversOf(world: World, group: string, service: ObjectRef | undefined): readonly PodFacts[] {
  const behind = service ? podsBehind(world, service) : [];
  if (behind.length > 0 || world.canFetch) return behind;
  const failing = world.pods.filter(({ ready, ref }) => !ready && !KUBE_APISERVER.test(ref.name));
  if (service)
    return failing.filter(
      ({ ref }) =>
        ref.name.startsWith(`${service.name}-`) && (ref.namespace ?? service.namespace) === service.namespace,
    );
  const stem = squashed(group.split('.')[0]);
  const named = failing.filter(
    ({ ref }) =>
      squashed(ref.name).includes(`${stem}server`) ||
      (/api-?server/.test(ref.name) && squashed(`${ref.namespace}${ref.name}`).includes(stem)),
  );
  // Metrics are kept in memory, so a server that fails for want of etcd serves something else.
  if (named.length > 0 || group.endsWith('metrics.k8s.io')) return named;
  const speakers = world
    .matching(STORAGE_FAILS)
    .flatMap(({ message }) => message.subject ?? failingApiServers(world))
    .map((ref) => world.pod(ref));
  return failing.filter((pod) => speakers.includes(pod));
}

/** The controllers that were installed with the server, if a paste shows no log that would say otherwise. */
export function companionsOf(world: World, servers: readonly PodFacts[]): ObjectRef[] {
  const [server] = servers;
  if (!server || world.canFetch || SHARED_NAMESPACE.test(server.ref.namespace ?? '')) return [];
  return world.pods
    .filter((pod) => pod.ref.namespace === server.ref.namespace && !servers.includes(pod))
    .filter(({ ref, containers }) => !containers.some(({ name }) => world.log(ref, name)))
    .map(({ ref }) => ref);
}

function squashed(name = ''): string {
  return name.replaceAll('-', '');
}
