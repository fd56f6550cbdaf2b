import { fullImpact } from '../analysis/rollouts/impact';
import { rolloutLine } from '../analysis/rollouts/status-line';
import { commandsOf } from '../fixes/command';
import type { WorkloadFacts } from '../model/facts';
import { chainsOf, isOfStreams, isProblem, type Finding, type Fix, type Report, type Severity } from '../model/finding';
import { byPath, type Hop } from '../model/hop';
import type { Origin } from '../model/origin';
import { fullName, sameRef } from '../model/ref';
import { shellLine, type Shell } from '../model/shell';
import type { ProbeRecord } from '../model/stream';
import { clipped, counted, oneLine } from '../util/format';
import type { Scope } from '../world/scope';
import type { World } from '../world/world';
import { checkedLines } from './checked';
import { foldChains } from './folding';
import { hopWords, traceVerdict } from './hops';
import { cleanBill, routeSteps } from './probe';
import {
  endedSentence,
  entryWords,
  leadSentence,
  mainEntries,
  MARK_WORDS,
  markOf,
  spanWords,
  utcTime,
} from './timeline';
import { usageLines, usageTables } from './usage';

export type Tone = Severity | 'strong' | 'faint' | 'command';

export interface TextStyle {
  shell: Shell;
  paint(text: string, tone: Tone): string;
}

/** Text is cleaned before it is painted, so that the only terminal codes are ours. */
type Line = string | readonly { text: string; tone?: Tone }[];

const MAX_ENTRIES = { usual: 6, asked: 20 };
const MAX_ENTRY_LENGTH = 160;

const PLAIN: TextStyle = { shell: 'posix', paint: (text) => text };

/** A report for a terminal. */
export function reportText(world: World, scope: Scope, report: Report, style = PLAIN): string {
  const { findings, gaps, usage } = report;
  const workload = scope.target && world.workload(world.rolloutOf(scope.target));
  const status = workload && rolloutLine(workload);
  const { probes, coverage } = world.observations;
  const isOnlyProbes = coverage.length === 0 && probes.length > 0;
  const blocks = [
    ...(isOnlyProbes ? probes.map((probe) => routeLines(probe, findings)) : []),
    ...(status ? [[status]] : []),
    ...findingBlocks(world, findings, style.shell, workload),
    ...(isOnlyProbes || findings.some((finding) => isProblem(finding) && !isOfStreams(finding))
      ? []
      : [
          [
            allClear(world, scope, gaps.length > 0) +
              endedSentence(scope, findings) +
              (findings.some(isProblem) ? ' Only the view of it through watches is at fault.' : ''),
            ...checkedLines(world, scope),
          ],
        ]),
    ...usageTables(world, usage).map(usageLines),
    ...timelineBlocks(scope, report),
    ...(gaps.length > 0 ? [[isOnlyProbes ? 'Not tested:' : 'Not read:', ...gaps.map((gap) => `  ${gap}`)]] : []),
  ];
  return printed(blocks, style);
}

/** The same for a log or a paste. */
export function explanationText(
  world: World,
  { findings, gaps }: Report,
  advice: readonly string[],
  style = PLAIN,
): string {
  const blocks = [
    ...findingBlocks(world, findings, style.shell),
    ...(advice.length > 0
      ? [
          [
            `${gaps.length > 0 ? 'What could be read of this' : 'This'} text shows no known fault. The output of these would help:`,
            ...advice.map((line) => `  ${line}`),
            ...checkedLines(world),
          ],
        ]
      : []),
    ...(gaps.length > 0 ? [['Not read:', ...gaps.map((gap) => `  ${gap}`)]] : []),
  ];
  return printed(blocks, style);
}

const HOP_MARKS: Record<Hop['state'], [string, Tone?]> = {
  ok: ['ok'],
  failed: ['FAILS', 'error'],
  affected: ['fails', 'warning'],
  untested: ['?', 'faint'],
};

/** The same for a trace. */
export function traceText(
  world: World,
  { hops, findings, gaps }: Report & { hops: readonly Hop[] },
  style = PLAIN,
): string {
  const hopLine = (hop: Hop): Line => {
    const [mark, tone] = HOP_MARKS[hop.state];
    return [{ text: `  ${mark.padEnd(7)}`, tone }, { text: hopWords(hop) }];
  };
  const blocks = [
    ...(findings.length > 0 ? findingBlocks(world, findings, style.shell) : [[traceVerdict(hops, findings)]]),
    ...byPath(hops).map(([path, own]) => [`The way to ${path}:`, ...own.map(hopLine)]),
    ...(gaps.length > 0 ? [['Not read or tested:', ...gaps.map((gap) => `  ${gap}`)]] : []),
  ];
  return printed(blocks, style);
}

export interface CheckReport extends Report {
  /** Absent if the cluster could not be read. */
  checked?: { objects: number; context: string; namespaces: readonly string[] };
}

export function checkVerdict({ findings, gaps, checked }: CheckReport): string {
  if (!checked) return findings[0]?.summary ?? 'Nothing was checked.';
  const { objects, context, namespaces } = checked;
  const where = namespaces.length === 1 ? `namespace ${namespaces[0]}` : counted(namespaces.length, 'namespace');
  const what = `${counted(objects, 'object')}, for context ${context}${namespaces.length > 0 ? ` and ${where}` : ''}`;
  if (findings.length > 0) return `${counted(chainsOf(findings).length, 'problem')} in ${what}.`;
  return `No problem found in ${gaps.length > 0 ? 'what could be checked of ' : ''}${what}.`;
}

/** The same for a check of manifests. */
export function checkText(world: World, report: CheckReport, style = PLAIN): string {
  const { findings, gaps, checked } = report;
  const blocks = [
    ...findingBlocks(world, findings, style.shell),
    ...(checked ? [[checkVerdict(report)]] : []),
    ...(gaps.length > 0 ? [['Not checked:', ...gaps.map((gap) => `  ${gap}`)]] : []),
  ];
  return printed(blocks, style);
}

function printed(blocks: readonly Line[][], style: TextStyle): string {
  const print = (line: Line): string =>
    typeof line === 'string'
      ? oneLine(line)
      : line.map(({ text, tone }) => (tone ? style.paint(oneLine(text), tone) : oneLine(text))).join('');
  return blocks.map((lines) => lines.map(print).join('\n')).join('\n\n');
}

/** For one object that has a problem, and wherever the past was asked for. */
function timelineBlocks({ target, sinceMs }: Scope, { timeline, findings }: Report): Line[][] {
  if (!timeline || !(sinceMs || (target && findings.some(isProblem) && timeline.entries.length > 0))) return [];
  const shown = mainEntries(timeline, sinceMs ? MAX_ENTRIES.asked : MAX_ENTRIES.usual);
  const total = timeline.entries.length + timeline.omitted;
  const lines = shown.map((entry): Line => {
    const mark = markOf(timeline, entry);
    return [
      { text: `  ${utcTime(entry.at, timeline.now)}`, tone: 'faint' },
      { text: mark ? ` [${MARK_WORDS[mark]}]` : '', tone: mark && 'strong' },
      { text: ` ${clipped(entryWords(entry), MAX_ENTRY_LENGTH)}` },
    ];
  });
  return [
    [
      `Timeline (UTC${shown.length < total ? `, ${shown.length} of ${total} entries` : ''}):`,
      ...lines,
      ...[leadSentence(timeline), timeline.reach].flatMap((sentence) => (sentence ? `  ${sentence}` : [])),
    ],
  ];
}

function routeLines(probe: ProbeRecord, findings: readonly Finding[]): string[] {
  const bill = cleanBill(probe, findings);
  const steps = routeSteps(probe).map(([label, text]) => `  ${label.padEnd(12)}${text}`);
  return [`Route of ${probe.context}${probe.route ? '' : ': not reached'}`, ...steps, ...(bill ? [`  ${bill}`] : [])];
}

function findingBlocks(world: World, findings: readonly Finding[], shell: Shell, target?: WorkloadFacts): Line[][] {
  const chains = chainsOf(findings);
  const causes = foldChains(chains);
  if (!causes) return chains.map((chain) => chainLines(world, chain, shell, target));
  const under = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `      ${line}`)] : [];
  const isFolded = causes.some(({ shown, rest }) => rest.length > 0 || shown.some(({ alike }) => alike.length > 0));
  const note = isFolded ? ' Those that are alike are folded; --json lists each.' : '';
  return [
    [[{ text: `${chains.length} root causes.${note}`, tone: 'strong' }], ...causes.map(({ total }) => total)],
    ...causes.flatMap(({ shown, rest }) => [
      ...shown.map(({ chain, alike }) => [...chainLines(world, chain, shell, target), ...under('  Alike:', alike)]),
      ...(rest.length > 0 ? [under(`More of ${shown[0]?.chain[0]?.cause}:`, rest)] : []),
    ]),
  ];
}

function chainLines(world: World, chain: readonly Finding[], shell: Shell, target?: WorkloadFacts): Line[] {
  const [root] = chain;
  if (!root) return [];
  const workload = chain.some(({ subject }) => sameRef(subject, target?.ref)) ? target : world.workload(root.subject);
  const { context = 'Cluster', isText } = world.observations;
  const where = root.subject ? fullName(root.subject) : (root.route ?? (isText ? undefined : context));
  return [
    [
      { text: root.severity.toUpperCase(), tone: root.severity },
      { text: `  ${where ? `${where}: ` : ''}${root.brief}`, tone: 'strong' },
    ],
    ...chain.flatMap(findingLines),
    ...(root.until
      ? [`  When: ${spanWords(root, world.now)}`]
      : workload
        ? [`  Impact: ${fullImpact(world, workload)}`]
        : []),
    ...root.fixes.flatMap((fix, index) =>
      fixLines(fix, root.until ? 'Against a repeat' : index === 0 ? 'Fix' : 'Or', shell),
    ),
  ];
}

function fixLines(fix: Fix, label: string, shell: Shell): Line[] {
  const { title, detail, settings } = fix;
  const commands = commandsOf(fix).map((command) => shellLine(command, shell));
  const toCopy = commands.length > 0 ? commands : (settings?.split('\n') ?? []);
  return [
    `  ${label}: ${title}${detail ? `. ${detail}` : ''}`,
    ...toCopy.map((line): Line => [{ text: `      ${line}`, tone: 'command' }]),
  ];
}

function findingLines({ cause, certainty, summary, evidence, causedBy, toSettle }: Finding): Line[] {
  return [
    [{ text: `  ${causedBy ? 'Effect' : 'Cause'}: ${summary}` }, { text: ` [${cause}, ${certainty}]`, tone: 'faint' }],
    ...evidence.map(({ text, origin }) => `      ${origin ? '>' : '='} ${placeOf(origin)}${text}`),
    ...(toSettle ? [`      Next: ${toSettle}`] : []),
  ];
}

function placeOf(origin: Origin | undefined): string {
  return origin?.type === 'text' ? `${origin.file ? `${origin.file}:` : 'line '}${origin.line}: ` : '';
}

function allClear(world: World, { namespace, target }: Scope, hasGaps: boolean): string {
  const inScope = (list: readonly { ref: { namespace?: string } }[]): number =>
    list.filter(({ ref }) => !namespace || ref.namespace === namespace).length;
  const counts = `${counted(inScope(world.workloads), 'workload')}, ${counted(inScope(world.pods), 'pod')}`;
  const where = target ? fullName(target) : `${namespace ? `namespace ${namespace}` : 'any namespace'} (${counts})`;
  return `No problem found in ${hasGaps ? 'what could be read of ' : ''}${where}.`;
}
