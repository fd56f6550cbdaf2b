// What tells whether a change has done its job.
import { actionProgress } from '../../core/fixes/own-actions';
import { baselineOf, progressOf } from '../../core/fixes/progress';
import type { ObjectRef } from '../../core/model/ref';
import { numberOf, objectOf, stringOf } from '../../core/util/json';
import type { Assessment } from '../views/assessment';
import type { Offer } from './offers';
import type { Step } from './plan';
import type { Follower } from './repair';

const OWN_HEADLINES = { waiting: 'Applied', recovered: 'Done', failed: 'It has run into a fault' };

export function followerOf(
  offer: Extract<Offer, { type: 'fix' | 'own' }>,
  done: readonly Step[],
  { world, diagnosis }: Assessment,
  appliedAt: number,
): Follower & { subjects: readonly ObjectRef[] } {
  if (offer.type === 'fix') {
    const baseline = baselineOf(world, diagnosis.findings, {
      finding: offer.finding,
      appliedAt,
      rolled: rolledBy(offer, done),
    });
    return { subjects: baseline.subjects, progress: (now) => progressOf(now.world, now.diagnosis.findings, baseline) };
  }
  const subject = world.rolloutOf(offer.action.target);
  const [{ before, after } = {}] = done;
  const baseline = {
    subject,
    generation: numberOf(objectOf(after?.metadata).generation) ?? 0,
    deletedUid: offer.action.type === 'deletePod' ? stringOf(objectOf(before?.metadata).uid) : undefined,
    findingIds: new Set(diagnosis.findings.map(({ id }) => id)),
    podUids: new Set(world.podsOf(subject).map(({ uid }) => uid)),
  };
  return {
    subjects: [subject],
    headlines: OWN_HEADLINES,
    progress: (now) => actionProgress(now.world, now.diagnosis.findings, baseline),
  };
}

/** Workloads that got a new template. A Rollout may keep its own in another object. */
function rolledBy({ actions }: Offer, done: readonly Step[]): ObjectRef[] {
  const written = done.flatMap(({ write, before, after }) => {
    const [old, changed] = [before, after].map((each) => JSON.stringify(objectOf(each?.spec).template));
    return before && after && old !== changed ? write.ref : [];
  });
  const undone = actions.flatMap((action) =>
    action.type === 'helmRollback' ? action.replaces : action.type === 'rollBack' ? action.target : [],
  );
  return [...written, ...undone];
}
