import { activeMatches } from '../../analysis/active-matches';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { deadlineOf } from '../../analysis/rollouts/blockers';
import type { Detection } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { UNREADY_EFFECTS } from './failing';

const GATE_UNMET = messagePattern(/pod readiness gate \\?"([^"\\]{1,317})\\?" (?:does not exist|is not)/);
/** A controller writes its condition at once, but a load balancer's health checks take a minute or two to pass. */
const PATIENCE_SECONDS = { unwritten: 45, unmet: 180 };
const OF_LOAD_BALANCER = /^target-health\.|load-balancer-neg-ready$/;

export const readinessGate: Rule = {
  cause: 'probe.readiness-gate',
  about: {
    when: 'A pod’s containers are ready, and a readiness gate has not been True for 3 minutes, or has had no condition at all for 45 s. Gives the condition’s reason.',
    notFor: 'A load balancer that is still registering a new pod.',
  },
  explains: UNREADY_EFFECTS,
  *detect(world) {
    for (const pod of world.pods) if (isHeld(world, pod)) yield ofPod(pod);
    for (const { message, match } of world.pods.length === 0 ? activeMatches(world, GATE_UNMET) : [])
      yield { ...describe(match[1] ?? ''), subject: message.subject ?? null, evidence: [messageEvidence(message)] };
  },
};

function isHeld(world: World, pod: PodFacts): boolean {
  const { ready, unmetGates, containers, conditions, createdAt } = pod;
  const [gate] = unmetGates;
  if (ready || gate === undefined || pod.phase === 'Pending' || !isCurrentPod(world, pod)) return false;
  if (containers.some((each) => each.role !== 'init' && !each.ready)) return false;
  const isUnwritten = !!gate && !conditions[gate] && !OF_LOAD_BALANCER.test(gate);
  const deadline = deadlineOf(world.workload(world.rolloutOfPod(pod)));
  const patience = Math.min(PATIENCE_SECONDS[isUnwritten ? 'unwritten' : 'unmet'], deadline);
  return (world.secondsSince(conditions.ContainersReady?.updatedAt ?? createdAt) ?? Infinity) >= patience;
}

function ofPod(pod: PodFacts): Detection {
  const [gate = ''] = pod.unmetGates;
  const condition = pod.conditions[gate];
  const why = [condition?.reason, condition?.message].filter(Boolean).join(': ');
  const text = `The containers of ${pod.ref.name} are ready, but ${gate || 'a gate'} is ${condition ? 'False' : 'not set'}`;
  return {
    ...describe(gate, why),
    subject: pod.ref,
    evidence: [fieldEvidence(pod, condition?.path ?? ['spec', 'readinessGates'], why ? `${text}: ${why}` : text)],
    since: pod.conditions.ContainersReady?.updatedAt,
  };
}

function describe(gate: string, why = ''): Omit<Detection, 'subject' | 'evidence'> {
  const title = OF_LOAD_BALANCER.test(gate)
    ? 'Make the load balancer’s health check pass: check its path, port and firewall, and that its controller runs'
    : `Start the controller that sets ${gate || 'the gate’s condition'}, or take the gate out of the pod template`;
  return {
    severity: 'error',
    certainty: 'confirmed',
    brief: 'a readiness gate is not met',
    summary: `The pod is not ready, because its readiness gate${gate && ` ${gate}`} is not True${why ? `: ${why}` : '.'}`,
    fixes: [{ title }],
  };
}
