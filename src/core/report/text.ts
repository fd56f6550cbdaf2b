import type { Scope } from '../engine/scope';
import type { World } from '../engine/world';
import { isProblem, type Finding, type Report } from '../model/finding';
import { chainsOf, fixesOf } from './chains';
import { fullImpact } from './impact';
import { rolloutLine } from './progress';
import { counted, fullName, oneLine, shellLine } from './words';

/** A report for a terminal. */
export function reportText(world: World, scope: Scope, { findings, gaps }: Report): string {
  const workload = scope.target && world.workload(world.rolloutOf(scope.target));
  const status = workload && rolloutLine(workload);
  const blocks = [
    ...(status ? [[status]] : []),
    ...chainsOf(findings).map((chain) => chainLines(world, chain)),
    ...(findings.some(isProblem) ? [] : [[allClear(world, scope, gaps.length > 0)]]),
    ...(gaps.length > 0 ? [['Not read:', ...gaps.map((gap) => `  ${gap}`)]] : []),
  ];
  return blocks.map((lines) => lines.map(oneLine).join('\n')).join('\n\n');
}

function chainLines(world: World, chain: readonly Finding[]): string[] {
  const [root] = chain;
  if (!root) return [];
  const workload = world.workload(root.subject);
  return [
    `${root.severity.toUpperCase()}  ${root.subject ? fullName(root.subject) : (world.observations.context ?? 'Cluster')}: ${root.brief}`,
    ...chain.flatMap(findingLines),
    ...(workload ? [`  Impact: ${fullImpact(world, workload)}`] : []),
    ...fixesOf(chain).flatMap(({ title, command }, index) => [
      `  ${index === 0 ? 'Fix' : 'Or'}: ${title}`,
      ...(command ? [`      ${shellLine(command)}`] : []),
    ]),
  ];
}

function findingLines({ cause, certainty, summary, evidence, causedBy, toSettle }: Finding): string[] {
  return [
    `  ${causedBy ? 'Effect' : 'Cause'}: ${summary} [${cause}, ${certainty}]`,
    ...evidence.map(({ text, origin }) => `      ${origin ? '>' : '='} ${text}`),
    ...(toSettle ? [`      Next: ${toSettle}`] : []),
  ];
}

function allClear(world: World, { namespace, target }: Scope, hasGaps: boolean): string {
  const inScope = (list: readonly { ref: { namespace?: string } }[]): number =>
    list.filter(({ ref }) => !namespace || ref.namespace === namespace).length;
  const counts = `${counted(inScope(world.workloads), 'workload')}, ${counted(inScope(world.pods), 'pod')}`;
  const where = target ? fullName(target) : `${namespace ? `namespace ${namespace}` : 'any namespace'} (${counts})`;
  return `No problem found in ${hasGaps ? 'what could be read of ' : ''}${where}.`;
}
