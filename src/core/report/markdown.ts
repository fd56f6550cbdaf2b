import { fullImpact } from '../analysis/rollouts/impact';
import { rolloutLine } from '../analysis/rollouts/status-line';
import { chainsOf, isOfStreams, isProblem, type Finding, type Report } from '../model/finding';
import { byPath, type Hop } from '../model/hop';
import { fullName, sameRef } from '../model/ref';
import { capitalized, counted } from '../util/format';
import type { Scope } from '../world/scope';
import type { World } from '../world/world';
import {
  changesBlock,
  endedBlock,
  fixBlock,
  list,
  othersBlock,
  ownWords,
  section,
  timelineBlock,
  whyBlock,
} from './markdown-blocks';
import { withoutFolders } from './markdown-paths';
import { code, fenced, prose } from './markdown-text';
import { checkedLines } from './checked';
import { hopWords, traceVerdict } from './hops';
import { cleanBill, routeSteps } from './probe';
import { endedSentence } from './timeline';

/** How far a report can be trusted to be so at the time that it gives. */
export type Currency = 'current' | 'recorded' | 'stale';

export interface MarkdownOptions {
  currency?: Currency;
  /** The verdict if no problem is found, from a caller that knows more than that. */
  calm?: string;
  /** How a wait for the rollout failed. */
  failure?: string;
  /** For a text: commands whose output would help. */
  advice?: readonly string[];
}

const MAX_VERDICT = 400;
const MAX_GAPS = 4;

/** A report for an incident channel: one fault in full, and the others by name. */
export function reportMarkdown(world: World, scope: Scope, report: Report, options: MarkdownOptions = {}): string {
  const { findings, gaps } = report;
  const { coverage, probes, isText } = world.observations;
  const { advice = [], failure, currency = 'current' } = options;
  const chains = chainsOf(findings);
  const faults = chains.filter((each) => each.some(isProblem));
  // A text may prove nothing, and still give a lead.
  const chain = faults.find(([head]) => head && !isOfStreams(head)) ?? faults[0] ?? (isText ? chains[0] : undefined);
  const root = chain?.[0];
  const isOnlyProbes = !isText && coverage.length === 0 && probes.length > 0;
  const workload = world.workload(scope.target ? world.rolloutOf(scope.target) : root?.subject);
  const isUnexplained = !root || isOfStreams(root);
  const facts = {
    Impact: workload && prose(`${currency === 'stale' ? 'When last confirmed: ' : ''}${fullImpact(world, workload)}`),
    Rollout: prose([failure, isUnexplained && workload && rolloutLine(workload)].filter(Boolean).join('. '), 300),
    Where: whereOf(world, scope, root),
    When: whenOf(world, root, currency),
  };
  const calm = options.calm ?? calmOf(world, scope, report, isOnlyProbes) + endedSentence(scope, findings);
  return [
    `**${root ? `${isProblem(root) ? capitalized(root.severity) : 'No proven cause. A lead'}: ` : ''}${prose(root ? ownWords(root, root.summary) : calm, MAX_VERDICT)}**`,
    currency === 'stale' && '**Stale:** the cluster had stopped answering, so this may be out of date.',
    list(Object.entries(facts).flatMap(([label, text]) => (text ? `${label}: ${text}` : []))),
    chain && whyBlock(chain),
    root && changesBlock(world, [root.subject, workload?.ref], workload?.ref),
    root && fixBlock(root),
    othersBlock(faults.filter((each) => each !== chain)),
    endedBlock(findings, world.now),
    report.timeline && (root || scope.sinceMs) && timelineBlock(report.timeline),
    isOnlyProbes && routesBlock(world, findings),
    !root && !isOnlyProbes && coverage.length > 0 && prose(checkedLines(world, scope).join(' '), 800),
    advice.length > 0 && `**The output of these would help**\n\n${fenced(advice.slice(0, 5))}`,
    section(
      isOnlyProbes ? 'Not tested' : 'Not read',
      gaps.map((gap) => prose(withoutFolders(gap), 160)),
      MAX_GAPS,
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function traceMarkdown(world: World, { hops, findings, gaps }: Report & { hops: readonly Hop[] }): string {
  const [root] = findings;
  return [
    `**${root ? 'Error: ' : ''}${prose(traceVerdict(hops, findings), MAX_VERDICT)}**`,
    list([`Where: ${whereOf(world, {}, root)}`, `When: ${whenOf(world, root, 'current')}`]),
    ...byPath(hops).map(([path, own]) =>
      section(
        `The way to ${code(path)}`,
        own.map((hop) => `${hop.state}: ${prose(hopWords(hop), 300)}`),
        own.length,
      ),
    ),
    root && fixBlock(root),
    section(
      'Not read or tested',
      gaps.map((gap) => prose(withoutFolders(gap), 160)),
      MAX_GAPS,
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function calmOf(world: World, { namespace, target }: Scope, { findings, gaps }: Report, isOnlyProbes: boolean): string {
  const { isText, probes } = world.observations;
  if (isText) return 'This text shows no known cause. That does not mean that all is well.';
  if (isOnlyProbes) {
    if (probes.some(({ state }) => state === 'running')) return 'No fault so far. The probe is still running.';
    const bills = new Set(probes.map((probe) => cleanBill(probe, findings)));
    if (bills.has(undefined)) return 'Too little could be measured.';
    return bills.size === 1 ? [...bills].join('') : 'No fault found on these routes.';
  }
  const where = target ? fullName(target) : namespace ? `namespace ${namespace}` : 'any namespace';
  return `No problem found in ${gaps.length > 0 ? 'what could be read of ' : ''}${where}.`;
}

function whereOf(world: World, { namespace, target }: Scope, root: Finding | undefined): string {
  const { context, isText } = world.observations;
  const object = target ?? root?.subject;
  const route = root?.route ?? (isText ? undefined : context);
  const pods = root && sameRef(root.subject, object) && object?.kind !== 'Pod' ? root.pods.length : 0;
  return [
    object ? code(fullName(object), 200) : namespace && `namespace ${code(namespace)}`,
    pods > 0 && counted(pods, 'pod'),
    route && `context ${code(route, 200)}`,
    isText && 'from a text alone',
  ]
    .filter(Boolean)
    .join(', ');
}

function whenOf({ observations }: World, root: Finding | undefined, currency: Currency): string {
  // A text's clock is made up.
  if (observations.isText) return '';
  const verb = { current: 'read', recorded: 'recorded', stale: 'last confirmed' }[currency];
  const times: [string, number | undefined][] = [
    ['since', root?.since],
    [verb, observations.now],
  ];
  return times
    .flatMap(([label, time]) => {
      const iso: string | null = new Date(time ?? NaN).toJSON();
      return iso ? `${label} ${iso.replace('T', ' ').replace(/\..*/, ' UTC')}` : [];
    })
    .join('; ');
}

function routesBlock({ observations: { probes } }: World, findings: readonly Finding[]): string {
  const lines = probes.map((probe) => {
    const steps = routeSteps(probe).filter(([label]) => ['Server', 'Protocol', 'In front'].includes(label));
    const text = steps.map(([label, facts]) => `${label}: ${facts.replace(/\.$/, '')}.`).join(' ') || 'Not reached.';
    const bill = probes.length > 1 ? cleanBill(probe, findings) : undefined;
    return `${code(probe.context, 200)}: ${prose(`${bill ?? ''} ${text}`, 400)}`;
  });
  return section(probes.length > 1 ? 'Routes' : 'Route', lines, 4);
}
