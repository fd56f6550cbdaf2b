// Helm's releases, as far as their revisions have been read.
import type { HelmRevision } from '../../evidence/helm-revisions';
import type { WorkloadFacts } from '../../model/facts';
import { append, compareText } from '../../util/collections';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';

export interface HelmRelease {
  name: string;
  namespace: string;
  /** Newest first. */
  revisions: readonly HelmRevision[];
  latest: HelmRevision;
  /** By name. Hooks are not among them. */
  workloads: readonly WorkloadFacts[];
}

const byKey = onceForEachWorld((world): ReadonlyMap<string, HelmRelease> => {
  const releases = new Map<string, HelmRelease & { revisions: HelmRevision[]; workloads: WorkloadFacts[] }>();
  for (const answer of world.observations.answers) {
    if (answer.type !== 'helm-revisions') continue;
    const { namespace } = answer;
    const histories = new Map<string, HelmRevision[]>();
    for (const revision of answer.revisions) append(histories, revision.release, revision);
    for (const [name, revisions] of histories) {
      const [latest] = revisions.sort((a, b) => b.number - a.number);
      if (latest) releases.set(keyOf({ name, namespace }), { name, namespace, revisions, latest, workloads: [] });
    }
  }
  for (const workload of releases.size > 0 ? world.workloads : [])
    if (workload.helmRelease && !workload.helmHooks)
      releases.get(keyOf(workload.helmRelease))?.workloads.push(workload);
  for (const { workloads } of releases.values()) workloads.sort((a, b) => compareText(a.ref.name, b.ref.name));
  return releases;
});

export function helmReleases(world: World): HelmRelease[] {
  return [...byKey(world).values()];
}

/** The release that a workload is part of, or whose hook it is. */
export function helmReleaseOf(world: World, workload: WorkloadFacts | undefined): HelmRelease | undefined {
  if (workload?.helmHooks) return releaseOfHook(world, workload);
  return workload?.helmRelease && byKey(world).get(keyOf(workload.helmRelease));
}

/** The newest revision that Helm had begun by then. */
export function revisionAt({ revisions }: HelmRelease, time: number): HelmRevision | undefined {
  return revisions.find(({ createdAt }) => createdAt <= time);
}

export function isPending({ status }: HelmRevision): boolean {
  return status.startsWith('pending-');
}

/** Helm was still at work on the revision then, as far as its times tell: a superseded one no longer says when it ended. */
export function wasUnderWay(revision: HelmRevision, time: number): boolean {
  return revision.createdAt <= time && (isPending(revision) || time <= revision.modifiedAt);
}

/** Helm does not mark a hook with its release, so the chart's label, the time or the name has to tell. */
function releaseOfHook(world: World, { ref, helmRelease, createdAt = 0 }: WorkloadFacts): HelmRelease | undefined {
  const labelled = helmRelease && byKey(world).get(keyOf(helmRelease));
  if (labelled) return labelled;
  const atWork = helmReleases(world).filter((release) => {
    const revision = release.namespace === ref.namespace && revisionAt(release, createdAt);
    return revision && wasUnderWay(revision, createdAt);
  });
  const named = atWork.filter(({ name }) => `-${ref.name}-`.includes(`-${name}-`));
  const [longest] = named.sort((a, b) => b.name.length - a.name.length);
  const possible = atWork.filter((release) => revisionAt(release, createdAt)?.status !== 'superseded');
  return longest ?? (possible.length === 1 ? possible[0] : undefined);
}

function keyOf({ namespace, name }: { namespace?: string; name: string }): string {
  return `${namespace}/${name}`;
}
