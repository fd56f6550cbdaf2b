import { changeText } from '../analysis/rollouts/changes';
import { latestStep } from '../analysis/rollouts/revisions';
import { commandsOf } from '../fixes/command';
import type { Evidence, Finding } from '../model/finding';
import { fullName, sameRef, type ObjectRef } from '../model/ref';
import type { Timeline } from '../model/timeline';
import type { World } from '../world/world';
import { fileName, withoutFolders, withoutKubeconfig, withoutKubeconfigFlag } from './markdown-paths';
import { code, fenced, inertCommand, prose } from './markdown-text';
import { entryWords, leadSentence, mainEntries, MARK_WORDS, markOf, spanWords, utcTime } from './timeline';

// A chat message holds about 4,000 characters, and people read fewer.
const MAX_LINKS = 5;
const MAX_ROOT_EVIDENCE = 3;
const MAX_CHANGES = 4;
const MAX_OTHERS = 5;
const MAX_ENTRIES = 6;
const MAX_SENTENCE = 300;
const MAX_QUOTE = 240;
const MAX_FIX_LINES = 12;

export function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Empty without items. */
export function section(title: string, items: readonly string[], most: number): string {
  if (items.length === 0) return '';
  const more = items.length - most;
  return `**${title}**\n\n${list(more > 1 ? [...items.slice(0, most), `and ${more} more`] : items)}`;
}

/** A finding's text, less what it tells of this machine. */
export function ownWords({ evidence }: Finding, text: string): string {
  const isOfOurClient = evidence.some(({ origin }) => origin?.type === 'request');
  return withoutKubeconfigFlag(isOfOurClient ? withoutFolders(text) : text);
}

/** From the root to the last symptom. The root's summary is the verdict, and is not said again. */
export function whyBlock(chain: readonly Finding[]): string {
  const links = chain.slice(0, MAX_LINKS).map((finding, index) => {
    const { cause, certainty, summary, subject, evidence, toSettle } = finding;
    const isElsewhere = subject && (index === 0 ? chain.some((each) => !sameRef(each.subject, subject)) : true);
    const where =
      isElsewhere && !sameRef(subject, chain[index - 1]?.subject) ? ` in ${code(fullName(subject), 200)}` : '';
    const head =
      index === 0
        ? `Cause${where}: ${code(cause)}, ${certainty}`
        : `Effect${where}: ${prose(ownWords(finding, summary), MAX_SENTENCE)}`;
    const proof = evidence.slice(0, index === 0 ? MAX_ROOT_EVIDENCE : 1).map((each) => evidenceLine(finding, each));
    const next = index === 0 && toSettle ? [`Next: ${prose(ownWords(finding, toSettle), MAX_SENTENCE)}`] : [];
    return [`${index + 1}. ${head}`, ...[...proof, ...next].filter(Boolean).map((line) => `   - ${line}`)].join('\n');
  });
  const more = chain.length > MAX_LINKS ? [`${MAX_LINKS + 1}. and ${chain.length - MAX_LINKS} more`] : [];
  return `**Why**\n\n${[...links, ...more].join('\n')}`;
}

/** What was observed is quoted as code; what was worked out is prose. */
function evidenceLine(finding: Finding, { text, origin }: Evidence): string {
  if (!origin) return prose(ownWords(finding, text), MAX_SENTENCE);
  const quoted = code(ownWords(finding, text), MAX_QUOTE);
  if (origin.type === 'log') return `Log: ${quoted}`;
  if (origin.type !== 'text') return quoted;
  return `${origin.file ? `${code(fileName(origin.file), 80)}, line` : 'Line'} ${origin.line}: ${quoted}`;
}

/** Of the first of `candidates` that has changed. `named` is what the report is about. */
export function changesBlock(
  world: World,
  candidates: readonly (ObjectRef | null | undefined)[],
  named: ObjectRef | undefined,
): string {
  for (const ref of candidates) {
    const step = latestStep(world, world.workload(ref));
    if (!ref || !step?.changes.length) continue;
    const where = sameRef(ref, named) ? '' : ` in ${code(ref.name, 200)}`;
    const { from, to, changes } = step;
    const title = `What changed${where}${from.number && to.number ? ` from revision ${from.number} to ${to.number}` : ''}`;
    const lines = changes.map((change) => code(changeText(change), 200));
    return section(title, lines, MAX_CHANGES);
  }
  return '';
}

export function fixBlock(finding: Finding): string {
  const [fix] = finding.fixes;
  if (!fix) return '';
  const { title, detail, settings, edit } = fix;
  const commands = commandsOf(fix).map((argv) => inertCommand(withoutKubeconfig(argv)));
  // Half a fix is worse than none.
  const runnable = commands.every((line) => line !== undefined) ? commands : [];
  const lines = commands.length > 0 ? runnable : withoutKubeconfigFlag(settings ?? '').split('\n', MAX_FIX_LINES);
  const words = `${title.replace(/\.$/, '')}. ${detail ?? ''}`;
  return [
    `**Fix:** ${prose(ownWords(finding, words), 2 * MAX_SENTENCE)}`,
    edit && `Line ${edit.origin.line}: ${code(edit.find, 80)} → ${code(edit.replace, 80)}`,
    lines.some(Boolean) && fenced(lines),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function othersBlock(chains: readonly (readonly Finding[])[]): string {
  const lines = chains.flatMap(([root]) => {
    if (!root) return [];
    const where = root.subject ? fullName(root.subject) : root.route && `Watches through ${root.route}`;
    return `${where ? `${code(where, 120)}: ` : ''}${prose(ownWords(root, root.brief), 120)} (${root.severity})`;
  });
  return section('Also found', lines, MAX_OTHERS);
}

export function endedBlock(findings: readonly Finding[], now: number | undefined): string {
  const lines = findings.flatMap((finding) => {
    const { subject, cause, summary, until } = finding;
    if (!until || !subject) return [];
    return `${code(fullName(subject), 120)}, ${code(cause)}, ${spanWords(finding, now)}. ${prose(summary, MAX_QUOTE)}`;
  });
  return section('Ended', lines, MAX_OTHERS);
}

export function timelineBlock(timeline: Timeline): string {
  const lines = mainEntries(timeline, MAX_ENTRIES).map((entry) => {
    const mark = markOf(timeline, entry);
    return `${utcTime(entry.at, timeline.now)}${mark ? `, ${MARK_WORDS[mark]}` : ''}: ${code(entryWords(entry), 120)}`;
  });
  const notes = [leadSentence(timeline), timeline.reach].filter(Boolean).join(' ');
  return [section('Timeline (UTC)', lines, MAX_ENTRIES), notes].filter(Boolean).join('\n\n');
}
