// Which probes are failing now, for the rules that say what is wrong with the probe itself.
import { changesIn, messageEvidence } from '../../analysis/evidence';
import { exitEvidence } from '../../analysis/failed-runs';
import { failureOf, probeFailures, settingEvidence, type ProbeFailure } from '../../analysis/probes/failures';
import { patience, probeKills, type Kill } from '../../analysis/probes/kills';
import { unreadyContainers } from '../../analysis/probes/unready';
import { isRelaxation } from '../../analysis/rollouts/changes';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, PodFacts, ProbeKind } from '../../model/facts';
import type { Change, Evidence, Fix } from '../../model/finding';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

export const UNREADY_EFFECTS = ['rollout.stalled', 'api.aggregated-unavailable', 'api.webhook-unavailable'] as const;
export const FAULTY_PROBE: Pick<Rule, 'explains' | 'replaces'> = {
  explains: UNREADY_EFFECTS,
  replaces: ['probe.liveness-kills', 'probe.readiness-failing'],
};

export interface Failing extends ProbeFailure {
  kill?: Kill;
  /** For how long it has been failing, at least. Infinite once it has killed, or where nothing tells. */
  seconds: number;
}

export function failingProbes(world: World): Failing[] {
  const kills = new Map(probeKills(world).map((kill) => [kill.container, kill]));
  const unready = new Map(unreadyContainers(world).map((each) => [each.container, each]));
  return probeFailures(world).flatMap((failure): Failing[] => {
    const { kind, container, probe, pod } = failure;
    if (!container?.state) return pod?.ready ? [] : [{ ...failure, seconds: Infinity }];
    const kill = kills.get(container);
    if (kill?.kind === kind) return [{ ...failure, kill, seconds: Infinity }];
    const waiting = unready.get(container);
    if (
      !waiting ||
      kind === 'liveness' ||
      (kind === 'startup' && failureOf(world, pod?.ref, container.name, 'readiness'))
    )
      return [];
    return [{ ...failure, seconds: (waiting.seconds ?? Infinity) - (probe?.initialDelaySeconds ?? 0) }];
  });
}

/** It is known to pass: it made the container ready, or has had the time to kill it and has not failed lately. */
export function passes(world: World, pod: PodFacts, container: ContainerFacts, kind: ProbeKind): boolean {
  const { probes, state, ready } = container;
  const probe = probes[kind];
  if (!probe) return false;
  if (ready && kind !== 'liveness') return true;
  const failure = failureOf(world, pod.ref, container.name, kind);
  // Between two kills it is not ready, but the probe would have failed.
  const { startedAt = 0, finishedAt = 0 } = container.lastTermination ?? {};
  if (kind === 'readiness')
    return !failure && (finishedAt - startedAt) / 1000 > probe.initialDelaySeconds + probe.periodSeconds;
  if (kind === 'startup') return !failure && !!failureOf(world, pod.ref, container.name, 'readiness');
  const uptime = state?.type === 'running' ? (world.secondsSince(state.startedAt) ?? 0) : 0;
  const isHeldBack = !!probes.startup && !failureOf(world, pod.ref, container.name, 'readiness');
  return !isHeldBack && uptime > patience(probe) + 2 * probe.periodSeconds;
}

export function isOfProbe(change: Change): boolean {
  return change.area === 'probe' && !isRelaxation(change);
}

export interface ProbeFault
  extends
    Pick<Detection, 'brief' | 'summary' | 'certainty'>,
    Partial<Pick<Detection, 'severity' | 'measured' | 'toSettle'>> {
  facts: readonly Evidence[];
  fix: Fix;
}

export function describeFault(world: World, failing: Failing, { facts, fix, ...details }: ProbeFault): Detection {
  const { message, pod, container, kill } = failing;
  const step = stepThatBrought(world, pod, isOfProbe);
  const evidence = [
    messageEvidence(message),
    ...settingEvidence(failing),
    ...facts,
    ...changesIn(step, 'probe', container?.name),
    ...(kill?.run ? [exitEvidence(kill.run)] : []),
  ];
  return {
    subject: message.subject ?? null,
    container: container?.name ?? message.container,
    output: message.section,
    severity: 'error',
    evidence: [...new Map(evidence.map((each) => [each.text, each])).values()],
    since: message.firstAt,
    fixes: [...rollBack(world, step), fix],
    ...details,
  };
}
