// A Certificate with the steps of its latest issuance.
import { otherFacts } from '../../analysis/delivery/reports';
import { CERTIFICATE_REQUESTS, CERTIFICATES, CHALLENGES, ORDERS, type IssuanceFacts } from '../../kinds/cert-manager';
import type { ObjectHealth } from '../../model/facts';
import { append } from '../../util/collections';
import type { World } from '../../world/world';

export function healthOf(facts: IssuanceFacts): ObjectHealth | undefined {
  return facts.step ?? facts.health;
}

export function isUnfinished(facts: IssuanceFacts): boolean {
  const state = healthOf(facts)?.state;
  return (state === 'failing' || state === 'progressing') && facts.deletedAt === undefined;
}

/** Each from the top down, as far as the input shows it. */
export function unfinishedIssuances(world: World): IssuanceFacts[][] {
  const levels = [CERTIFICATES, CERTIFICATE_REQUESTS, ORDERS, CHALLENGES].map((each) => world.summariesAnywhere(each));
  const below = new Map<IssuanceFacts | undefined, IssuanceFacts[]>();
  levels.forEach((level, depth) => {
    const above = levels.slice(0, depth).flat();
    for (const facts of level) append(below, depth > 0 ? parentOf(world, facts, above) : undefined, facts);
  });
  const chain = (facts: IssuanceFacts): IssuanceFacts[] => {
    const steps = (below.get(facts) ?? []).toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
    // An Order has a Challenge for each name, all at once.
    const next = facts.ref.kind === 'Order' ? steps.find(isUnfinished) : steps[0];
    return [facts, ...(next ? chain(next) : [])];
  };
  // Without its Certificate, a step may be of an issuance that a later one replaced.
  const isHead = (facts: IssuanceFacts): boolean => world.isExcerpt || facts.ref.kind === 'Certificate' || !facts.owner;
  return (below.get(undefined) ?? [])
    .filter((each) => isUnfinished(each) && isHead(each))
    .map((each) => chain(each).filter(isUnfinished));
}

/** A table shows no owners, but each step is named after the one above it. */
function parentOf(
  world: World,
  { ref, owner }: IssuanceFacts,
  above: readonly IssuanceFacts[],
): IssuanceFacts | undefined {
  return (
    otherFacts(world, owner) ??
    above
      .filter((each) => each.ref.namespace === ref.namespace && ref.name.startsWith(`${each.ref.name}-`))
      .sort((a, b) => b.ref.name.length - a.ref.name.length)[0]
  );
}
