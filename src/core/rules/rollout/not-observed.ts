import { fieldEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { WorkloadFacts } from '../../model/facts';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** A controller answers within a second, and a new leader takes over within 20. */
const PATIENCE_SECONDS = 30;
const KINDS: readonly string[] = ['Deployment', 'StatefulSet', 'DaemonSet'];

export const notObserved: Rule = {
  cause: 'rollout.not-observed',
  about: {
    when: 'The controller has not seen a workload’s generation 30 s after it was written. Where the time of the change is not known, it must be two generations behind.',
    notFor: 'A controller that has seen the change and is refused its pods.',
  },
  explains: ['rollout.stalled'],
  followsOutage: true,
  detect: (world) => world.workloads.filter((each) => isIgnored(world, each)).map((each) => describeLag(world, each)),
};

function isIgnored(world: World, workload: WorkloadFacts): boolean {
  const { kind, generation, observedGeneration, changedAt, createdAt, deletedAt } = workload;
  if (!KINDS.includes(kind) || generation <= observedGeneration || deletedAt !== undefined) return false;
  // A sync that fails leaves the generation unobserved too.
  if (world.messagesAbout(workload).some(({ reason = '' }) => /Create/.test(reason))) return false;
  const waited = world.secondsSince(observedGeneration === 0 ? createdAt : changedAt);
  return waited === undefined || !world.hasClock
    ? generation - observedGeneration > 1 || (waited ?? 0) > PATIENCE_SECONDS
    : waited > PATIENCE_SECONDS;
}

function describeLag(world: World, workload: WorkloadFacts): Detection {
  const { ref, generation, observedGeneration } = workload;
  const managers = world.pods.filter((pod) => pod.ref.name.startsWith('kube-controller-manager'));
  return {
    subject: ref,
    reliesOn: managers.map((pod) => pod.ref),
    severity: 'error',
    certainty: 'likely',
    brief: 'the controller has not seen the change',
    summary: `The controller has not acted on generation ${generation} of ${ref.name}: kube-controller-manager is down, or far behind.`,
    evidence: [
      fieldEvidence(
        workload,
        ['status', 'observedGeneration'],
        `generation is ${generation}, and observedGeneration ${observedGeneration}`,
      ),
    ],
    toSettle:
      'See whether its lease is being renewed: kubectl -n kube-system get lease kube-controller-manager -o yaml',
    since: workload.changedAt,
    fixes: [{ title: 'Get kube-controller-manager running, and read its log' }],
  };
}
