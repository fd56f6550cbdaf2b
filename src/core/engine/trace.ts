import { latestStep } from '../analysis/rollouts/revisions';
import { rollBack } from '../fixes/common';
import type { RequestEvidence } from '../model/detection';
import { chainsOf, type Finding, type Fix } from '../model/finding';
import { sameRef } from '../model/ref';
import type { Rule } from '../rules/rule';
import type { World } from '../world/world';
import { groupHits } from './group';

/** Puts before each root the change that a rule traces it to. A chain keeps its place. */
export function traceRoots(
  world: World,
  request: RequestEvidence,
  rules: readonly Rule[],
  findings: readonly Finding[],
): Finding[] {
  const tracers = rules.filter((rule) => 'trace' in rule);
  const chains = new Map<string, Finding[]>();
  for (const chain of chainsOf(findings)) {
    const [head, ...effects] = traced(world, request, tracers, chain);
    if (!head) continue;
    // Two roots may have one cause, which may also have been found as `info`.
    const [first = head, ...known] = chains.get(head.id) ?? [];
    chains.set(head.id, [first, ...known, ...effects]);
  }
  return [...chains.values()].flat();
}

function traced(world: World, request: RequestEvidence, rules: readonly Rule[], chain: Finding[]): Finding[] {
  const [root, ...effects] = chain;
  const traces = rules.flatMap((rule) => {
    const trace = rule.trace?.(world, request, chain);
    return trace ? { rule, ...trace } : [];
  });
  const [{ finding } = {}] = groupHits(
    world,
    traces.flatMap(({ rule, cause }) => (cause ? { rule, detection: cause } : [])).slice(0, 1),
  );
  if (!root || traces.length === 0) return chain;
  if (!finding) {
    const evidence = [...root.evidence, ...traces.flatMap(({ lead = [] }) => lead)];
    return [
      { ...root, evidence, toSettle: traces.find(({ toSettle }) => toSettle)?.toSettle ?? root.toSettle },
      ...effects,
    ];
  }
  // The cause is not in the template, so going back to an earlier one does not help.
  const moot = rollBack(world, latestStep(world, world.workload(finding.subject))).map(({ title }) => title);
  const kept = ({ subject, fixes }: Finding): Fix[] =>
    fixes.filter(({ title }) => !(sameRef(subject, finding.subject) && moot.includes(title)));
  const changes = kept(root).filter(({ actions }) => actions?.every(({ type }) => type !== 'helmRollback'));
  const own = chain.find(({ subject, pods }) => sameRef(subject, finding.subject) && pods.length > 0);
  return [
    {
      ...finding,
      pods: own?.pods ?? finding.pods,
      fixes: [...finding.fixes, ...changes],
    },
    ...[{ ...root, causedBy: finding.id, toSettle: undefined }, ...effects].map((effect) => {
      const fixes = kept(effect);
      return { ...effect, fixes: fixes.length > 0 ? fixes : [{ title: `Fix its cause: ${finding.brief}` }] };
    }),
  ];
}
