// What a report says of the usage that was asked for.
import { kubeletStats } from '../../evidence/kubelet-stats';
import { topicKey } from '../../evidence/sources';
import type { PodUsage } from '../../evidence/usage';
import type { PodFacts } from '../../model/facts';
import type { Gauge } from '../../model/gauge';
import { sameRef } from '../../model/ref';
import { compareText } from '../../util/collections';
import type { World } from '../../world/world';
import { amountOf, readings, throttledShare, type Reading } from './readings';
import type { UsageRequest } from './requests';
import { volumeUsages } from './volumes';

export function gaugesOf(world: World, requests: readonly UsageRequest[]): Gauge[] {
  const isAsked = ({ pod }: { pod: PodFacts }): boolean =>
    requests.some(({ workload }) => sameRef(workload, world.rolloutOfPod(pod)));
  const ofVolumes = volumeUsages(world)
    .filter(isAsked)
    .map(({ pod, size: _size, ...figures }) => ({ workload: world.rolloutOfPod(pod), pod: pod.ref.name, ...figures }));
  const ofContainers = readings(world)
    .filter(isAsked)
    .flatMap((reading) => containerGauges(world, reading));
  return [...ofContainers, ...ofVolumes].sort((a, b) => compareText(a.pod, b.pod));
}

function containerGauges(world: World, { pod, container, cores, workingSetBytes, cfs }: Reading): Gauge[] {
  return (['cpu', 'memory'] as const).flatMap((resource) => {
    const used = resource === 'cpu' ? cores : workingSetBytes;
    if (used === undefined) return [];
    return {
      workload: world.rolloutOfPod(pod),
      pod: pod.ref.name,
      container: container.name,
      resource,
      used,
      request: amountOf(container.requests[resource]),
      limit: amountOf(container.limits[resource]),
      throttledShare: resource === 'cpu' ? throttledShare(cfs) : undefined,
    };
  });
}

/** At most one line. The metrics API is not missed where kubelets answer. */
export function usageGaps(world: World, requests: readonly UsageRequest[]): string[] {
  const whys = (some: readonly UsageRequest[]): string[] =>
    some.flatMap((request) =>
      request.type === 'kubelet-stats' && lacksFigures(world, request)
        ? kubeletStats.gap(request, 'it has no figures for these pods')
        : (world.observations.unanswered.find(({ topic }) => topic === topicKey(request))?.why ?? []),
    );
  const line = (words: string, reasons: readonly string[]): string[] =>
    reasons.length > 0 ? [`${words} (${[...new Set(reasons)].join('; ')})`] : [];
  const kubelets = requests.filter((request) => request.type === 'kubelet-stats');
  const stats = kubelets.flatMap((request) => (lacksFigures(world, request) ? [] : (world.answer(request) ?? [])));
  const refusals = whys(kubelets);
  const ofThrottling = stats.flatMap(({ throttlingGap }) => throttlingGap ?? []);
  if (stats.length > 0 && refusals.length === 0) return line('CPU throttling was not read', ofThrottling);
  if (stats.length > 0) return line('The usage of some pods was not read whole', [...refusals, ...ofThrottling]);
  if (requests.some((request) => request.type === 'pod-metrics' && world.answer(request)?.pods.length))
    return line('CPU throttling and the usage of volumes were not read', refusals);
  const isPending = kubelets.length > 0 && refusals.length === 0;
  return isPending ? [] : line('Usage against limits was not read', whys(requests));
}

/** The kubelet answered, but measured none of the pods. No figures are due of a pod in which nothing runs. */
function lacksFigures(world: World, request: Extract<UsageRequest, { type: 'kubelet-stats' }>): boolean {
  const hasFigures = ({ cfs, containers }: PodUsage): boolean =>
    !!cfs || containers.some(({ cores, workingSetBytes }) => (cores ?? workingSetBytes) !== undefined);
  const answer = world.answer(request);
  if (!answer || answer.pods.some(hasFigures)) return false;
  return request.pods.some((name) =>
    world
      .pod({ kind: 'Pod', namespace: request.workload.namespace, name })
      ?.containers.some(({ state }) => state?.type === 'running'),
  );
}
