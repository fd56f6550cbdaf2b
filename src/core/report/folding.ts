// A report of many faults starts with their totals, and shows one of each sort in full.
import type { Finding } from '../model/finding';
import { fullName, slashName } from '../model/ref';
import { append } from '../util/collections';
import { counted, listed } from '../util/format';

/** A report with no more root causes than this is shown whole. */
const MAX_UNFOLDED = 10;
const SORTS_IN_FULL = 3;
const MAX_LINES = 15;
const MAX_NAMES = 5;

type Chain = readonly Finding[];

/** The chains of one cause and severity. */
export interface FoldedCause {
  total: string;
  /** The first of each sort, and lines that name those like it. */
  shown: { chain: Chain; alike: string[] }[];
  /** A line for each of the other sorts' chains. */
  rest: string[];
}

/** In the report's order. Undefined for a short report. */
export function foldChains(chains: readonly Chain[]): FoldedCause[] | undefined {
  if (chains.length <= MAX_UNFOLDED) return undefined;
  return groupsOf(chains, ({ cause, severity }) => `${cause} ${severity}`).map((ofCause) => {
    const sorts = groupsOf(ofCause, sortOf);
    const rest = rootsOf(sorts.slice(SORTS_IN_FULL).flat());
    return {
      total: totalOf(rootsOf(ofCause)),
      shown: sorts
        .slice(0, SORTS_IN_FULL)
        .map(([chain = [], ...alike]) => ({ chain, alike: byNamespace(rootsOf(alike)) })),
      rest: bounded(
        rest.map(({ subject, brief }) => `${subject ? `${fullName(subject)}: ` : ''}${brief}`),
        'finding',
      ),
    };
  });
}

function groupsOf(chains: readonly Chain[], keyOf: (root: Finding) => string): Chain[][] {
  const groups = new Map<string, Chain[]>();
  for (const chain of chains) if (chain[0]) append(groups, keyOf(chain[0]), chain);
  return [...groups.values()];
}

/** What is left of its brief without its own name and its numbers. */
function sortOf({ brief, subject }: Finding): string {
  return (subject ? brief.replaceAll(subject.name, '') : brief).replace(/\d+/g, '');
}

function rootsOf(chains: readonly Chain[]): Finding[] {
  return chains.flatMap(([root]) => root ?? []);
}

function totalOf(roots: readonly Finding[]): string {
  const namespaces = [...new Set(roots.flatMap(({ subject }) => subject?.namespace ?? []))];
  const where = namespaces.length > 3 ? counted(namespaces.length, 'namespace') : listed(namespaces);
  return `${`${roots.length}`.padStart(5)}  ${roots[0]?.severity.padEnd(7)}  ${roots[0]?.cause}${where && ` in ${where}`}`;
}

function byNamespace(roots: readonly Finding[]): string[] {
  const names = new Map<string, string[]>();
  for (const { subject, brief } of roots) append(names, subject?.namespace ?? '', subject ? slashName(subject) : brief);
  const lines = [...names].map(([namespace, all]) => {
    const more = all.length > MAX_NAMES ? [`${all.length - MAX_NAMES} more`] : [];
    return `${namespace && `${namespace}: `}${listed([...all.slice(0, MAX_NAMES), ...more])}`;
  });
  return bounded(lines, 'namespace');
}

function bounded(lines: string[], noun: string): string[] {
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), `and ${counted(lines.length - MAX_LINES, `more ${noun}`)}`]
    : lines;
}
