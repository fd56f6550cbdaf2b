// Plays the input's rollouts, pod by pod, against the quotas and the nodes, until each is done or stuck.
import { isCurrentPod } from '../../analysis/current';
import type { NodeFacts, PodFacts, QuotaFacts } from '../../model/facts';
import { counted } from '../../util/format';
import { numberOf, objectOf, scalarOf, stringOf } from '../../util/json';
import type { Cluster } from './cluster';
import { nameOf, type Planned, type Prediction } from './planned';
import { asRunning, claimTemplatesOf, replicasOf, runsToCompletion, templatePathOf } from './pods';
import { isCounted, objectCost, podCost, Quotas } from './quotas';
import { closedTo, hostPortsOf, Scheduler } from './scheduler';

/** Of one workload. */
const MAX_PODS = 1000;

interface Rollout {
  about: Planned;
  pod: PodFacts;
  desired: number;
  maxSurge: number;
  maxUnavailable: number;
  old: PodFacts[];
  updated: PodFacts[];
  /** Absent where the scheduler's verdict cannot be foreseen, or is not asked for. */
  nodes?: readonly NodeFacts[];
  obstacle?: Pick<Prediction, 'speaker' | 'text'>;
}

/** `pods` are those that hold a place at the end. */
export function playRollouts(
  cluster: Cluster,
  future: ReadonlyMap<Planned, PodFacts>,
): { predictions: Prediction[]; pods: PodFacts[] } {
  const { now, planned } = cluster;
  const quotas = new Quotas(cluster);
  const scheduler = new Scheduler(
    now.nodes,
    now.pods.filter((pod) => isCounted(pod) && pod.deletedAt === undefined),
  );
  const release = (pod: PodFacts, about: Planned): void => {
    scheduler.remove(pod);
    quotas.charge(about.ref.namespace, podCost(pod, about, false), -1);
  };
  const livePods = ({ ref }: Planned): PodFacts[] =>
    now.podsOf(ref).filter((pod) => isCounted(pod) && isCurrentPod(now, pod));
  for (const about of planned)
    if (replicasOf(about.after) === 0) for (const pod of livePods(about)) release(pod, about);

  for (const { ref, after, hasNewPods } of planned) {
    if (replicasOf(after) === 0 && hasNewPods && templatePathOf(ref))
      cluster.gaps.add(`Did not check the pods of ${nameOf(ref)}: it has no replicas`);
    const limitsClaims = ({ ref: { namespace }, hard }: QuotaFacts): boolean =>
      namespace === ref.namespace &&
      Object.keys(hard).some((key) => /requests\.storage|persistentvolumeclaims/.test(key));
    if (claimTemplatesOf(after, ref).length > 0 && cluster.applied.quotas.some(limitsClaims))
      cluster.gaps.add(`Did not count the claims of ${nameOf(ref)} against the quota`);
  }

  const rollouts = [...future].map(([own, pod]) => {
    const workload = runsToCompletion(own.ref) ? undefined : now.workload(own.ref);
    // To apply a stuck rollout again leaves it stuck.
    const about = workload && workload.updated < workload.desired ? { ...own, hasNewPods: true } : own;
    const live = runsToCompletion(about.ref) ? [] : livePods(about);
    // Old pods that are not ready go first, whatever the strategy.
    const stays = ({ ready, node }: PodFacts): boolean => (about.hasNewPods ? !!ready : !!node);
    for (const each of live) if (!stays(each)) release(each, about);
    return rolloutOf(cluster, about, pod, live.filter(stays));
  });
  // A hook may have ended before the others start.
  rollouts.sort((a, b) => Number(runsToCompletion(b.about.ref)) - Number(runsToCompletion(a.about.ref)));

  const addPod = (rollout: Rollout): boolean => {
    const { about, pod, old, updated, nodes } = rollout;
    const { namespace, kind } = about.ref;
    const cost = podCost(pod, about, true);
    // A CronJob runs later, when other pods may have gone.
    const isAlone = kind === 'CronJob';
    const refusal = quotas.unspecified(pod) ?? quotas.refusal(namespace, cost, isAlone);
    const own = new Set(kind === 'DaemonSet' ? [...old, ...updated].map(({ node }) => node) : []);
    const free = nodes?.filter(({ ref }) => !own.has(ref.name)) ?? [];
    if (nodes?.length && free.length === 0) return false;
    const { node, verdict } =
      refusal || !nodes ? {} : (isAlone ? new Scheduler(nodes, []) : scheduler).place(pod, free);
    if (refusal) rollout.obstacle = { speaker: 'quota', text: refusal };
    else if (verdict) rollout.obstacle = { speaker: 'scheduler', text: verdict };
    if (refusal ?? verdict) return false;
    const placed = { ...asRunning(pod, node), ref: { ...pod.ref, name: `${pod.ref.name}${updated.length}` } };
    updated.push(placed);
    if (runsToCompletion(about.ref)) return true;
    scheduler.add(placed);
    quotas.charge(namespace, cost);
    return true;
  };
  const step = (rollout: Rollout): boolean => {
    const { about, old, updated, desired, maxSurge, maxUnavailable } = rollout;
    const total = old.length + updated.length;
    if (updated.length < desired && total < desired + maxSurge && addPod(rollout)) return true;
    const leaving =
      total > desired - maxUnavailable ? (old.pop() ?? (total > desired ? updated.pop() : undefined)) : undefined;
    if (leaving) release(leaving, about);
    return !!leaving;
  };
  // One rollout may free the room that another waits for.
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false;
    for (const rollout of rollouts) while (step(rollout)) hasMoved = true;
  }
  const stuck = rollouts.filter(({ updated, desired }) => updated.length < desired);
  return {
    predictions: [...stuck.flatMap((rollout) => predictionOf(cluster, rollout)), ...countObjects(cluster, quotas)],
    pods: scheduler.pods,
  };
}

function rolloutOf(cluster: Cluster, about: Planned, pod: PodFacts, live: PodFacts[]): Rollout {
  const { ref, after, hasNewPods } = about;
  const spec = objectOf(after.spec);
  const open =
    ref.kind === 'DaemonSet' && cluster.knows('Node') ? cluster.now.nodes.filter((node) => !closedTo(pod, node)) : [];
  const isIdle =
    spec.paused === true || spec.suspend === true || (!hasNewPods && (ref.kind === 'Job' || ref.kind === 'Pod'));
  const wanted = ref.kind === 'DaemonSet' ? open.length : replicasOf(after);
  if (wanted > MAX_PODS)
    cluster.gaps.add(`Did not look for room for the ${wanted} pods of ${nameOf(ref)}: over ${MAX_PODS}`);
  if (isIdle || wanted > MAX_PODS || about.change === 'unknown' || !cluster.knows('Pod', ref.namespace))
    return { about, pod, desired: 0, maxSurge: 0, maxUnavailable: 0, old: [], updated: [] };
  const strategy = objectOf(spec.strategy ?? spec.updateStrategy);
  const given = objectOf(strategy.rollingUpdate ?? strategy.canary);
  const share = (value: unknown, round: (count: number) => number): number => {
    const text = scalarOf(value) ?? '';
    return (text.endsWith('%') ? round((parseInt(text) * wanted) / 100) : numberOf(value)) || 0;
  };
  const surges = ref.kind === 'Deployment' || ref.kind === 'Rollout';
  const maxSurge = surges && strategy.type !== 'Recreate' ? share(given.maxSurge ?? '25%', Math.ceil) : 0;
  const unavailable =
    strategy.type === 'Recreate' ? wanted : share(given.maxUnavailable ?? (surges ? '25%' : 1), Math.floor);
  return {
    about,
    pod: hasNewPods ? pod : { ...pod, revisionHash: live[0]?.revisionHash },
    desired: wanted,
    maxSurge,
    maxUnavailable: Math.max(unavailable, maxSurge === 0 ? 1 : 0),
    old: hasNewPods ? live : [],
    updated: hasNewPods ? [] : live,
    nodes: hasNewPods || live.length < wanted ? nodesFor(cluster, about, pod, open) : undefined,
  };
}

function nodesFor(
  cluster: Cluster,
  { ref }: Planned,
  pod: PodFacts,
  open: readonly NodeFacts[],
): readonly NodeFacts[] | undefined {
  const name = stringOf(pod.placement.schedulerName) ?? 'default-scheduler';
  if (pod.node || pod.placement.schedulingGates || !cluster.knows('Node')) return undefined;
  const { nodes } = cluster.now;
  if (nodes.length === 0) cluster.gaps.add('Did not look for room for pods: the cluster has no nodes');
  else if (name !== 'default-scheduler')
    cluster.gaps.add(`Cannot tell whether the scheduler ${name} runs, or where it would place ${nameOf(ref)}`);
  else {
    const takesRoom = [pod.resources, ...pod.containers].some(
      ({ requests, limits }) => Object.keys({ ...requests, ...limits }).length > 0,
    );
    if (takesRoom || hostPortsOf(pod).length > 0) cluster.knows('Pod');
    return ref.kind === 'DaemonSet' ? open : nodes;
  }
  return undefined;
}

function predictionOf(cluster: Cluster, { about, obstacle, old, updated, desired, maxSurge }: Rollout): Prediction[] {
  if (!obstacle) return [];
  const { autoscaler } = cluster.state;
  if (obstacle.speaker === 'scheduler' && autoscaler && about.ref.kind !== 'DaemonSet') {
    cluster.gaps.add(
      `No node of today takes a pod of ${nameOf(about.ref)}, but ${autoscaler} may add one. ${obstacle.text}`,
    );
    return [];
  }
  const isSurge = maxSurge > 0 && old.length + updated.length >= desired;
  const notes = [
    isSurge &&
      `The old revision keeps its ${counted(old.length, 'pod')} until a new one is ready, so the rollout needs room for one more`,
    updated.length > 0 && `There is room for ${updated.length} of its ${counted(desired, 'pod')}`,
  ];
  const withoutSurge = { title: 'Replace pods without a surge', detail: 'Set maxSurge to 0 and maxUnavailable to 1.' };
  return [
    {
      about,
      ...obstacle,
      podOf: obstacle.speaker === 'scheduler' ? about.ref : undefined,
      // The scheduler may pack them better.
      isGuess: obstacle.speaker === 'scheduler' && updated.length > 0,
      evidence: notes.flatMap((text) => (text ? { text } : [])),
      fixes: isSurge && obstacle.speaker === 'quota' ? [withoutSurge] : [],
    },
  ];
}

function countObjects(cluster: Cluster, quotas: Quotas): Prediction[] {
  return cluster.planned.flatMap((about): Prediction[] => {
    const { ref, change, refusals } = about;
    if (change !== 'create' || ref.kind === 'Pod' || refusals.some(({ isOfPod }) => !isOfPod)) return [];
    const text = quotas.refusal(ref.namespace, objectCost(about));
    if (!text) quotas.charge(ref.namespace, objectCost(about));
    return text ? [{ about, speaker: 'quota', text, paths: [['metadata', 'name']] }] : [];
  });
}
