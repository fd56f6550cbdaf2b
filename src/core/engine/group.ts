import { withCommands } from '../fixes/command';
import type { Detection } from '../model/detection';
import type { Section } from '../model/facts';
import { CERTAINTIES, SEVERITIES, type Finding, type Fix } from '../model/finding';
import type { Origin } from '../model/origin';
import type { Tier } from '../model/ranking';
import { distinctRefs, refKey, type ObjectRef } from '../model/ref';
import type { Rule } from '../rules/rule';
import { append, compareText } from '../util/collections';
import type { World } from '../world/world';

export interface RuleHit {
  rule: Rule;
  detection: Detection;
}

/** A finding before it is linked. */
export interface Candidate extends Pick<
  Detection,
  'dependsOn' | 'onlyAsEffect' | 'suppressible' | 'asEffect' | 'isLastResort' | 'lendsFixes'
> {
  /** Workloads, in place of their pods. */
  reliesOn: readonly ObjectRef[];
  affects: readonly ObjectRef[];
  outputs: readonly Section[];
  tier: Tier;
  rule: Rule;
  finding: Finding;
}

/** Makes one candidate of all the pods of a workload that fail alike. */
export function groupHits(world: World, hits: readonly RuleHit[]): Candidate[] {
  const groups = new Map<string, RuleHit[]>();
  for (const hit of withoutCitedFallbacks(withoutReplaced(hits))) {
    const { subject, container, variant } = hit.detection;
    const owner = subject ? refKey(world.rolloutOf(subject)) : '';
    append(groups, [hit.rule.cause, owner, container, variant].filter(Boolean).join(':'), hit);
  }
  return [...groups].flatMap(([id, group]) => merge(world, id, group));
}

function withoutReplaced(hits: readonly RuleHit[]): RuleHit[] {
  const place = (cause: string, { subject, container }: Detection): string =>
    `${cause}:${subject ? refKey(subject) : ''}:${container ?? ''}`;
  const replaced = new Set(
    hits.flatMap(({ rule, detection }) =>
      detection.severity === 'info' ? [] : (rule.replaces ?? []).map((cause) => place(cause, detection)),
    ),
  );
  return hits.filter(({ rule, detection }) => !replaced.has(place(rule.cause, detection)));
}

/** A fallback yields to a detection that cites its message, and never to a pattern that merely matches it. */
function withoutCitedFallbacks(hits: RuleHit[]): RuleHit[] {
  if (!hits.some(({ detection }) => detection.isFallback)) return hits;
  const cited = new Set(
    hits.flatMap(({ detection: { isFallback, onlyAsEffect, evidence } }) =>
      isFallback || onlyAsEffect ? [] : evidence.flatMap(({ origin }) => (origin ? originKey(origin) : [])),
    ),
  );
  return hits.filter(({ detection: { isFallback, evidence } }) => {
    const origin = evidence[0]?.origin;
    return !(isFallback && origin && cited.has(originKey(origin)));
  });
}

function originKey(origin: Origin): string {
  return origin.type === 'text' ? `${origin.file ?? ''}:${origin.line}:${origin.column}` : JSON.stringify(origin);
}

function merge(world: World, id: string, group: RuleHit[]): Candidate[] {
  const [best] = group.sort((a, b) => bestProofFirst(a.detection, b.detection));
  if (!best) return [];
  const {
    subject,
    variant: _variant,
    isFallback: _isFallback,
    reliesOn: _reliesOn,
    affects: _affects,
    output: _output,
    tier = best.rule.tier ?? 'workload',
    dependsOn,
    onlyAsEffect,
    suppressible,
    asEffect,
    isLastResort,
    lendsFixes,
    ...details
  } = best.detection;
  // History must not count among the pods that fail now.
  const alike = group
    .map(({ detection }) => detection)
    .filter(({ severity }) => (severity === 'info') === (details.severity === 'info'));
  const pods = new Map(alike.flatMap(({ subject: pod }) => (pod?.kind === 'Pod' ? [[pod.name, pod] as const] : [])));
  const since = alike.reduce((earliest, detection) => Math.min(earliest, detection.since ?? Infinity), Infinity);
  const finding: Finding = {
    ...details,
    id,
    cause: best.rule.cause,
    subject: subject && world.rolloutOf(subject),
    pods: [...pods.values()].sort((a, b) => compareText(a.name, b.name)),
    since: Number.isFinite(since) ? since : undefined,
    causedBy: null,
    fixes: details.fixes.map((fix) => withCommands(withManager(world, fix), world.observations)),
    alsoAt: world.observations.isText ? alike.slice(1).flatMap(({ evidence }) => evidence[0]?.origin ?? []) : undefined,
  };
  const reliesOn = distinctRefs(alike.flatMap((each) => each.reliesOn ?? []).map((ref) => world.rolloutOf(ref)));
  const affects = alike.flatMap((each) => each.affects ?? []);
  const outputs = alike.flatMap((each) => each.output ?? []);
  return [
    {
      rule: best.rule,
      finding,
      reliesOn,
      affects,
      outputs,
      tier,
      dependsOn,
      onlyAsEffect,
      suppressible,
      asEffect,
      isLastResort,
      lendsFixes,
    },
  ];
}

function withManager(world: World, fix: Fix): Fix {
  const warning = fix.actions?.map(({ target }) => world.object(target)?.managerWarning).find(Boolean);
  return warning ? { ...fix, detail: [warning, fix.detail].filter(Boolean).join(' ') } : fix;
}

function bestProofFirst(a: Detection, b: Detection): number {
  const quotesLog = ({ evidence }: Detection): number => Number(evidence.some(({ origin }) => origin?.type === 'log'));
  return (
    Number(a.severity === 'info') - Number(b.severity === 'info') ||
    quotesLog(b) - quotesLog(a) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty) ||
    compareText(a.subject?.name ?? '', b.subject?.name ?? '')
  );
}
