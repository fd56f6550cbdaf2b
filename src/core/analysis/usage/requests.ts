// Whose usage is read. A healthy workload's is read only while it is the target, so that watching costs nothing.
import type { CauseId } from '../../model/cause';
import type { PodFacts } from '../../model/facts';
import { isProblem, type Finding } from '../../model/finding';
import type { EvidenceRequest } from '../../model/observations';
import { distinctRefs, refKey, sameRef, type ObjectRef } from '../../model/ref';
import { compareText } from '../../util/collections';
import type { Scope } from '../../world/scope';
import type { World } from '../../world/world';
import { isCurrentPod } from '../current';
import { amountOf } from './readings';

/** At a time: that many nodes of one workload, or one node each of that many workloads. */
const MAX_KUBELETS = 3;
const MAX_PODS = 100;
const NEAR_LIMIT = 0.85;
const FROM_USAGE: readonly CauseId[] = ['container.cpu-throttled', 'container.memory-near-limit'];
/** Usage can explain these, or bears on their fixes. */
const BEARS_ON: readonly CauseId[] = [
  ...FROM_USAGE,
  'container.oom-killed',
  'probe.flapping',
  'probe.liveness-kills',
  'probe.readiness-failing',
  'volume.full',
];

export type UsageRequest = Extract<EvidenceRequest, { type: 'pod-metrics' | 'kubelet-stats' }>;

export function isUsageRequest(request: EvidenceRequest): request is UsageRequest {
  return request.type === 'pod-metrics' || request.type === 'kubelet-stats';
}

/** `findings` are those of the scope. */
export function usageRequests(world: World, { target }: Scope, findings: readonly Finding[]): UsageRequest[] {
  if (!world.canFetch) return [];
  const faults = findings.filter((finding) => isProblem(finding) && BEARS_ON.includes(finding.cause));
  // By name, so that the choice stays the same when an answer reorders the findings.
  const failing = faults.flatMap(({ subject }) => subject ?? []).sort((a, b) => compareText(refKey(a), refKey(b)));
  const targeted = target ? [world.rolloutOf(target), ...world.jobsOf(target).map(({ ref }) => ref)] : [];
  const workloads = distinctRefs([...targeted, ...failing])
    .filter((ref) => world.podsOf(ref).some((pod) => hasUsage(world, pod)))
    .slice(0, MAX_KUBELETS);
  // What one kubelet's answer finds or clears must not lead on to the next kubelet.
  const named = new Set(faults.flatMap(({ cause, pods }) => (FROM_USAGE.includes(cause) ? [] : pods.map(refKey))));
  const rank = ({ ref, ready }: PodFacts): number =>
    sameRef(ref, target) ? 0 : named.has(refKey(ref)) ? 1 : ready ? 3 : 2;
  return workloads.flatMap((workload) => {
    const loads = loadsOf(world, workload);
    const load = ({ ref }: PodFacts): number => loads.get(ref.name) ?? 0;
    const pods = world
      .podsOf(workload)
      .filter((pod) => hasUsage(world, pod))
      .sort((a, b) => rank(a) - rank(b) || load(b) - load(a) || compareText(a.ref.name, b.ref.name))
      .slice(0, MAX_PODS);
    return requestsFor(world, workload, pods, workloads.length === 1 ? MAX_KUBELETS : 1);
  });
}

/** The pods that the metrics API shows near a limit, with their highest share of one. Their kubelets can say more. */
function loadsOf(world: World, workload: ObjectRef): Map<string, number> {
  const { pods = [] } = world.answer({ type: 'pod-metrics', workload, pods: [], labelSelector: '' }) ?? {};
  return new Map(
    pods.map(({ name, containers }) => {
      const pod = world.pod({ kind: 'Pod', namespace: workload.namespace, name });
      const shares = containers.flatMap(({ name: container, cores = 0, workingSetBytes = 0 }) => {
        const { cpu, memory } = pod?.containers.find((each) => each.name === container)?.limits ?? {};
        return [cores / (amountOf(cpu) ?? Infinity), workingSetBytes / (amountOf(memory) ?? Infinity)];
      });
      return [name, Math.max(0, ...shares.filter((share) => share >= NEAR_LIMIT))];
    }),
  );
}

/** A container of it runs, or has run and will again. */
function hasUsage(world: World, pod: PodFacts): boolean {
  return (
    !!pod.node &&
    pod.phase !== 'Failed' &&
    isCurrentPod(world, pod) &&
    pod.containers.some(({ state, restarts }) => state?.type === 'running' || state?.type === 'terminated' || restarts)
  );
}

function requestsFor(world: World, workload: ObjectRef, pods: readonly PodFacts[], maxNodes: number): UsageRequest[] {
  const names = (some: readonly PodFacts[]): string[] => some.map(({ ref }) => ref.name);
  // A kubelet that has stopped reporting would only be waited for.
  const nodes = [...new Set(pods.flatMap(({ node }) => node ?? []))]
    .filter((node) => !world.node(node)?.conditions.Ready?.isUnknown)
    .slice(0, maxNodes);
  const labelSelector = Object.entries(pods[0]?.labels ?? {})
    .filter(([key, value]) => /^[\w.-]*$/.test(value) && pods.every(({ labels }) => labels?.[key] === value))
    .map(([key, value]) => `${key}=${value}`)
    .join();
  return [
    { type: 'pod-metrics', workload, pods: names(pods), labelSelector },
    ...nodes.map((node): UsageRequest => {
      const onNode = pods.filter((pod) => pod.node === node);
      const hasLimits = onNode.some(({ containers }) => containers.some(({ limits }) => limits.cpu ?? limits.memory));
      return { type: 'kubelet-stats', workload, node, pods: names(onNode), hasLimits };
    }),
  ];
}
