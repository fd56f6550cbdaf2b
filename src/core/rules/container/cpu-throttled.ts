import { containerWords } from '../../analysis/container-words';
import { changesIn, fieldEvidence, messageEvidence, usageEvidence } from '../../analysis/evidence';
import { answerBefore, failureOf, PROBE_KINDS, type ProbeFailure } from '../../analysis/probes/failures';
import { probeKills } from '../../analysis/probes/kills';
import { standingError, wasReady } from '../../analysis/probes/unready';
import { deadlineOf } from '../../analysis/rollouts/blockers';
import { isRelaxation } from '../../analysis/rollouts/changes';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { amountOf, podUsages, readings, throttledShare } from '../../analysis/usage/readings';
import type { CfsCounters, PodUsage } from '../../evidence/usage';
import { rollBack } from '../../fixes/common';
import { busiest, raiseLimit, withHeadroom } from '../../fixes/limits';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import type { Change, Evidence, Severity } from '../../model/finding';
import { amountText, percent } from '../../util/amount';
import type { World } from '../../world/world';
import { CONTAINER_EFFECTS } from '../container-errors';
import type { Rule } from '../rule';

const CFS_PERIOD_SECONDS = 0.1;
/** Of the limit. Far above it, the node does not enforce limits. */
const LOAD = { busy: 0.5, pinned: 0.85, unenforced: 1.3 };
/** Of the periods in which it ran. */
const SHARE = { notable: 0.25, heavy: 0.5 };
/** Many programs take all that they may while they start. */
const START_UP_SECONDS = 120;
const SETTLE_SECONDS = 30;
/** After a burst, the kubelet sends a pod's events five minutes apart. */
const RECENT_SECONDS = 360;
const REPEATS = 5;
/** Twice a tiny limit is still too little. */
const LEAST_USEFUL_CORES = 0.25;

interface Throttling {
  pod: PodFacts;
  container: ContainerFacts;
  limit: number;
  cores: number;
  cfs?: CfsCounters;
  /** The figures are the means of all the pod's runs. */
  isOfAllRuns?: boolean;
}

/** What it costs the container. */
interface Harm {
  words: string;
  severity: Severity;
  failure?: ProbeFailure;
}

export const cpuThrottled: Rule = {
  cause: 'container.cpu-throttled',
  about: {
    when: 'A container is held at its CPU limit now, by the [usage](changes.md#usage-against-limits) that was read. An error if its probes time out or kill it before it has started, a warning if it serves and is throttled in half of its periods, and otherwise `info`',
    notFor: 'Mild throttling, throttling that is over, a probe that gets a wrong answer',
  },
  explains: [...CONTAINER_EFFECTS, 'probe.flapping'],
  detect: (world) =>
    [...podUsages(world)].flatMap(([pod, usage]) =>
      pod.containers.flatMap((container) => {
        const throttling = throttlingOf(world, pod, container, usage);
        return (throttling && describe(world, throttling)) ?? [];
      }),
    ),
};

function throttlingOf(world: World, pod: PodFacts, container: ContainerFacts, usage: PodUsage): Throttling | undefined {
  const limit = amountOf(container.limits.cpu);
  if (!limit) return undefined;
  const { cores, cfs } = readings(world).find((each) => each.pod === pod && each.container === container) ?? {};
  const own = cores === undefined ? undefined : { pod, container, limit, cores, cfs };
  // A container that is killed again and again seldom has figures of its own. Its pod's are as good, if it is alone there.
  const isAlone = pod.containers.every((each) => each === container || each.role === 'init');
  const { periods = 0, cpuSeconds } = usage.cfs ?? {};
  if (!isAlone || !cpuSeconds || throttledShare(usage.cfs) === undefined) return own;
  if ((cores && throttledShare(cfs) !== undefined) || !probeKills(world).some((kill) => kill.pod === pod)) return own;
  return {
    pod,
    container,
    limit,
    cores: cpuSeconds / (periods * CFS_PERIOD_SECONDS),
    cfs: usage.cfs,
    isOfAllRuns: true,
  };
}

/** The counters cover the whole run, so only its present use of CPU shows that the throttling goes on. */
function isThrottledNow({ limit, cores, cfs }: Throttling): boolean {
  const [load, share] = [cores / limit, throttledShare(cfs)];
  if (load >= LOAD.pinned) return share === undefined ? load < LOAD.unenforced : share > 0;
  return load >= LOAD.busy && (share ?? 0) >= SHARE.notable;
}

function harmTo(world: World, throttling: Throttling): Harm | undefined {
  const { pod, container, limit, cores } = throttling;
  const kill = probeKills(world).find((each) => each.pod === pod && each.container === container);
  const failures = PROBE_KINDS.flatMap((kind) => failureOf(world, pod.ref, container.name, kind) ?? [])
    .filter(({ kind, message }) => (kill ? kind === kill.kind : (world.ageOf(message) ?? 0) < RECENT_SECONDS))
    .map((failure) => answerBefore(world, failure));
  const timeout = failures.find(({ outcome }) => outcome === 'times out');
  const isSlowToStart =
    failures.every(({ isRefused }) => isRefused) &&
    cores >= limit * LOAD.pinned &&
    standingError(world.log(pod.ref, container.name) ?? []).length === 0;
  const failure = timeout ?? failures[0];
  if (!timeout && !isSlowToStart) return undefined;
  if (kill) {
    const words = `its ${kill.kind} probe ${timeout ? 'times out and kills it' : 'kills it before it answers'}`;
    return { words, failure, severity: kill.run?.isUpAgain ? 'warning' : 'error' };
  }
  if (!container.ready) {
    const words = timeout ? `its ${timeout.kind} probe times out` : 'it is not ready';
    return { words, failure, severity: severityOfUnready(world, throttling, !!timeout) };
  }
  const { count = 1, lastAt = 0 } = timeout?.message ?? {};
  const readyAt = pod.readyChangedAt ?? 0;
  // The timeouts of a slow start ended as it became ready.
  const wasOfStart =
    lastAt <= readyAt && uptimeOf(world, container) - (world.secondsSince(readyAt) ?? 0) < START_UP_SECONDS;
  if (!timeout || wasOfStart) return undefined;
  return { words: `its ${timeout.kind} probe times out`, failure, severity: count >= REPEATS ? 'error' : 'warning' };
}

/** A port that is still closed says less than a timeout, and a limit that was just lowered says more. */
function severityOfUnready(world: World, { pod, container }: Throttling, timesOut: boolean): Severity {
  const uptime = uptimeOf(world, container);
  if (timesOut && wasReady(pod, container)) return 'error';
  if (stepThatBrought(world, pod, lowersLimit)?.changes.some(lowersLimit))
    return uptime < (timesOut ? SETTLE_SECONDS : START_UP_SECONDS) ? 'info' : 'error';
  if (uptime < START_UP_SECONDS) return 'info';
  return timesOut || uptime > deadlineOf(world.workload(world.rolloutOfPod(pod))) ? 'error' : 'warning';
}

function lowersLimit(change: Change): boolean {
  return change.label.endsWith('cpu limit') && !isRelaxation(change);
}

function uptimeOf(world: World, { state }: ContainerFacts): number {
  return (state?.type === 'running' && world.secondsSince(state.startedAt)) || 0;
}

function severityOf(world: World, throttling: Throttling, harm: Harm | undefined): Severity | undefined {
  const { pod, container, limit, cores, cfs } = throttling;
  const share = throttledShare(cfs) ?? 0;
  // Bursts are throttled at a low mean too, but the counters cannot tell them from the past. That is only a lead.
  if (!isThrottledNow(throttling)) return harm && share >= SHARE.heavy ? 'info' : undefined;
  if (harm) return harm.severity;
  const isPinned = cores >= limit * LOAD.pinned;
  // Work that runs to its end is expected to take all that it may.
  const serves = container.ready && container.role !== 'init' && pod.restartPolicy === 'Always';
  if (isPinned && share >= SHARE.heavy && serves && uptimeOf(world, container) >= START_UP_SECONDS) return 'warning';
  return isPinned || share >= SHARE.heavy ? 'info' : undefined;
}

function describe(world: World, throttling: Throttling): Detection | undefined {
  const { pod, container, limit, cores, cfs } = throttling;
  const harm = harmTo(world, throttling);
  const severity = severityOf(world, throttling, harm);
  if (!severity) return undefined;
  const [share, isNow] = [throttledShare(cfs), isThrottledNow(throttling)];
  const step = stepThatBrought(world, pod, lowersLimit);
  const held = `${containerWords(container.name)} ${isNow ? 'is' : 'has been'} throttled at its CPU limit of ${container.limits.cpu}`;
  const isProven = share !== undefined && (!harm || harm.failure?.outcome === 'times out');
  const wanted = withHeadroom('cpu', busiest(world, pod, container, 'cpu')?.used);
  return {
    subject: pod.ref,
    container: container.name,
    severity,
    tier: severity === 'error' ? undefined : 'secondary',
    certainty: isNow ? (isProven ? 'confirmed' : 'likely') : 'possible',
    brief: `CPU throttled at ${container.limits.cpu}`,
    summary: isNow
      ? `${held}${harm ? `, and ${harm.words}` : ''}.`
      : `${held}, but uses only ${amountText('cpu', cores)} now.`,
    evidence: [
      ...figures(throttling),
      fieldEvidence(pod, [...container.specPath, 'resources', 'limits'], `CPU limit: ${container.limits.cpu}`),
      ...(harm?.failure ? [messageEvidence(harm.failure.message)] : []),
      ...changesIn(step, 'resources', container.name),
    ],
    toSettle:
      isNow && share !== undefined ? undefined : 'See whether nr_throttled grows in its /sys/fs/cgroup/cpu.stat.',
    measured: { usedCores: cores, limitCores: limit, ...(share !== undefined && { throttledShare: share }) },
    fixes: [
      ...(severity === 'info' ? [] : rollBack(world, step)),
      raiseLimit(world, pod, container, {
        resource: 'cpu',
        raised: Math.max(limit * 2, wanted, LEAST_USEFUL_CORES),
        detail:
          'A throttled container does not show how much it wants. If it takes all of that too, look for a busy loop.',
      }),
    ],
  };
}

function figures({ pod, limit, cores, cfs, isOfAllRuns }: Throttling): Evidence[] {
  const share = throttledShare(cfs);
  const counted = `${percent(share ?? 0)} of the periods in which it ran (${cfs?.throttledPeriods} of ${cfs?.periods})`;
  const used = `${amountText('cpu', cores)}, ${percent(cores / limit)} of its limit`;
  return [
    usageEvidence(
      isOfAllRuns ? `While it ran, pod ${pod.ref.name} used ${used}` : `In pod ${pod.ref.name} it uses ${used}`,
    ),
    ...(share === undefined
      ? []
      : [usageEvidence(`Since ${isOfAllRuns ? 'the pod' : 'it'} started, it was throttled in ${counted}`)]),
  ];
}
