// Which of a release's revisions brought a fault, and which was the last good one.
import type { HelmRevision } from '../../evidence/helm-revisions';
import type { RevisionFacts, WorkloadFacts } from '../../model/facts';
import type { World } from '../../world/world';
import { controllerRevisionsOf, isOfRevision, keepsControllerRevisions } from '../rollouts/controller-revisions';
import type { RevisionStep } from '../rollouts/revisions';
import { isPending, revisionAt, type HelmRelease } from './helm-releases';

/** From Helm's write to what a controller makes of it. */
const CONTROLLER_LAG_MS = 30_000;
/** A superseded revision no longer says when Helm finished it. Hooks may have run first. */
const LONGEST_UPGRADE_MS = 900_000;

/** The revision that Helm was applying at that time. */
function revisionApplying(release: HelmRelease, time: number): HelmRevision | undefined {
  const revision = revisionAt(release, time);
  if (!revision) return undefined;
  const isEndKnown = revision.status !== 'superseded' && !isPending(revision);
  const end = isEndKnown ? revision.modifiedAt + CONTROLLER_LAG_MS : revision.createdAt + LONGEST_UPGRADE_MS;
  return time <= end ? revision : undefined;
}

/** When each later template was rolled out, oldest first. One that was rolled out again has only its pods to tell. */
export function templatesSince(world: World, workload: WorkloadFacts, from: RevisionFacts): { startedAt?: number }[] {
  const all = keepsControllerRevisions(workload)
    ? controllerRevisionsOf(world, workload)
    : world.revisionsOf(workload.ref);
  const startOf = (template: RevisionFacts): number | undefined => {
    const isOlder = ({ createdAt = 0 }: RevisionFacts): boolean => createdAt > (template.createdAt ?? 0);
    if (template.firstNumber === undefined && !all.slice(all.indexOf(template)).some(isOlder))
      return template.createdAt;
    const pods = world.podsOf(workload.ref).filter((pod) => isOfRevision(pod, template.ref));
    return pods.length > 0 ? Math.min(...pods.map(({ createdAt = Infinity }) => createdAt)) : undefined;
  };
  return all
    .slice(0, all.indexOf(from))
    .map((template) => ({ startedAt: startOf(template) }))
    .reverse();
}

/** The first revision to replace the step's good template. None if the template was changed only by other means. */
export function revisionBehind(
  world: World,
  release: HelmRelease,
  workload: WorkloadFacts,
  { from }: RevisionStep,
): HelmRevision | undefined {
  const good = revisionAt(release, from.createdAt ?? 0)?.number ?? 0;
  for (const { startedAt: start } of templatesSince(world, workload, from)) {
    // Nothing dates it, so any revision since the good template may have brought it.
    if (start === undefined) return release.revisions.findLast(({ number }) => number > good);
    const revision = revisionApplying(release, start);
    // One revision makes one template, so a second under it is someone else's.
    if (revision && revision.number > good) return revision;
    const oldest = release.revisions.at(-1);
    if (oldest && oldest.number > 1 && start < oldest.createdAt) return oldest;
  }
  return undefined;
}

/** The newest revision before that one which Helm finished. */
export function finishedBefore({ revisions }: HelmRelease, { number }: HelmRevision): HelmRevision | undefined {
  // A rollback that fails marks the revision before it as superseded, even a failed one. An older one then outlasts it.
  const wasOutlasted = (revision: HelmRevision): boolean =>
    revisions.some(
      ({ number: older, status, modifiedAt }) =>
        older < revision.number &&
        (status === 'deployed' || (status === 'superseded' && modifiedAt > revision.modifiedAt)),
    );
  return revisions.find(
    (each) =>
      each.number < number && (each.status === 'deployed' || (each.status === 'superseded' && !wasOutlasted(each))),
  );
}

/** The newest revision before that one under which a pod started that is still ready. Later ones were never tried. */
export function lastStartedUnder(world: World, release: HelmRelease, bad: HelmRevision): HelmRevision | undefined {
  const starts = release.workloads
    .flatMap(({ ref }) => world.podsOf(ref))
    .flatMap(({ ready, createdAt = Infinity }) => (ready && createdAt < bad.createdAt ? createdAt : []));
  const newest = starts.reduce((a, b) => Math.max(a, b), 0);
  const revision = revisionAt(release, newest);
  return revision?.status === 'superseded' ? revision : undefined;
}
