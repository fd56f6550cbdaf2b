import { containerWords } from '../../analysis/container-words';
import { isCurrentPod } from '../../analysis/current';
import { changesIn, fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { failedRunOf } from '../../analysis/failed-runs';
import { failureOf, probeFailures, settingEvidence, type ProbeFailure } from '../../analysis/probes/failures';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, Message, PodFacts, Probe } from '../../model/facts';
import { append } from '../../util/collections';
import { duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isOfProbe, UNREADY_EFFECTS } from './failing';

/** There must be failures enough to take the pod out this many times. */
const MIN_OUTAGES = 3;
const MIN_FAILURES = 5;
/** The share of probes that fail: below it they are strays, and above it they are one outage. */
const SHARE = { least: 0.05, most: 0.8 };
/** An event that began with a run counts that run's start, which may have taken this long. */
const START_UP_SECONDS = 120;
/** Readiness that holds for half as long as it flapped, within these limits, has settled. */
const SETTLED_SECONDS = { least: 60, most: 600 };
/** Losses of readiness that are further back are separate outages. */
const RECENT_SECONDS = 1800;
/** Event times are whole seconds. */
const SLACK_MS = 2000;

export const flapping: Rule = {
  cause: 'probe.flapping',
  about: {
    when: 'Readiness keeps coming and going, also if the pod is Ready now: its events count enough failed probes for three outages, with passes between them, and its Ready condition changed lately; or the sidebar saw it stop being Ready three times in 30 minutes. `info` if only events show it, and one outage and a stray failure could explain their counts',
    notFor:
      'One outage, failures during start-up or between crashes, stray failures that never made it unready, readiness that has settled',
    isSymptom: true,
  },
  explains: [...UNREADY_EFFECTS, 'service.no-endpoints'],
  replaces: ['probe.readiness-failing'],
  detect(world) {
    const seen = fromJournal(world);
    const isSeen = ({ pod }: ProbeFailure): boolean => seen.some(({ subject }) => subject === pod?.ref);
    return [
      ...seen,
      ...probeFailures(world).flatMap((failure) => (!isSeen(failure) && describe(world, failure)) || []),
    ];
  },
};

/** While the cluster is watched, each loss is known, and needs no event. */
function fromJournal(world: World): Detection[] {
  const losses = new Map<PodFacts, number[]>();
  for (const { type, isFailure, subject, at } of world.observations.journal?.entries ?? []) {
    const pod =
      type === 'readiness' && isFailure && (world.secondsSince(at) ?? 0) < RECENT_SECONDS && world.pod(subject);
    if (pod) append(losses, pod, at);
  }
  return [...losses].flatMap(([pod, earlier]): Detection[] => {
    const { containers, ready, readyChangedAt = 0 } = pod;
    const probed = containers.filter(({ probes }) => probes.readiness);
    const failure = probed.map(({ name }) => failureOf(world, pod.ref, name, 'readiness')).find(Boolean);
    const container = failure?.container ?? probed[0];
    // A restart takes a pod out too.
    const startedAt = Math.max(
      ...containers.map(({ state }) => (state?.type === 'waiting' ? Infinity : (state?.startedAt ?? 0))),
    );
    const times = [...earlier, ...(ready ? [] : [readyChangedAt])].filter((at) => at > startedAt);
    const [since] = times;
    if (!container || since === undefined || times.length < MIN_OUTAGES || !isCurrentPod(world, pod)) return [];
    const seconds = (readyChangedAt - since) / 1000;
    if (hasSettled(world, readyChangedAt, seconds) || containers.some((each) => failedRunOf(world, pod, each)))
      return [];
    const lost = `${times.length} times in ${duration(seconds)}`;
    return [
      {
        ...common(world, pod, container, failure?.outcome),
        certainty: 'confirmed',
        summary: `${containerWords(container.name)} keeps losing its readiness: ${lost}${failure ? `, as its probe ${failure.outcome}` : ''}.`,
        evidence: [
          fieldEvidence(pod, pod.conditions.Ready?.path ?? ['status'], `It was seen to stop being Ready ${lost}`),
          ...(failure ? [messageEvidence(failure.message)] : []),
          ...settingEvidence({ kind: 'readiness', pod, container }),
          ...changesIn(stepThatBrought(world, pod, isOfProbe), 'probe', container.name),
        ],
        since,
        measured: { outages: times.length, seconds },
      },
    ];
  });
}

function hasSettled(world: World, changedAt: number, flappedSeconds: number): boolean {
  const settledSeconds = Math.min(SETTLED_SECONDS.most, Math.max(SETTLED_SECONDS.least, flappedSeconds / 2));
  return (world.secondsSince(changedAt) ?? 0) > settledSeconds;
}

function common(
  world: World,
  pod: PodFacts,
  { name, probes }: ContainerFacts,
  outcome: string | undefined,
): Pick<Detection, 'subject' | 'container' | 'severity' | 'brief' | 'fixes'> {
  return {
    subject: pod.ref,
    container: name,
    severity: 'error',
    brief: 'readiness comes and goes',
    fixes: [
      ...rollBack(world, stepThatBrought(world, pod, isOfProbe)),
      outcome === 'times out'
        ? {
            title: 'Find what stalls it, or give the probe more time',
            detail: `The probe waits ${probes.readiness?.timeoutSeconds} s. Load, CPU throttling and garbage collection delay an answer.`,
          }
        : {
            title: 'Find what its health check depends on that comes and goes',
            detail: 'Each time, the pod leaves its Services and the other pods take its load.',
          },
    ],
  };
}

function describe(world: World, failure: ProbeFailure): Detection | undefined {
  const { kind, pod, container, probe, message, outcome } = failure;
  if (kind !== 'readiness' || !pod?.readyChangedAt || !container || !probe) return undefined;
  if (container.state?.type !== 'running' || failedRunOf(world, pod, container)) return undefined;
  const tally = failuresSinceStartUp(world, pod, container, probe);
  if (!tally) return undefined;
  const { count, firstAt, lastAt } = tally;
  const changedAt = pod.readyChangedAt;
  const seconds = (lastAt - firstAt) / 1000;
  const turnSeconds =
    outcome === 'times out' ? Math.max(probe.periodSeconds, probe.timeoutSeconds) : probe.periodSeconds;
  const share = count / (seconds / turnSeconds + 1);
  const ofThisOutage = pod.ready ? 0 : Math.max(0, (lastAt - changedAt) / 1000 / turnSeconds);
  const hasRecurred =
    count - ofThisOutage - tally.ofStartUp >= Math.max(MIN_FAILURES, MIN_OUTAGES * probe.failureThreshold);
  const steadySeconds = world.secondsSince(changedAt) ?? 0;
  if (!hasRecurred || share < SHARE.least || share > SHARE.most) return undefined;
  if (changedAt <= firstAt || hasSettled(world, changedAt, seconds)) return undefined;
  const step = stepThatBrought(world, pod, isOfProbe);
  const state = pod.ready ? 'Ready again' : 'Not ready';
  const outageEnd = Math.min(lastAt, changedAt);
  const outageStart = outageEnd - count * turnSeconds * 1000 - SLACK_MS;
  const strays = tally.knownTimes.filter((at) => at < outageStart || at > outageEnd).length;
  // An unready pod's outage is not in the count that recurred, and at a threshold of 1 a stray is an outage too.
  const mayBeOneOutage = pod.ready && probe.failureThreshold > 1 && strays <= 1;
  return {
    ...common(world, pod, container, outcome),
    ...(mayBeOneOutage && { severity: 'info', brief: 'readiness was lost at least once' }),
    certainty: 'likely',
    summary: `${containerWords(container.name)} ${mayBeOneOutage ? 'lost its readiness at least once' : 'keeps losing its readiness'}: its probe (${probe.action}) ${outcome} on and off, ${count} times in ${duration(seconds)}.`,
    evidence: [
      messageEvidence(message),
      fieldEvidence(pod, pod.conditions.Ready?.path ?? ['status'], `${state} for only ${duration(steadySeconds)}`),
      {
        text: `About ${Math.round(share * 100)}% of its probes failed, and ${probe.failureThreshold} in a row make it unready`,
      },
      ...settingEvidence(failure),
      ...changesIn(step, 'probe', container.name),
    ],
    toSettle: `Watch it change: kubectl get pod ${pod.ref.name} --watch`,
    since: firstAt,
    measured: { failures: count, seconds },
  };
}

/** The kubelet keeps one event for each answer, with only its count and its first and last times. */
function failuresSinceStartUp(
  world: World,
  pod: PodFacts,
  { name, state, restarts }: ContainerFacts,
  { initialDelaySeconds, periodSeconds }: Probe,
): { count: number; ofStartUp: number; firstAt: number; lastAt: number; knownTimes: number[] } | undefined {
  const periodMs = periodSeconds * 1000;
  const events = world
    .messagesAbout(pod)
    .filter(({ container, text }) => container === name && text.includes('Readiness probe '))
    .sort((a, b) => (a.firstAt ?? 0) - (b.firstAt ?? 0));
  let startingUntil = (state?.type === 'running' ? (state.startedAt ?? 0) : 0) + initialDelaySeconds * 1000 + periodMs;
  let ofStartUp = 0;
  const later: Message[] = [];
  for (const event of events) {
    const { firstAt = 0, lastAt = firstAt, count = 1 } = event;
    if (firstAt > startingUntil + SLACK_MS) {
      later.push(event);
      continue;
    }
    const unbrokenUntil = firstAt + count * periodMs;
    startingUntil = Math.max(startingUntil, Math.min(unbrokenUntil, lastAt + periodMs));
    if (lastAt <= unbrokenUntil + SLACK_MS) continue;
    // The same answer came again after the start.
    ofStartUp += Math.min(count, ((restarts + 1) * START_UP_SECONDS) / periodSeconds);
    later.push(event);
  }
  const [first] = later;
  if (first?.firstAt === undefined) return undefined;
  const count = later.reduce((sum, event) => sum + (event.count ?? 1), 0);
  const times = new Set(later.flatMap(({ firstAt = 0, lastAt = firstAt }) => [firstAt, lastAt]));
  const knownTimes = [...times].filter((at) => at > startingUntil + SLACK_MS);
  return {
    count,
    ofStartUp,
    knownTimes,
    firstAt: first.firstAt,
    lastAt: Math.max(...later.map(({ lastAt = 0 }) => lastAt)),
  };
}
