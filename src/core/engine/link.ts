import type { Section } from '../model/facts';
import { CERTAINTIES, SEVERITIES, type Finding, type Fix } from '../model/finding';
import { rankOf } from '../model/ranking';
import { refKey, sameRef, type ObjectRef } from '../model/ref';
import { append, compareText } from '../util/collections';
import type { World } from '../world/world';
import type { Candidate } from './group';

/** What two findings can have in common: an object, or else the program whose output shows both. */
type Place = string | Section;

const STALLED = 'rollout.stalled';

/** Links causes to their effects, and orders them: the most likely root first, each followed by its effects. */
export function linkCandidates(world: World, candidates: readonly Candidate[]): Finding[] {
  const placesOf = ({ finding, outputs }: Candidate, others: readonly ObjectRef[]): Set<Place> =>
    new Set([
      ...(finding.subject ? [refKey(finding.subject)] : outputs),
      ...others.map((ref) => refKey(world.rolloutOf(ref))),
    ]);
  const reaching = new Map<Place, Candidate[]>();
  for (const cause of candidates) for (const place of placesOf(cause, cause.affects)) append(reaching, place, cause);

  const causeOf = new Map<Candidate, Candidate>();
  const stemsFrom = (finding: Candidate | undefined, root: Candidate): boolean =>
    !!finding && (finding === root || stemsFrom(causeOf.get(finding), root));
  const suppressed = new Set<Candidate>();
  const stands = (each: Candidate): boolean => causeOf.has(each) || !(each.onlyAsEffect || suppressed.has(each));
  const link = (effect: Candidate): void => {
    const related = [...placesOf(effect, effect.reliesOn)]
      .flatMap((place) => reaching.get(place) ?? [])
      // Two workloads may each wait for the other.
      .filter((each) => explains(each, effect) && !stemsFrom(each, effect));
    if (effect.suppressible && related.some(({ finding }) => finding.severity === 'info')) suppressed.add(effect);
    const cause = nearest(
      related.filter(
        (each) => each.finding.severity === 'error' && (causeOf.has(each) || !(each.onlyAsEffect || each.suppressible)),
      ),
    );
    if (cause) causeOf.set(effect, cause);
  };
  // What is only ever an effect can be a cause in its turn, once it has one. It may then be the nearer cause.
  for (let linked = -1; linked < causeOf.size;) {
    linked = causeOf.size;
    candidates.forEach(link);
  }
  const standing = candidates.filter(stands);
  const named = standing.filter(({ isLastResort }) => !isLastResort);
  const mayBeSameFailure = ({ finding: { subject } }: Candidate, other: Candidate): boolean => {
    const { finding, affects } = other;
    if (!subject || !finding.subject) return finding.severity !== 'info';
    if (finding.cause === STALLED && finding.severity !== 'info' && !causeOf.has(other)) return false;
    return placesOf(other, affects).has(refKey(subject));
  };
  const kept = standing.filter((each) => !each.isLastResort || !named.some((other) => mayBeSameFailure(each, other)));
  const lenders = kept.filter(({ lendsFixes }) => lendsFixes);
  const isOverridden = (effect: Candidate, cause: Candidate | undefined): boolean =>
    !!cause &&
    sameRef(cause.finding.subject, effect.finding.subject) &&
    (!!cause.rule.overridesTemplate || isOverridden(effect, causeOf.get(cause)));
  const findings = kept.map((effect) => {
    const cause = causeOf.get(effect);
    if (!cause)
      return withLentFixes(
        effect.finding,
        lenders.filter((each) => each !== effect && stemsFrom(each, effect) && !effect.rule.overridesTemplate),
      );
    // What would settle a symptom is moot once its cause is known.
    const own = isOverridden(effect, cause) ? [] : effect.finding.fixes;
    const fixes = own.length > 0 ? own : [{ title: `Fix its cause: ${cause.finding.brief}` }];
    return { ...effect.finding, ...effect.asEffect, fixes, causedBy: cause.finding.id, toSettle: undefined };
  });
  return rootsFirst(world, findings, candidates);
}

function withLentFixes(root: Finding, lenders: readonly Candidate[]): Finding {
  const isTaken = ({ command }: Fix): boolean => root.fixes.some((own) => own.command?.[0] === command?.[0]);
  const lent = lenders.flatMap(({ finding }) => finding.fixes).filter((fix) => fix.command && !isTaken(fix));
  return lent.length > 0 ? { ...root, fixes: [...root.fixes, ...lent] } : root;
}

function nearest(all: readonly Candidate[]): Candidate | undefined {
  // That a rollout is stuck says no more than its cause does.
  const named = all.filter(({ finding }) => finding.cause !== STALLED);
  const causes = named.length > 0 ? named : all;
  const last = causes.filter((cause) => !causes.some((nearer) => nearer !== cause && explains(cause, nearer)));
  return [...(last.length > 0 ? last : causes)].sort((a, b) => surestFirst(a.finding, b.finding))[0];
}

function explains({ rule, finding: cause, affects }: Candidate, effect: Candidate): boolean {
  const isElsewhere = !sameRef(cause.subject, effect.finding.subject);
  if (effect.rule.followsAnyFault) return isElsewhere || !rule.followsAnyFault;
  // What provides a Secret explains whatever relies on it.
  if (affects.some((ref) => ref.kind === 'Secret' && effect.reliesOn.some((each) => sameRef(each, ref)))) return true;
  const takesDown = cause.cause === STALLED || rule.explains?.includes(STALLED);
  if (
    isElsewhere &&
    takesDown &&
    effect.rule.followsOutage &&
    effect.reliesOn.some((ref) => sameRef(ref, cause.subject))
  )
    return true;
  if (!rule.explains?.includes(effect.finding.cause)) return false;
  if (cause.subject?.kind === 'Node' && effect.reliesOn.some((ref) => sameRef(ref, cause.subject))) return true;
  // A sidecar that cannot reach the app beside it is not why the app dies.
  if (!isElsewhere && cause.container && effect.finding.container && cause.container !== effect.finding.container)
    return false;
  const pods = effect.dependsOn ?? effect.finding.pods;
  const reached = isElsewhere ? affects : cause.pods;
  // A cause without pods, such as a quota, is about the whole workload.
  if (reached.length === 0 || reached.some(({ kind }) => kind !== 'Pod')) return true;
  const names = new Set(reached.map(({ name }) => name));
  const isReached = ({ name }: ObjectRef): boolean => names.has(name);
  // What also fails on other nodes is not one node's doing.
  return isElsewhere && !effect.dependsOn ? pods.length > 0 && pods.every(isReached) : pods.some(isReached);
}

function surestFirst(a: Finding, b: Finding): number {
  return CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty) || compareText(a.id, b.id);
}

function rootsFirst(world: World, findings: readonly Finding[], candidates: readonly Candidate[]): Finding[] {
  const tiers = new Map(candidates.map((each) => [each.finding.id, each.tier]));
  const symptoms = new Set(candidates.flatMap(({ rule }) => (rule.about?.isSymptom ? rule.cause : [])));
  const effects = new Map<string | null, Finding[]>();
  for (const finding of findings) append(effects, finding.causedBy, finding);
  const withEffects = (finding: Finding): Finding[] => [
    finding,
    ...(effects.get(finding.id) ?? []).sort(surestFirst).flatMap(withEffects),
  ];
  const isSymptom = (root: Finding): boolean => root.cause === STALLED || (world.isExcerpt && symptoms.has(root.cause));
  const chains = (effects.get(null) ?? []).map((root) => {
    const chain = withEffects(root);
    const workloads = [...new Set(chain.flatMap(({ subject }) => world.workload(subject) ?? []))];
    const serving = workloads.reduce(
      (least, { ready, desired }) => Math.min(least, desired > 0 ? ready / desired : 1),
      1,
    );
    // Lower comes first. A text often shows a cause without saying whose it is, beside the symptom that it has.
    const rank = [
      Number(root.severity === 'info'),
      ...rankOf(tiers.get(root.id) ?? 'workload', root.cause),
      SEVERITIES.indexOf(root.severity),
      Number(isSymptom(root)),
      serving,
      -workloads.length,
    ];
    return { root, chain, rank };
  });
  return chains
    .sort((a, b) => compareRanks(a.rank, b.rank) || surestFirst(a.root, b.root))
    .flatMap(({ chain }) => chain);
}

function compareRanks(a: readonly number[], b: readonly number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
