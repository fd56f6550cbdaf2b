import { helmReleases, type HelmRelease } from '../../analysis/delivery/helm-releases';
import { failuresAt, releaseDetection, WAITED } from '../../analysis/delivery/releases';
import { adviceFor, named, otherFacts, type Advice } from '../../analysis/delivery/reports';
import { isUnfinished } from '../../analysis/rollouts/state';
import { helmLine } from '../../fixes/command';
import { leaveLatestRevision } from '../../fixes/helm-rollback';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { failedHook } from './live-hooks';
import { aboutRelease, failedRevision } from './live-release';
import { releaseArguments } from './release';

/** An older failure is unlikely to be behind what fails now. */
const RECENT_SECONDS = 3600;

export const releaseFailed: Rule = {
  cause: 'helm.release-failed',
  about: {
    when: 'Helm or a Flux HelmRelease says only that an install, an upgrade or a rollback failed or timed out. A fault of the release’s workloads is its cause. In a cluster, the latest revision is `failed`: a warning while its workloads are up, and `info` for an hour after Helm has rolled back by itself.',
    notFor: 'A failed revision that a deployed one follows; a suspended HelmRelease.',
    isSymptom: true,
  },
  followsAnyFault: true,
  replaces: ['object.unhealthy'],
  detect: (world) => [
    ...helmReleases(world).flatMap((release) => describeLive(world, release) ?? []),
    ...failuresAt(world, 'release').map((failure): Detection => {
      const { message, words } = failure;
      const [release, namespace] = releaseArguments(message);
      const advice: Advice = [
        [
          /has no deployed releases/,
          'Uninstall the release, whose first install never succeeded, and install it again',
        ],
        [
          /retries exhausted|attempt\(s\)/,
          'Read why the last attempt failed',
          'It is in the HelmRelease’s Released condition and its events.',
        ],
        [
          WAITED,
          'Find what the release waited for',
          `kubectl${namespace} get pods,jobs,pvc,services shows what is not ready. If it was only slow, raise the timeout.`,
        ],
        [/^/, 'Correct what Helm’s message names', `helm history ${release}${namespace} shows what each revision met.`],
      ];
      const retry = { title: 'Then have Flux try again', detail: 'flux reconcile helmrelease NAME --reset' };
      const isNamed = message.subject?.kind === 'HelmRelease';
      return {
        ...releaseDetection(world, failure),
        isFallback: true,
        tier: isNamed ? 'unhealthy-object' : 'abandoned-wait',
        brief: 'Helm release failed',
        summary: `${named(message.subject, release === 'RELEASE' ? 'A Helm release' : `Helm release ${release}`)} failed: ${words}`,
        fixes: [...adviceFor(advice, words), ...(isNamed ? [retry] : [])],
      };
    }),
  ],
};

function describeLive(world: World, release: HelmRelease): Detection | undefined {
  const { name, namespace, latest, workloads } = release;
  const revision = failedRevision(world, release);
  if (!revision || failedHook(world, release, revision)) return undefined;
  // Flux's own object has Helm's reason.
  if (workloads.some((each) => otherFacts(world, each.release)?.health?.state === 'failing')) return undefined;
  const failed = `Revision ${revision.number} of Helm release ${name} failed`;
  const why = {
    title: 'Read why it failed',
    detail: 'Helm’s reason is in the release’s contents, which Watchglass does not read.',
    settings: helmLine(['history', name], namespace, world.observations),
  };
  const about = { ...aboutRelease(world, release), certainty: 'confirmed', since: revision.modifiedAt } as const;
  if (revision !== latest)
    return {
      ...about,
      severity: 'info',
      brief: 'Helm rolled an upgrade back',
      summary: `${failed}, and revision ${latest.number} followed at once, as when Helm rolls back by itself.`,
      fixes: [why],
    };
  const unready = workloads.filter(isUnfinished).map(({ ref }) => ref);
  const back = leaveLatestRevision(world, release);
  const state = unready[0]
    ? `, and ${unready[0].name} is not ready.`
    : `, so some of its objects may not have been applied.${workloads.length > 0 ? ' Its workloads are up.' : ''}`;
  return {
    ...about,
    severity: unready.length > 0 || workloads.length === 0 ? 'error' : 'warning',
    tier: 'unhealthy-object',
    reliesOn: unready,
    lendsFixes: (world.secondsSince(revision.modifiedAt) ?? 0) < RECENT_SECONDS,
    brief: 'Helm release failed',
    summary: failed + state,
    fixes: unready.length > 0 ? [back, why] : [why, back],
  };
}
