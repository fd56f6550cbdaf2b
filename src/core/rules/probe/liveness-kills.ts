import { changesIn, fieldEvidence, logEvidence, messageEvidence } from '../../analysis/evidence';
import { exitEvidence, failingSince, logOf } from '../../analysis/failed-runs';
import { answerBefore, failureOf, probeFailures, type ProbeFailure } from '../../analysis/probes/failures';
import { patience, probeKills, type Kill } from '../../analysis/probes/kills';
import { handlerOf, portOf } from '../../analysis/probes/ports';
import { standingError } from '../../analysis/probes/unready';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import { inTemplate, patchContainer } from '../../fixes/container-patch';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { fieldsOf } from '../../model/wire';
import { capitalized, duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isOfProbe } from './failing';

/** Five minutes to start. */
const STARTUP_ALLOWANCE = { periodSeconds: 5, failureThreshold: 60 };
const DEFAULT_THRESHOLD = 3;

export const livenessKills: Rule = {
  cause: 'probe.liveness-kills',
  about: {
    when: 'An event says that a liveness or startup probe killed this run. `likely` when events lag, `possible` when they cannot be read',
    notFor: 'A run too short for the probe to have given up, one failed probe',
  },
  explains: ['rollout.stalled'],
  replaces: ['container.crash', 'probe.readiness-failing'],
  detect: (world, request) => [
    ...probeKills(world).map((kill) => describeKill(world, request, kill)),
    ...reportedFailures(world, request),
  ],
};

/** A paste of failures alone, which shows neither the container nor how it ended. */
function reportedFailures(world: World, request: RequestEvidence): Detection[] {
  if (!world.isExcerpt || world.pods.length > 0 || probeKills(world).length > 0) return [];
  const isLooping = world.messages.some(({ reason }) => reason === 'BackOff');
  return probeFailures(world).flatMap(({ kind, message, isRefused }) => {
    // A program that crashes by itself refuses its probes too.
    if (isLooping && (isRefused || (message.count ?? 1) < DEFAULT_THRESHOLD)) return [];
    const isLone = message.source === 'text' || (message.section?.lines ?? 0) <= 4;
    if (kind === 'readiness' || !(isLone || (kind === 'liveness' && (message.count ?? 1) >= DEFAULT_THRESHOLD)))
      return [];
    const hasRepeated = (message.count ?? 1) >= DEFAULT_THRESHOLD;
    // A startup probe is there to be refused until the server is up.
    if (kind === 'startup' && isRefused && message.source === 'event' && !hasRepeated) return [];
    return {
      ...describeKill(world, request, { kind, certainty: 'possible', message }),
      severity: hasRepeated ? 'error' : 'warning',
      tier: 'unproven-kill',
    };
  });
}

function describeKill(world: World, request: RequestEvidence, kill: Kill): Detection {
  const { kind, certainty, message, pod, container, run } = kill;
  const probe = container?.probes[kind];
  const name = container?.name ?? message?.container;
  const subject = pod?.ref ?? message?.subject;
  const latest = failureOf(world, subject, name, kind);
  const failure = latest && answerBefore(world, latest);
  const [failureMessage] = standingError((run && logOf(world, request, run)) ?? []);
  const step = stepThatBrought(world, pod, isOfProbe);
  const kills = certainty === 'possible' ? 'may be killing' : 'kills';
  const setting =
    probe &&
    `${capitalized(kind)} probe: ${probe.action}, after ${probe.initialDelaySeconds} s, every ${probe.periodSeconds} s, ${probe.failureThreshold} failures allowed`;
  return {
    subject: subject ?? null,
    container: name,
    output: message?.section,
    severity: run?.isUpAgain ? 'warning' : 'error',
    certainty,
    brief: `${certainty === 'possible' ? 'perhaps ' : ''}killed by its ${kind} probe`,
    summary: `The ${kind} probe${probe ? ` (${probe.action})` : ''} ${kills} ${name ? `container ${name}` : 'the container'}${failure?.status ? `, which ${failure.outcome}` : ''}.`,
    evidence: [
      ...[...new Set([failure?.message, message])].flatMap((said) => (said ? [messageEvidence(said)] : [])),
      ...(run && failureMessage !== undefined
        ? [logEvidence(world, run.pod.ref, run.container.name, failureMessage)]
        : []),
      ...(pod && setting ? [fieldEvidence(pod, [...container.specPath, `${kind}Probe`], setting)] : []),
      ...(probe
        ? [{ text: `So it can be killed ${duration(patience(probe))} after it starts, if it has not answered` }]
        : []),
      ...(run ? [exitEvidence(run)] : []),
      ...changesIn(step, 'probe', name),
    ],
    toSettle:
      certainty === 'confirmed' ? undefined : `A "failed ${kind} probe" event for the latest run would confirm it.`,
    since: run ? failingSince(world, run) : message?.firstAt,
    fixes: [...rollBack(world, step), remedy(world, kill, failure, failureMessage !== undefined)],
  };
}

function remedy(
  world: World,
  { kind, pod, container }: Kill,
  failure: ProbeFailure | undefined,
  hasLoggedError: boolean,
): Fix {
  if (failure?.status && failure.status < 500) return { title: `Probe a path that exists, and needs no login` };
  const probe = container?.probes[kind];
  const port = container && portOf(container, probe);
  const handler = probe && port ? handlerOf(probe, port) : undefined;
  // Without the headers, the host or the time that the liveness probe has, a startup probe might never pass.
  const { httpGet, tcpSocket, grpc, timeoutSeconds } = fieldsOf(
    kind !== 'startup' && pod && container ? inTemplate(world, pod, container)?.livenessProbe : undefined,
  );
  const asking = (httpGet ?? tcpSocket ?? grpc) ? { httpGet, tcpSocket, grpc, timeoutSeconds } : handler;
  const maySlowStart = failure?.isRefused && !hasLoggedError && (kind === 'startup' || !container?.probes.startup);
  const isShort =
    !!probe && patience(probe) < STARTUP_ALLOWANCE.periodSeconds * (STARTUP_ALLOWANCE.failureThreshold - 1);
  return {
    title: kind === 'startup' ? 'Give the startup probe more time' : 'Add a startup probe, or correct this one',
    detail: 'A slow starter needs more time before the first kill. If it never answers, check the port and path.',
    actions:
      handler && maySlowStart && isShort
        ? patchContainer(world, pod, container, { startupProbe: { ...asking, ...STARTUP_ALLOWANCE } })
        : undefined,
  };
}
