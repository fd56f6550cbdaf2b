import { helmReleases, isPending, type HelmRelease } from '../../analysis/delivery/helm-releases';
import { failuresAt, releaseDetection } from '../../analysis/delivery/releases';
import { named } from '../../analysis/delivery/reports';
import { isUnfinished, rolloutState } from '../../analysis/rollouts/state';
import { helmLine } from '../../fixes/command';
import { leaveLatestRevision } from '../../fixes/helm-rollback';
import type { Detection } from '../../model/detection';
import type { WorkloadFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { aboutRelease, hooksOf } from './live-release';
import { releaseArguments } from './release';

/** Helm looks every 2 s whether what it waits for is ready. */
const IDLE_SECONDS = 60;
/** Twice Helm's default timeout. */
const WAIT_SECONDS = 600;
const LONG_HOOK_SECONDS = 3600;

export const releasePending: Rule = {
  cause: 'helm.release-pending',
  about: {
    when: 'Helm refuses to act because the last revision of a release is pending. A listing that only shows the pending revision is a warning. In a cluster it is stuck after a minute with nothing left to wait for, after 10 minutes of waiting for a workload, or after an hour of a running hook. Until then it is `info`.',
    notFor: 'A pending revision that a deployed one follows.',
  },
  detect: (world) => [
    ...helmReleases(world).flatMap((release) => (isPending(release.latest) ? describeLive(world, release) : [])),
    ...failuresAt(world, 'pending').map((failure): Detection => {
      const { message } = failure;
      const [release, namespace] = releaseArguments(message);
      const state = /pending-\w+/.exec(message.text)?.[0];
      const what = named(message.subject, release === 'RELEASE' ? 'the release' : `release ${release}`);
      return {
        ...releaseDetection(world, failure),
        ...(state && { severity: 'warning', certainty: 'likely' }),
        brief: 'Helm release is pending',
        summary: `The last revision of ${what} is ${state ?? 'pending'}, so Helm takes it that another operation is in progress. One is still running, or was interrupted.`,
        fixes: [
          {
            title: 'If no other Helm run is under way, roll back to the last deployed revision',
            detail: `helm history ${release}${namespace} lists them. Then: helm rollback ${release} REVISION${namespace}`,
          },
          { title: 'If it was never deployed, uninstall it and install it again' },
        ],
      };
    }),
  ],
};

function describeLive(world: World, release: HelmRelease): Detection {
  const { name, namespace, latest, workloads } = release;
  const age = world.secondsSince(latest.createdAt) ?? 0;
  const hooks = hooksOf(world, release, latest);
  const hook = hooks.find((job) => rolloutState(job).type === 'running');
  const awaited = hook?.ref ?? workloads.find(isUnfinished)?.ref ?? otherAwaited(world, namespace);
  const quiet = world.secondsSince(lastActivity(world, release, [...workloads, ...hooks])) ?? 0;
  const isAtWork = hook && world.podsOf(hook.ref).some(({ phase }) => phase === 'Running');
  const isStuck = quiet > (isAtWork ? LONG_HOOK_SECONDS : awaited ? WAIT_SECONDS : IDLE_SECONDS);
  const said = `Revision ${latest.number} of Helm release ${name} has been ${latest.status} for ${duration(age)}`;
  const about = { ...aboutRelease(world, release), certainty: 'likely', since: latest.createdAt } as const;
  if (!isStuck)
    return {
      ...about,
      severity: 'info',
      brief: `Helm ${latest.status.replace('pending-', '')} under way`,
      summary: `${said}. Helm may still be at work${awaited ? `, waiting for ${awaited.kind} ${awaited.name}` : ''}.`,
      fixes: [],
    };
  const reinstall = {
    title: `Uninstall Helm release ${name}, and install it again`,
    detail:
      'It was never deployed. First make sure that no Helm run is at work on it. This deletes what it has made, claims too.',
    settings: helmLine(['history', name], namespace, world.observations),
  };
  const isFirst = latest.status === 'pending-install' && release.revisions.length === 1;
  return {
    ...about,
    severity: age > WAIT_SECONDS ? 'error' : 'warning',
    tier: 'unhealthy-object',
    brief: `Helm release stuck in ${latest.status}`,
    summary: `${said}${awaited ? '' : ', with nothing left to wait for'}. Its Helm run was probably interrupted, and Helm refuses each upgrade with “another operation is in progress”.`,
    toSettle: 'See whether a pipeline or a person still runs Helm on it, with a long --timeout.',
    fixes: [isFirst ? reinstall : leaveLatestRevision(world, release)],
  };
}

/** `--wait` also waits for a load balancer's address. */
function otherAwaited(world: World, namespace: string): ObjectRef | undefined {
  return world.services.find(({ ref, awaitsAddress }) => awaitsAddress && ref.namespace === namespace)?.ref;
}

/** The start of the revision, or the last time that something which Helm waits for began or ended. */
function lastActivity(world: World, { latest, namespace }: HelmRelease, workloads: readonly WorkloadFacts[]): number {
  const times = workloads.flatMap((workload) => {
    const { ref, createdAt, conditions } = workload;
    // A crash loop is ready again and again.
    const pods = isUnfinished(workload) ? [] : world.podsOf(ref);
    const readyAt = pods.map(({ readyChangedAt }) => readyChangedAt);
    return [createdAt, world.revisionsOf(ref)[0]?.createdAt, conditions.Complete?.updatedAt, ...readyAt];
  });
  // A hook that Helm has deleted leaves only its events.
  const ofHooks = world.messages.flatMap(({ subject, lastAt }) =>
    subject?.kind === 'Job' && subject.namespace === namespace && !world.object(subject) ? [lastAt] : [],
  );
  // Pods and Jobs go on coming and going long after Helm has ended.
  const limit = latest.createdAt + LONG_HOOK_SECONDS * 1000;
  return [...times, ...ofHooks].reduce<number>(
    (last, at = 0) => (at > last && at < limit ? at : last),
    latest.createdAt,
  );
}
