// How a repair is going, from what the cluster shows now and what it showed when the fix was applied.
import { isCurrentPod } from '../analysis/current';
import { failedRuns } from '../analysis/failed-runs';
import { currentPods } from '../analysis/rollouts/revisions';
import { isUnfinished } from '../analysis/rollouts/state';
import type { Action } from '../model/action';
import type { PodFacts, WorkloadFacts } from '../model/facts';
import { chainsOf, isProblem, type Finding, type Fix } from '../model/finding';
import { distinctRefs, refKey, sameRef, type ObjectRef } from '../model/ref';
import { counted, duration } from '../util/format';
import type { World } from '../world/world';
import { deletePods } from './common';
import { streamProgress } from './stream-progress';

/** For a change to reach its controller, and the rules to see the result. */
const REACTION_SECONDS = 45;
/** The kubelet's longest back-off, and a minute. */
const PATIENCE_SECONDS = 360;
/** The longest back-off of a controller whose pods are refused. */
const CONTROLLER_BACK_OFF_MS = 1_000_000;
/** A run that starts this soon after a change may not have met it yet. */
const PROPAGATION_MS = 2000;
/** Admission goes by a quota's status, which its controller copies from the spec. */
const QUOTA_SYNC_MS = 10_000;
const RETRY_MARK = 'watchglass/retry-at';

export interface Baseline {
  finding: Finding;
  /** By the cluster's clock. */
  appliedAt: number;
  /** Of the finding and its effects. */
  subjects: readonly ObjectRef[];
  /** Workloads that got a new template. Their old pods may go on failing until they are replaced. */
  rolled: readonly ObjectRef[];
  podUids: ReadonlySet<string | undefined>;
  /** The finding's effects, which can outlast it by a back-off. */
  effectIds: ReadonlySet<string>;
  /** Workloads that were meant to have pods. */
  running: readonly ObjectRef[];
  /** How long its containers lasted before they failed. */
  failedAfterSeconds: number;
}

export interface Progress {
  state: 'applied' | 'waiting' | 'recovered' | 'failed' | 'gone';
  text: string;
  /** Skips the back-off. */
  retry?: Fix;
}

export function baselineOf(
  world: World,
  findings: readonly Finding[],
  start: Pick<Baseline, 'finding' | 'appliedAt' | 'rolled'>,
): Baseline {
  const chain = chainsOf(findings).find((each) => each.some(({ id }) => id === start.finding.id)) ?? [start.finding];
  const subjects = distinctRefs(chain.flatMap(({ subject }) => subject ?? []));
  const pods = subjects.flatMap((subject) => podsOf(world, subject));
  const failing = new Set(start.finding.pods.map(refKey));
  const runs = failedRuns(world).filter(({ pod }) => failing.has(refKey(pod.ref)));
  return {
    ...start,
    subjects,
    podUids: new Set(pods.map(({ uid }) => uid)),
    effectIds: new Set(chain.map(({ id }) => id)),
    running: subjects.filter((subject) => servers(world.workload(subject)) > 0),
    failedAfterSeconds: runs.reduce((longest, { seconds = 0 }) => Math.max(longest, seconds), 0),
  };
}

export function progressOf(world: World, findings: readonly Finding[], baseline: Baseline): Progress {
  if (baseline.finding.route !== undefined) return streamProgress(world, baseline.finding, baseline.appliedAt);
  const subjects = new Set(baseline.subjects.map(refKey));
  const problems = findings.filter((each) => isProblem(each) && each.subject && subjects.has(refKey(each.subject)));
  const workloads = baseline.subjects.flatMap((subject) => world.workload(subject) ?? []);
  const [pending] = baseline.subjects.flatMap((subject) => stillToCome(world, subject) ?? []);
  if (problems.length === 0 && !pending) return withoutFault(world, workloads, baseline);

  const seconds = world.secondsSince(firstTryAt(world, baseline)) ?? 0;
  const own = problems.find(({ id }) => id === baseline.finding.id);
  const isFresh = ({ pods }: Finding): boolean => pods.some((ref) => hasTriedSince(world, world.pod(ref), baseline));
  if (own && (isFresh(own) || isRefusedAgain(world, baseline) || (own.pods.length === 0 && seconds > REACTION_SECONDS)))
    return { state: 'failed', text: own.summary };
  const other = problems.find(
    (each) => !each.causedBy && !baseline.effectIds.has(each.id) && isOwnFault(world, each, baseline),
  );
  if (other && !own) return { state: 'failed', text: `That cause is gone, but there is another. ${other.summary}` };

  const retry = skipBackOff(world, workloads, baseline);
  const [left] = own ? [own] : problems;
  if (left && seconds > PATIENCE_SECONDS)
    return { state: 'failed', text: `It has not helped in ${duration(seconds)}. ${left.summary}`, retry };
  if (own)
    return {
      state: 'applied',
      text: retry ? 'Nothing has tried again since.' : 'Waiting for it to take effect.',
      retry,
    };
  return {
    state: 'waiting',
    text: retry ? 'The next try comes after a back-off, which can take minutes.' : (pending ?? ''),
    retry,
  };
}

/**
 * When the fix was first put to the test, or will be at the latest. A controller whose pods were refused does not
 * notice a new quota or account: it tries again after its back-off.
 */
function firstTryAt(world: World, { finding, rolled, subjects, podUids, appliedAt }: Baseline): number {
  if (!isRefusal(finding) || rolled.length > 0) return appliedAt;
  return subjects
    .flatMap((subject) => podsOf(world, subject))
    .filter(({ uid }) => !podUids.has(uid))
    .reduce((first, { createdAt = appliedAt }) => Math.min(first, createdAt), appliedAt + CONTROLLER_BACK_OFF_MS);
}

function isRefusedAgain(world: World, { finding, appliedAt }: Baseline): boolean {
  return (
    isRefusal(finding) &&
    world.messages.some(
      ({ reason, subject, lastAt = 0 }) =>
        reason === 'FailedCreate' &&
        lastAt > appliedAt + QUOTA_SYNC_MS &&
        subject &&
        sameRef(world.rolloutOf(subject), finding.subject ?? undefined),
    )
  );
}

function isRefusal({ cause }: Finding): boolean {
  return cause.startsWith('admission.');
}

/** No fault shows in a workload that has no pods, nor in one that has yet to get as far as it did before. */
function withoutFault(world: World, workloads: readonly WorkloadFacts[], baseline: Baseline): Progress {
  const { finding, running, subjects, appliedAt, failedAfterSeconds } = baseline;
  const gone = running.find((ref) => servers(world.workload(ref)) === 0);
  if (gone) {
    const how = world.workload(gone) ? 'scaled to zero' : 'deleted';
    return { state: 'gone', text: `${gone.name} was ${how}, so nothing shows whether it helped.` };
  }
  // Twice the memory keeps a leak going for twice as long.
  const needed = failedAfterSeconds * (finding.cause === 'container.oom-killed' ? 2 : 1);
  const before = `It used to fail after ${duration(failedAfterSeconds)}`;
  if (needed > PATIENCE_SECONDS)
    return { state: 'recovered', text: `${recovery(workloads)} ${before}, so look again later.` };
  const hasLasted = (since: number | undefined): boolean => (world.secondsSince(since) ?? Infinity) >= needed;
  const starts = subjects
    .flatMap((subject) => podsOf(world, subject))
    .flatMap(({ containers }) => containers)
    .flatMap(({ state }) => (state?.type === 'running' ? [state.startedAt] : []));
  return needed === 0 || (hasLasted(appliedAt) && (starts.length === 0 || starts.some(hasLasted)))
    ? { state: 'recovered', text: recovery(workloads) }
    : { state: 'waiting', text: `No fault shows now. ${before}, so it is too early to tell.` };
}

/** What it lacks to be well, in words. A cause that is gone is not yet a pod that runs. */
function stillToCome(world: World, subject: ObjectRef): string | undefined {
  const workload = world.workload(subject);
  const isUp = ({ ready, phase }: PodFacts): boolean => !!ready || phase === 'Succeeded';
  if (!workload) {
    const slow = podsOf(world, subject).find((pod) => isCurrentPod(world, pod) && !isUp(pod));
    return slow && `Pod ${slow.ref.name} is not ready.`;
  }
  const { kind, ref, desired, updated, available, paused, conditions } = workload;
  if (kind === 'CronJob') return undefined;
  if (kind === 'Job') {
    const hasBegun = paused || conditions.Complete?.holds || world.podsOf(ref).some(isUp);
    return hasBegun ? undefined : `${ref.name} has no running pod.`;
  }
  return isUnfinished(workload) || available < desired
    ? `${ref.name} has ${updated}/${desired} updated and ${available} available.`
    : undefined;
}

function servers(workload: WorkloadFacts | undefined): number {
  return !workload || workload.kind === 'Job' || workload.kind === 'CronJob' ? 0 : workload.desired;
}

function recovery(workloads: readonly WorkloadFacts[]): string {
  const serving = workloads.filter((workload) => servers(workload) > 0).slice(0, 3);
  const counts = serving.map(({ ref, available, desired }) => `${ref.name} has ${available}/${desired} available`);
  return counts.length > 0 ? `No fault is left, and ${counts.join('; ')}.` : 'No fault is left.';
}

function podsOf(world: World, subject: ObjectRef): readonly PodFacts[] {
  const pod = world.pod(subject);
  return pod ? [pod] : world.podsOf(subject);
}

/** It is new, or a run of it has both begun and failed since the fix. */
function hasTriedSince(world: World, pod: PodFacts | undefined, baseline: Baseline): boolean {
  if (!pod) return false;
  if (!baseline.podUids.has(pod.uid)) return true;
  if (isBeingReplaced(world, pod, baseline)) return false;
  return pod.containers
    .flatMap(({ state, lastTermination }) => [state?.type === 'terminated' ? state : undefined, lastTermination])
    .some((run) => run && run.exitCode !== 0 && (run.startedAt ?? 0) > baseline.appliedAt + PROPAGATION_MS);
}

function isBeingReplaced(world: World, { ref }: PodFacts, { rolled }: Baseline): boolean {
  return rolled.map(refKey).includes(refKey(world.rolloutOf(ref)));
}

/** When a cause goes, what it explained is told in vaguer words until the next try. That is no other fault. */
function isOwnFault(world: World, { cause, pods }: Finding, baseline: Baseline): boolean {
  if (pods.length === 0) return cause !== 'rollout.stalled';
  return pods.some((ref) => hasTriedSince(world, world.pod(ref), baseline));
}

function skipBackOff(world: World, workloads: readonly WorkloadFacts[], baseline: Baseline): Fix | undefined {
  const resting = (workload: WorkloadFacts): string[] =>
    currentPods(world, workload)
      .filter((pod) => isCurrentPod(world, pod) && baseline.podUids.has(pod.uid) && isBackingOff(pod))
      .flatMap((pod) => (isBeingReplaced(world, pod, baseline) ? [] : pod.ref.name));
  // A Job counts a deleted pod as a failure.
  const deletions = workloads.filter(servers).flatMap((workload) => deletePods(workload.ref, resting(workload)));
  const count = deletions.reduce((sum, { alike = [] }) => sum + 1 + alike.length, 0);
  if (count > 0) {
    const detail = 'Their replacements start at once. What they keep in an emptyDir is lost.';
    return { title: `Skip the back-off: recreate ${counted(count, 'pod')}`, detail, actions: deletions };
  }
  const refused = isRefusal(baseline.finding) ? workloads.flatMap((each) => lacking(world, each)) : [];
  const annotations = { [RETRY_MARK]: new Date(baseline.appliedAt).toISOString() };
  const actions = refused.map((target): Action => ({ type: 'annotate', target, annotations }));
  const detail = 'A controller tries again at once when its object is touched.';
  return actions.length > 0 ? { title: 'Skip the back-off: make the controller try now', detail, actions } : undefined;
}

function isBackingOff({ ready, containers }: PodFacts): boolean {
  return (
    !ready &&
    containers.some(({ state }) =>
      state?.type === 'waiting'
        ? state.reason?.endsWith('BackOff')
        : state?.type === 'terminated' && state.exitCode !== 0,
    )
  );
}

/** Whichever object is short of the pods that it was refused. */
function lacking(world: World, workload: WorkloadFacts): ObjectRef[] {
  const [creator = workload] = world.revisionsOf(workload.ref);
  return creator.existing < creator.desired && workload.kind !== 'CronJob' ? [creator.ref] : [];
}
