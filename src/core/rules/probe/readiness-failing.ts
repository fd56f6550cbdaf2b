import { containerWords } from '../../analysis/container-words';
import { changesIn, fieldEvidence, logEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { withoutHeader } from '../../analysis/fatal-line';
import { gist } from '../../analysis/last-words';
import { failureOf, probeFailures, settingEvidence, type ProbeFailure } from '../../analysis/probes/failures';
import {
  askForCurrentLog,
  standingError,
  unreadyContainers,
  wasReady,
  type Unready,
} from '../../analysis/probes/unready';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import { refKey } from '../../model/ref';
import { clipped, duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isOfProbe, UNREADY_EFFECTS } from './failing';
import { isStillStarting } from './slow-start';

/** How long a probe must have failed, by what is known. With nothing known, it may be a slow start. */
const PATIENCE_SECONDS = { wasReady: 10, probeAtFault: 15, pastStartup: 30, wrongAnswer: 45, unknown: 120 };
/** A table gives the pod's age, which includes its pull and its init containers. */
const TABLE_SECONDS = 600;
/** With restarts more frequent than this, it may be between two crashes. */
const RARE_RESTART_SECONDS = 6 * 3600;
const CANNOT_RUN = /executable file not found|: (?:command )?not found|exec: .{1,300}no such file/;

export const readinessFailing: Rule = {
  cause: 'probe.readiness-failing',
  about: {
    when: 'A running container fails its readiness probe, and is not just starting: it was ready before, only the probe changed, it keeps answering 4xx or 500, its log says why, or 2 minutes have passed. Gives the answer and the log line',
    notFor:
      'A pod that is ready again; a first run within its progress deadline, if its log is still preparing, it is a JVM that has not said it is up, its liveness probe is still put off, or its siblings took as long',
    isSymptom: true,
  },
  explains: UNREADY_EFFECTS,
  detect(world, request) {
    const seen = unreadyContainers(world).flatMap((unready) => {
      askForCurrentLog(world, request, unready);
      return describeUnready(world, unready);
    });
    const rolloutOf = ({ subject }: Detection): string => (subject ? refKey(world.rolloutOf(subject)) : '');
    const proven = new Set(seen.filter(({ onlyAsEffect }) => !onlyAsEffect).map(rolloutOf));
    const persistent = probeFailures(world).filter(
      (failure) => failure.kind === 'readiness' && isShownToPersist(world, failure),
    );
    return [
      ...seen.filter((each) => !each.onlyAsEffect || !proven.has(rolloutOf(each))),
      ...persistent.map((failure): Detection => ({
        ...describe(world, failure.pod, failure.container, failure),
        // One failure, pasted alone, may be from a start.
        ...(!failure.pod && (failure.message.count ?? 1) === 1 && { severity: 'warning', certainty: 'possible' }),
      })),
    ];
  },
};

function describeUnready(world: World, unready: Unready): Detection[] {
  const { pod, container, seconds = Infinity, hasSettled } = unready;
  const { readiness, startup } = container.probes;
  const failure = failureOf(world, pod.ref, container.name, 'readiness');
  const failingSeconds = seconds - (readiness?.initialDelaySeconds ?? 0);
  if (!failure) {
    // A table shows no probes, but nothing else keeps a running container unready.
    if (!container.name && container.role === 'app' && Number.isFinite(seconds))
      return seconds > TABLE_SECONDS + container.restarts * RARE_RESTART_SECONDS
        ? [{ ...describe(world, pod, container), certainty: 'likely', tier: 'bare-symptom' }]
        : [];
    // Its events have expired, or cannot be read.
    const allowed = startup ? startup.initialDelaySeconds + startup.periodSeconds * startup.failureThreshold : 0;
    const isOverdue = readiness && Number.isFinite(seconds) && failingSeconds > allowed + PATIENCE_SECONDS.unknown;
    return isOverdue && !isStillStarting(world, pod, container, seconds, true) ? [describe(world, pod, container)] : [];
  }
  const isExplained = hasSettled && standingError(world.log(pod.ref, container.name) ?? []).length > 0;
  const isProven = isExplained || rulesOutSlowStart(world, unready, failure, failingSeconds);
  return [{ ...describe(world, pod, container, failure), onlyAsEffect: !isProven }];
}

function rulesOutSlowStart(world: World, unready: Unready, failure: ProbeFailure, seconds: number): boolean {
  const { pod, container } = unready;
  if (wasReady(pod, container)) return (world.secondsSince(pod.readyChangedAt) ?? 0) >= PATIENCE_SECONDS.wasReady;
  const { status = 0, said, isRefused, message } = failure;
  // Of this answer: it may have been refused for a while first.
  const answeredSeconds = Math.min(seconds, world.secondsSince(message.firstAt) ?? seconds);
  const changes = stepThatBrought(world, pod)?.changes.filter(({ area }) => area !== 'metadata') ?? [];
  const isRedirected = changes.some(({ label }) => /^readinessProbe\.(?:httpGet\.path|exec)/.test(label));
  const isWrongAnswer = (status >= 400 && status <= 500 && status !== 429) || status === 501;
  const isProbeAtFault =
    CANNOT_RUN.test(said) ||
    (isRedirected && (isWrongAnswer || (!isRefused && changes.every(({ area }) => area === 'probe'))));
  if (isProbeAtFault && answeredSeconds >= PATIENCE_SECONDS.probeAtFault) return true;
  if (container.probes.startup && !isRefused && status !== 503 && answeredSeconds >= PATIENCE_SECONDS.pastStartup)
    return true;
  const isOverdue =
    seconds > PATIENCE_SECONDS.unknown + (container.probes.startup ? seconds - answeredSeconds : 0) ||
    (isWrongAnswer && answeredSeconds >= PATIENCE_SECONDS.wrongAnswer);
  return isOverdue && !isStillStarting(world, pod, container, unready.seconds ?? Infinity, isRefused);
}

/** With no container to look at, a few failures are what every start has. */
function isShownToPersist(world: World, { message, pod, container }: ProbeFailure): boolean {
  if (pod?.ready || container?.state) return false;
  if (pod) return (world.secondsSince(pod.createdAt) ?? Infinity) > PATIENCE_SECONDS.unknown;
  const { subject, section, source, firstAt, lastAt = 0, count = 1 } = message;
  if (subject && world.podsOf(world.rolloutOf(subject)).length > 0) return false;
  const isAlone = world.isExcerpt && world.pods.length === 0 && (source === 'text' || (section?.lines ?? 0) <= 4);
  return (lastAt - (firstAt ?? lastAt)) / 1000 > PATIENCE_SECONDS.unknown || count > 10 || isAlone;
}

function describe(
  world: World,
  pod: PodFacts | undefined,
  container: ContainerFacts | undefined,
  failure?: ProbeFailure,
): Detection {
  const { message, said = '', status, outcome = 'fails' } = failure ?? {};
  const name = container?.name ?? message?.container;
  const probe = container?.probes.readiness;
  const [index] = standingError((pod && world.log(pod.ref, name ?? '')) ?? []);
  const logged = pod && index !== undefined ? logEvidence(world, pod.ref, name ?? '', index) : undefined;
  const why = logged ? withoutHeader(logged.text) : outcome === 'fails' ? quote(said) : '';
  const step = stepThatBrought(world, pod, isOfProbe);
  const age = duration(world.secondsSince(pod?.readyChangedAt ?? pod?.createdAt) ?? 0);
  const state = pod && container ? [fieldEvidence(pod, container.statusPath, `Running, and not ready for ${age}`)] : [];
  return {
    subject: pod?.ref ?? message?.subject ?? null,
    container: name,
    severity: 'error',
    certainty: 'confirmed',
    brief: logged ? `not ready: ${clipped(why, 60)}` : `readiness probe ${outcome}`,
    summary: `${containerWords(name)} is not ready: its readiness probe${probe ? ` (${probe.action})` : ''} ${outcome}${why ? `${logged ? ', and it logs' : ''}: ${gist(why)}` : '.'}`,
    evidence: [
      ...(message ? [messageEvidence(message)] : state),
      ...(logged ? [logged] : []),
      ...settingEvidence({ kind: 'readiness', pod, container }),
      ...changesIn(step, 'probe', name),
    ],
    toSettle: logged ? undefined : 'Read its log from the time of a failed probe.',
    since: message?.firstAt ?? pod?.readyChangedAt,
    measured: status ? { status } : undefined,
    fixes: [
      ...rollBack(world, step),
      {
        title: status === 404 ? 'Probe a path that exists' : 'Fix what its health check reports, or correct the probe',
      },
    ],
  };
}
