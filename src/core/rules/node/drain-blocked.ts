import { activeMatches, captured } from '../../analysis/active-matches';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { POD_DISRUPTION_BUDGETS, type DisruptionBudgetFacts } from '../../kinds/pod-disruption-budget';
import type { Detection } from '../../model/detection';
import type { Message, PodFacts } from '../../model/facts';
import { matchesSelector } from '../../model/label-selector';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** A drain that goes well waits about this long for each evicted pod's replacement. */
const REPLACEMENT_SECONDS = 120;

const REFUSED = messagePattern([
  ['API server', /would violate the pod.{1,6}s disruption budget/, "as it would violate the pod's disruption budget"],
  ['API server', /disruption budget \S{1,253} needs \d/, 'The disruption budget web needs 2 healthy pods and has 2'],
  ['API server', /has more than one PodDisruptionBudget/, 'This pod has more than one PodDisruptionBudget'],
  ['EKS', /max retries while trying to evict pods/, 'Reached max retries while trying to evict pods from nodes'],
  ['AKS', /Eviction failed with Too [Mm]any Requests/, 'Eviction failed with Too many Requests error'],
]);
const EVICTED = messagePattern([['kubectl', /pod\/(\S{1,253}) evicted/, 'pod/web-0 evicted']]);
const POD = /evicting pods?[/ ]\\?"([\w.-]{1,253})/;

export const drainBlocked: Rule = {
  cause: 'node.drain-blocked',
  about: {
    when: 'An eviction is refused, or a PodDisruptionBudget that allows no disruption covers a pod on a cordoned node. With no drain under way, a budget that can never allow one is `info`.',
    notFor: 'An operator’s own budget at rest, or a drain that waits for a replacement to start.',
  },
  followsAnyFault: true,
  detect(world) {
    const evicted = new Set(world.matching(EVICTED).map(({ match }) => match[1]));
    const refusals = activeMatches(world, REFUSED)
      .map(({ message }) => message)
      .filter(({ text }) => !evicted.has(captured(POD, text)));
    const spent = world
      .summariesAnywhere(POD_DISRUPTION_BUDGETS)
      .filter(({ disruptionsAllowed, expectedPods }) => disruptionsAllowed === 0 && expectedPods !== 0);
    const budgetOf = ({ text }: Message): DisruptionBudgetFacts | undefined =>
      spent.find(({ ref }) => text.includes(ref.name.replace(/-pdb$/, ''))) ?? (spent[1] ? undefined : spent[0]);
    return [
      ...spent.flatMap((budget) =>
        byBudget(
          world,
          budget,
          refusals.find((each) => budgetOf(each) === budget),
        ),
      ),
      ...refusals.filter((each) => !budgetOf(each)).map(byRefusal),
    ];
  },
};

function byRefusal(message: Message): Detection {
  const pod = captured(POD, message.text);
  const isDoubled = message.text.includes('more than one');
  return {
    subject: null,
    severity: 'error',
    certainty: 'confirmed',
    brief: 'a disruption budget blocks the drain',
    summary: `${pod ? `Pod ${pod}` : 'A pod'} cannot be evicted: ${isDoubled ? 'several disruption budgets select it' : 'its disruption budget does not allow it'}.`,
    evidence: [messageEvidence(message)],
    fixes: [
      isDoubled
        ? { title: 'Narrow the selectors, so that each pod has one budget' }
        : { title: 'Add a ready replica, or loosen the budget', detail: 'kubectl get pdb -A shows which allows 0.' },
    ],
  };
}

function byBudget(world: World, budget: DisruptionBudgetFacts, refusal: Message | undefined): Detection[] {
  const { ref, owner, currentHealthy = 0, desiredHealthy = 0, expectedPods = 0, minAvailable, maxUnavailable } = budget;
  const pods = world.nodes.some(({ cordoned }) => cordoned) || refusal ? podsOf(world, budget) : [];
  const held = pods.find((pod) => world.node(pod.node)?.cordoned && pod.owner?.kind !== 'DaemonSet');
  const node = world.node(held?.node);
  const isNever = desiredHealthy >= expectedPods;
  const isStarting = ({ ready, createdAt, containers }: PodFacts): boolean =>
    !ready && (world.secondsSince(createdAt) ?? Infinity) < REPLACEMENT_SECONDS && !containers.some((c) => c.restarts);
  const isBlocking = !!refusal || (!!held && (isNever || !pods.some(isStarting)));
  if (!isBlocking && (owner || !isNever || !expectedPods)) return [];
  const setting = minAvailable ? `minAvailable is ${minAvailable}` : `maxUnavailable is ${maxUnavailable ?? 'not set'}`;
  const sums = expectedPods
    ? `; ${currentHealthy} of ${expectedPods} pods are healthy, and it needs ${desiredHealthy}`
    : '';
  const effect = held ? `pod ${held.ref.name} cannot be evicted from ${held.node}` : 'its pods cannot be evicted';
  const fix = isNever
    ? 'Set maxUnavailable: 1 in place of the present limit, or add a replica above minAvailable'
    : 'Get its other pods ready. With unhealthyPodEvictionPolicy: AlwaysAllow, unready pods can be evicted';
  return [
    {
      subject: ref,
      severity: refusal ? 'error' : isBlocking ? 'warning' : 'info',
      certainty: isBlocking && !refusal ? 'likely' : 'confirmed',
      brief: isBlocking ? 'blocks a drain' : 'would block a drain',
      summary: `The budget ${ref.name} allows no disruption, so ${effect}.`,
      evidence: [
        fieldEvidence(budget, ['status', 'disruptionsAllowed'], `0 disruptions are allowed: ${setting}${sums}`),
        ...(refusal ? [messageEvidence(refusal)] : []),
        ...(node ? [fieldEvidence(node, ['spec', 'unschedulable'], `Node ${node.ref.name} is cordoned`)] : []),
      ],
      reliesOn: isNever ? [] : pods.map((pod) => pod.ref),
      fixes: [{ title: owner ? `Move the pod through ${owner.kind} ${owner.name}, which owns the budget` : fix }],
    },
  ];
}

function podsOf(world: World, { ref, podSelector }: DisruptionBudgetFacts): PodFacts[] {
  return (podSelector ? world.pods : []).filter(
    (pod) =>
      pod.ref.namespace === ref.namespace && isCurrentPod(world, pod) && matchesSelector(podSelector, pod.labels ?? {}),
  );
}
