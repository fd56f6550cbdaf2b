// What the rules say alike of a release whose revisions were read.
import { helmReleaseOf, revisionAt, wasUnderWay, type HelmRelease } from '../../analysis/delivery/helm-releases';
import { isUnfinished } from '../../analysis/rollouts/state';
import type { HelmRevision } from '../../evidence/helm-revisions';
import type { Detection } from '../../model/detection';
import type { WorkloadFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { duration } from '../../util/format';
import type { World } from '../../world/world';

const REVISIONS_SHOWN = 4;
/** `--atomic` rolls back at once. */
const AUTOMATIC_MS = 2000;
const ROLLED_BACK_SECONDS = 3600;

/** A release is no object, so one of its workloads stands for it, and the others' diagnoses have it too. */
export function aboutRelease(
  world: World,
  release: HelmRelease,
): Pick<Detection, 'subject' | 'variant' | 'alsoAbout' | 'evidence'> {
  const { name, namespace, workloads, latest } = release;
  const all = [...workloads, ...hooksOf(world, release, latest)];
  const subject = (all.find(isUnfinished) ?? all[0])?.ref ?? { kind: 'Namespace', name: namespace };
  return { subject, variant: name, alsoAbout: all.map(({ ref }) => ref), evidence: [history(world, release)] };
}

/** The hook Jobs that Helm made for the revision. */
export function hooksOf(world: World, release: HelmRelease, revision: HelmRevision): WorkloadFacts[] {
  return world.workloads.filter((job) => {
    const { helmHooks, createdAt = 0 } = job;
    if (!helmHooks || job.kind !== 'Job' || helmReleaseOf(world, job) !== release) return false;
    // The rollback that follows a failure may begin in the second in which the hook was made.
    const isOurs = revisionAt(release, createdAt) === revision || createdAt === revision.modifiedAt;
    return isOurs && wasUnderWay(revision, createdAt);
  });
}

/** The latest revision if it failed, or the one that Helm has lately rolled back by itself. */
export function failedRevision(world: World, { revisions: [latest, before] }: HelmRelease): HelmRevision | undefined {
  if (latest?.status === 'failed') return latest;
  if (latest?.status !== 'deployed' || before?.status !== 'failed') return undefined;
  const isRecent = (world.secondsSince(latest.createdAt) ?? Infinity) < ROLLED_BACK_SECONDS;
  return isRecent && latest.createdAt - before.modifiedAt <= AUTOMATIC_MS ? before : undefined;
}

/** It has no origin: opening one would read the Secret. */
function history(world: World, { name, revisions }: HelmRelease): Evidence {
  const rows = revisions
    .slice(0, REVISIONS_SHOWN)
    .map(
      ({ number, status, createdAt }) => `${number} ${status} (${duration(world.secondsSince(createdAt) ?? 0)} ago)`,
    );
  return { text: `Revisions of Helm release ${name}: ${rows.join(', ')}` };
}
