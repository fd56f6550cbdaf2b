import { templateLabelsOf } from '../kinds/shared/template';
import type { Labels, PodFacts, ServiceFacts, WorkloadFacts } from '../model/facts';
import { selects } from '../model/label-selector';
import type { ObjectRef } from '../model/ref';
import { RefMap } from '../model/ref-map';
import { append } from '../util/collections';
import { onceForEachWorld } from './once';
import type { World } from './world';

export type Addressee = ServiceFacts | PodFacts;

const SERVICE_NAME = /^([a-z][a-z\d-]*)(?:\.([a-z\d][a-z\d-]*)(?:\.svc(?:\..*)?)?)?\.?$/;
const POD_OF_SERVICE = /^([a-z\d-]+)\.([a-z][a-z\d-]*)(?:\.([a-z\d-]+)(?:\.svc(?:\..*)?)?)?\.?$/;

const ipsOf = onceForEachWorld(indexIps);
const podsByLabel = onceForEachWorld(indexLabels);
const knownBackends = onceForEachWorld(() => new RefMap<readonly PodFacts[]>());

/** What an IP or a DNS name stands for, to a pod in `namespace`. */
export function resolveAddress(world: World, host: string, namespace?: string): Addressee | undefined {
  const byIp = /^\d|:/.test(host) && ipsOf(world).get(host.replace(/^\[|\]$/g, ''));
  if (byIp) return byIp;
  const service = world.service(serviceNamed(host, namespace));
  if (service) return service;
  const [, name, headless, own = namespace] = POD_OF_SERVICE.exec(host) ?? [];
  if (!name || !headless || !world.service({ kind: 'Service', namespace: own, name: headless })) return undefined;
  return world.pod({ kind: 'Pod', namespace: own, name });
}

/** The Service that a DNS name would be, whether or not it exists. `example.com` has that form too. */
export function serviceNamed(host: string, namespace?: string): ObjectRef | undefined {
  const [, name, own = namespace] = SERVICE_NAME.exec(host) ?? [];
  return name ? { kind: 'Service', namespace: own, name } : undefined;
}

/** The pods that serve a Service, or would if they were ready. */
export function podsBehind(world: World, service: ObjectRef): readonly PodFacts[] {
  const ofWorld = knownBackends(world);
  const known = ofWorld.get(service);
  if (known) return known;
  const pods = new Set(podsSelected(world, service.namespace, world.service(service)?.selector ?? {}));
  for (const { pod, ip } of world.endpointsOf(service) ?? []) {
    const listed = world.pod(pod ?? ipsOf(world).get(ip)?.ref);
    if (listed) pods.add(listed);
  }
  return ofWorld.set(service, [...pods]);
}

/** The workloads whose template a Service selects, whether or not they have pods. */
export function workloadsSelected(world: World, service: ObjectRef): WorkloadFacts[] {
  const selector = world.service(service)?.selector ?? {};
  return world.workloads.filter((workload) => {
    if (workload.ref.namespace !== service.namespace) return false;
    return selects(selector, templateLabelsOf(workload));
  });
}

/** A Service and all that serves it: a fault of any of them can explain a failed call. */
export function backendsOf(world: World, service: ObjectRef): ObjectRef[] {
  return [service, ...[...podsBehind(world, service), ...workloadsSelected(world, service)].map(({ ref }) => ref)];
}

export function podsSelected(world: World, namespace: string | undefined, selector: Labels): readonly PodFacts[] {
  const index = podsByLabel(world);
  const [fewest = []] = Object.entries(selector)
    .map(([key, value]) => index.get(`${namespace}/${key}=${value}`) ?? [])
    .sort((a, b) => a.length - b.length);
  const runs = fewest.filter(([pod]) => selects(selector, pod?.labels));
  return (runs.length === 1 && runs[0]) || runs.flat();
}

/** Runs of pods that have the same labels, by each label. Siblings share one object for them. */
function indexLabels(world: World): Map<string, PodFacts[][]> {
  const index = new Map<string, PodFacts[][]>();
  let run: PodFacts[] = [];
  for (const pod of world.pods) {
    const { labels = {}, ref } = pod;
    if (run[0]?.labels !== labels || run[0].ref.namespace !== ref.namespace) {
      run = [];
      for (const [key, value] of Object.entries(labels)) append(index, `${ref.namespace}/${key}=${value}`, run);
    }
    run.push(pod);
  }
  return index;
}

function indexIps(world: World): ReadonlyMap<string, Addressee> {
  const ips = new Map<string, Addressee>();
  // A finished pod has given its address back, and a host-network pod's is its node's.
  for (const pod of world.pods) {
    if (pod.hostNetwork || pod.phase === 'Succeeded' || pod.phase === 'Failed') continue;
    for (const ip of pod.ips) ips.set(ip, pod);
  }
  for (const service of world.services) for (const ip of service.clusterIps) ips.set(ip, service);
  return ips;
}
