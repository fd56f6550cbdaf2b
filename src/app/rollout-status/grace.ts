// Faults that take a person to mend, unless the rollout has only overtaken something: a push, an operator, a migration.
// Each gets the time that such a race takes, and all the time while something in the namespace is seen to be at work.
import { HARD_WAIT } from '../../core/analysis/rollouts/blockers';
import { isUnfinished, rolloutState } from '../../core/analysis/rollouts/state';
import { isCustomKind } from '../../core/kinds/served';
import type { CauseId } from '../../core/model/cause';
import type { ContainerFacts, WorkloadFacts } from '../../core/model/facts';
import type { World } from '../../core/world/world';

/** An operator is taken to be setting up an object that is younger than this. */
const NEW_OBJECT_SECONDS = 600;

interface Grace {
  seconds: number;
  causes: readonly CauseId[];
  isAtWork?: (world: World, workload: WorkloadFacts) => boolean;
}

const GRACES: readonly Grace[] = [
  // The kubelet tries again after 10 s.
  {
    seconds: 15,
    causes: [
      'image.not-found',
      'image.wrong-architecture',
      'container.run-as-root',
      'container.oom-killed',
      'admission.pod-security',
    ],
  },
  {
    seconds: 30,
    causes: [
      'image.unauthorized',
      'config.missing-secret',
      'config.missing-configmap',
      'config.missing-key',
      'admission.missing-service-account',
    ],
    isAtWork: mayBeCreating,
  },
  // A program may fail in any words while what it needs is starting.
  {
    seconds: 60,
    causes: [
      'container.crash',
      'container.bad-command',
      'container.heap-exhausted',
      'container.permission-denied',
      'container.listens-on-loopback',
      'config.changed',
      'config.service-link-collision',
      'probe.wrong-protocol',
    ],
    isAtWork: (world, workload) =>
      mayBeCreating(world, workload) || neighbours(world, workload).some((each) => isStarting(world, each)),
  },
];

/** How long the fault must last to end the wait. Infinite for one that may pass by itself. */
export function graceMsOf(world: World, workload: WorkloadFacts, cause: CauseId): number {
  const grace = GRACES.find(({ causes }) => causes.includes(cause));
  return grace && !grace.isAtWork?.(world, workload) ? grace.seconds * 1000 : Infinity;
}

function mayBeCreating(world: World, workload: WorkloadFacts): boolean {
  return (
    neighbours(world, workload).some((each) => each.kind === 'Job' && rolloutState(each).type === 'running') ||
    world.others.some(
      ({ ref, createdAt }) =>
        ref.namespace === workload.ref.namespace &&
        isCustomKind(ref.kind) &&
        (world.secondsSince(createdAt) ?? Infinity) < NEW_OBJECT_SECONDS,
    )
  );
}

/** Two workloads that fail must not excuse each other. */
function isStarting(world: World, workload: WorkloadFacts): boolean {
  const fails = ({ state, restarts, ready }: ContainerFacts): boolean =>
    !ready && (restarts > 0 || (state?.type === 'waiting' && HARD_WAIT.test(state.reason ?? '')));
  return (
    isUnfinished(workload) &&
    !['failed', 'deadline-exceeded'].includes(rolloutState(workload).type) &&
    !world.podsOf(workload.ref).some(({ containers }) => containers.some(fails))
  );
}

function neighbours(world: World, workload: WorkloadFacts): WorkloadFacts[] {
  return world.workloads.filter((each) => each !== workload && each.ref.namespace === workload.ref.namespace);
}
