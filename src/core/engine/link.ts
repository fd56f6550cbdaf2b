import { CERTAINTIES, SEVERITIES, type Finding } from '../model/finding';
import { refKey } from '../model/ref';
import { compareText, type Candidate } from './group';
import { append, type World } from './world';

/** Links causes to their effects, and orders them: the most likely root first, each followed by its effects. */
export function linkCandidates(world: World, candidates: readonly Candidate[]): Finding[] {
  const bySubject = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    if (candidate.finding.subject) append(bySubject, refKey(candidate.finding.subject), candidate);
  }
  const findings = candidates.flatMap((effect) => {
    const { subject } = effect.finding;
    const related = (subject ? (bySubject.get(refKey(subject)) ?? []) : []).filter((each) => explains(each, effect));
    const cause = nearest(related.filter(({ finding }) => finding.severity === 'error'));
    const isExcused = effect.canBeExcused && related.some(({ finding }) => finding.severity === 'info');
    if (!cause) return effect.onlyAsEffect || isExcused ? [] : [effect.finding];
    // What would settle a symptom is moot once its cause is known.
    const evidence = effect.evidenceAsEffect ?? effect.finding.evidence;
    return [{ ...effect.finding, evidence, causedBy: cause.finding.id, toSettle: undefined }];
  });
  return rootsFirst(world, findings, new Map(candidates.map(({ rule }) => [rule.cause, rule.precedence ?? 0])));
}

function nearest(causes: readonly Candidate[]): Candidate | undefined {
  return causes
    .filter((cause) => !causes.some((nearer) => explains(cause, nearer)))
    .sort((a, b) => surestFirst(a.finding, b.finding))[0];
}

function explains({ rule, finding: cause }: Candidate, effect: Candidate): boolean {
  if (!rule.explains?.includes(effect.finding.cause)) return false;
  // A cause without pods, such as a quota, is about the whole workload.
  if (cause.pods.length === 0) return true;
  const affected = new Set((effect.dependsOn ?? effect.finding.pods).map(({ name }) => name));
  return cause.pods.some(({ name }) => affected.has(name));
}

function surestFirst(a: Finding, b: Finding): number {
  return CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty) || compareText(a.id, b.id);
}

function rootsFirst(world: World, findings: readonly Finding[], precedence: ReadonlyMap<string, number>): Finding[] {
  const effects = new Map<string | null, Finding[]>();
  for (const finding of findings) append(effects, finding.causedBy, finding);
  const withEffects = (finding: Finding): Finding[] => [
    finding,
    ...(effects.get(finding.id) ?? []).sort(surestFirst).flatMap(withEffects),
  ];
  return (effects.get(null) ?? [])
    .map((root) => ({ root, rank: rankOf(world, root, precedence.get(root.cause) ?? 0) }))
    .sort((a, b) => compareRanks(a.rank, b.rank) || surestFirst(a.root, b.root))
    .flatMap(({ root }) => withEffects(root));
}

/** Lower comes first: a problem, then by the rule's precedence, graver, named over unexplained, an outage. */
function rankOf(world: World, root: Finding, precedence: number): number[] {
  const workload = world.workload(root.subject);
  const serving = workload && workload.desired > 0 ? Math.min(1, workload.ready / workload.desired) : 1;
  return [
    Number(root.severity === 'info'),
    precedence,
    SEVERITIES.indexOf(root.severity),
    Number(root.cause === 'rollout.stalled'),
    serving,
  ];
}

function compareRanks(a: readonly number[], b: readonly number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
