// The lines that matter in many logs: how failed runs ended, and then one line of each pattern, the worst first.
import { fatalLine } from '../../core/analysis/fatal-line';
import { TAIL_LINES } from '../../core/evidence/logs';
import type { LogLine } from '../../core/logs/cursor';
import { InputError } from '../../core/model/input-error';
import { LINE } from '../../core/model/log-style';
import { saidInFields } from '../../core/patterns/log-pattern';
import { keyMasker } from '../../core/redact/keys';
import { utcTime } from '../../core/report/timeline';
import { clipped, clippedInside, counted } from '../../core/util/format';
import { DEFAULT_LOG_OPTIONS } from '../../protocol/logs';
import type { Member } from '../logs/choice';
import { standsAlone, type LineEntry, type Writer } from '../logs/entries';
import { lineFilter } from '../logs/filter';
import type { Group } from '../logs/selection';
import { plain, shownLine } from '../logs/shown-line';
import { Transcript, type Redact } from '../logs/transcript';
import { nameOf } from '../logs/wording';
import { tagsOf } from '../logs/writers';
import { fitting } from './answer';

const MAX_LINE = 400;
/** Of a stack trace. Java's deciding frames come first, and Python's last. A filter asks for more. */
const FRAMES = { first: 2, last: 4, filtered: 12, kept: 200 };
/** In place of the middle of a stack trace. */
export const SKIPPED = '    …';
const MAX_ROUTINE = 8;
/** Lines around the one that says why a run failed. */
const ENDING = { before: 8, after: 12, room: 1600, most: 2 };

interface Run {
  member: Member;
  /** How it ended, if it failed. */
  failure?: string;
  tail: LineEntry[];
}

export interface Digest {
  blocks: string[];
  lines: number;
  /** Distinct ones, of those that passed the filter. */
  patterns: number;
  errors: number;
  warnings: number;
  leftOut: { failures: number; problems: number; routine: number };
}

export class LogDigest {
  private readonly transcript: Transcript;
  private readonly runs = new Map<Writer, Run>();
  private readonly frames = new WeakMap<LineEntry, LineEntry[]>();
  private readonly latest = new Map<Writer, LineEntry[]>();
  private lines = 0;

  constructor(
    private readonly redact: Redact,
    private readonly filter: string | undefined,
    newestRevision: string | undefined,
  ) {
    this.transcript = new Transcript(redact, { ...DEFAULT_LOG_OPTIONS, isGrouped: true, filter: { text: filter } });
    this.transcript.novelty.newest = newestRevision;
    this.transcript.onRead = (entry) => this.note(entry);
  }

  /** Gives what takes the run's lines, in their order. */
  addRun(member: Member, failure?: string): (lines: readonly LogLine[]) => void {
    const { pod, container } = member;
    const writer = this.transcript.writers.create(pod.ref.name, container.name, pod.revisionHash);
    this.runs.set(writer, { member, failure, tail: [] });
    const maskKeys = keyMasker();
    return (lines) => {
      for (const { time, text } of lines)
        this.transcript.addLine(writer, { printed: text, text: maskKeys(text), time, order: time || 0 });
    };
  }

  finish(room: number, now: number): Digest {
    const { transcript } = this;
    transcript.read();
    const note = transcript.live.selection?.note();
    if (note?.tone === 'warning') throw new InputError(note.text);
    const news = transcript.novelty.newPatterns().all;
    const all = (transcript.live.selection?.rows(news) ?? []).filter((row) => row.type === 'group');
    const groups = this.filter ? this.stillPassing([...all, ...this.passingFrames()]) : all;
    const endings = this.filter ? [] : this.endings();
    const shownEndings = endings.slice(0, ENDING.most);
    const quoted = new Set(shownEndings.flatMap(({ entries }) => entries.map(({ pattern }) => pattern)));
    const others = groups.filter(({ last }) => !quoted.has(last.pattern));
    const weight = ({ last }: Group): number => (last.level & LINE.level) * 2 + Number(isNew(last));
    const isNew = ({ level, pattern }: LineEntry): boolean => level > 0 && news.has(pattern);
    const byTime = (a: Group, b: Group): number => a.last.order - b.last.order || a.last.id - b.last.id;
    // What a program said last shows why it fails, or what it is waiting for.
    const wanted = others.sort((a, b) => weight(b) - weight(a) || byTime(b, a));
    const problems = wanted.filter(({ last }) => last.level).length;
    const tags = tagsOf([...this.runs.keys()]);
    const print = (group: Group): string => this.groupText(group, news, tags.get(group.last.writer), now);
    room -= shownEndings.reduce((sum, { text }) => sum + text.length + 1, 0);
    const offered = wanted.slice(0, this.filter ? undefined : problems + MAX_ROUTINE);
    const shown = offered.slice(0, fitting(offered.map(print), room).length);
    const shownRoutine = shown.splice(problems);
    const printed = (some: Group[]): string[] => some.sort((a, b) => weight(b) - weight(a) || byTime(a, b)).map(print);
    const under = (title: string, texts: string[]): string[] =>
      texts.length > 0 ? [[title, ...texts].join('\n')] : [];
    const countOf = (level: number): number => groups.filter(({ last }) => (last.level & LINE.level) === level).length;
    return {
      blocks: [
        ...shownEndings.map(({ text }) => text),
        ...under('Errors, then warnings; the latest of each pattern (UTC):', printed(shown)),
        ...under('Other lines; the latest of each pattern (UTC):', printed(shownRoutine)),
      ],
      lines: this.lines,
      patterns: groups.length,
      errors: countOf(LINE.error),
      warnings: countOf(LINE.warning),
      leftOut: {
        failures: endings.length - shownEndings.length,
        problems: problems - shown.length,
        routine: wanted.length - problems - shownRoutine.length,
      },
    };
  }

  private note(entry: LineEntry): void {
    this.lines++;
    const run = this.runs.get(entry.writer);
    if (run?.failure && run.tail.push(entry) > TAIL_LINES) run.tail.shift();
    const frames = standsAlone(entry) ? [] : (this.latest.get(entry.writer) ?? []);
    if (standsAlone(entry)) this.frames.set(entry, frames);
    else if (entry.text.trim() && frames.push(entry) > FRAMES.kept) frames.splice(FRAMES.kept / 2, 1);
    this.latest.set(entry.writer, frames);
  }

  /** Lines of stack traces that pass the filter although their error does not. */
  private passingFrames(): Group[] {
    const passing = new Set(this.transcript.live.passing.all());
    const groups = new Map<number, Group>();
    for (const last of passing) {
      if (last.type !== 'line' || standsAlone(last) || (last.head && passing.has(last.head))) continue;
      const { first = last, count = 0 } = groups.get(last.pattern) ?? {};
      groups.set(last.pattern, { type: 'group', first, last, count: count + 1 });
    }
    return [...groups.values()];
  }

  /** A match in a secret that was learned later would let a filter spell it out. */
  private stillPassing(groups: readonly Group[]): Group[] {
    const entries = groups.flatMap(({ last }) =>
      this.masked([last]).map((each) => ({ ...each, head: last.head && this.masked([last.head])[0] })),
    );
    const passing = new Set(lineFilter({ text: this.filter }, DEFAULT_LOG_OPTIONS)(entries).map(({ id }) => id));
    return groups.filter(({ last }) => passing.has(last.id));
  }

  /** One for each way of failing. */
  private endings(): { text: string; entries: LineEntry[] }[] {
    const endings = new Map<string, { text: string; entries: LineEntry[] }>();
    for (const { member, failure, tail } of this.runs.values()) {
      if (!failure) continue;
      const at = fatalLine(tail.map(({ text }) => text))?.index ?? tail.length - 1;
      const key = `${member.container.name} ${failure.replace(/ after .*/, '')} ${tail[at]?.pattern}`;
      if (endings.has(key)) continue;
      const from = Math.max(0, at - ENDING.before);
      const texts = this.textsOf(tail.slice(from, at + ENDING.after));
      // The room goes first to the fatal line and its stack trace.
      const after = fitting(texts.slice(at - from), ENDING.room);
      const before = fitting(texts.slice(0, at - from).reverse(), ENDING.room / 2).reverse();
      const entries = tail.slice(at - before.length, at + after.length);
      const later = tail.length - at - after.length;
      const lines = [
        `${nameOf(member)} ${failure}${tail.length > 0 ? ':' : '. No line of that run was read.'}`,
        ...before,
        ...after,
        ...(tail.length > 0 && later > 0 ? [`  (${counted(later, 'more line')})`] : []),
      ];
      endings.set(key, { text: lines.join('\n'), entries });
    }
    return [...endings.values()];
  }

  private groupText({ first, last, count }: Group, news: Set<number>, tag: string | undefined, now: number): string {
    const entries = last.head && !standsAlone(last) ? [last.head, last] : [last, ...(this.frames.get(last) ?? [])];
    const [said = '', ...frames] = this.textsOf(entries);
    const since = count > 1 && first.time ? ` since ${utcTime(first.time, now)}` : '';
    const head = [
      last.time && utcTime(last.time, now),
      count > 1 && `(${count} times${since})`,
      news.has(last.pattern) && 'NEW',
      tag && `[${tag}]`,
    ];
    return [`  ${[...head.filter(Boolean), said.trimStart()].join(' ')}`, ...this.abridged(frames)].join('\n');
  }

  /** A secret may have become known since the lines came. */
  private masked(entries: readonly LineEntry[]): LineEntry[] {
    const texts = this.redact(entries.map(({ text }) => text));
    return entries.map((entry, index) => ({ ...entry, text: texts[index] ?? '', shown: undefined }));
  }

  private textsOf(entries: readonly LineEntry[]): string[] {
    return this.masked(entries).map((entry) => {
      const { text, below } = shownLine(entry, DEFAULT_LOG_OPTIONS);
      const lines = [text, ...this.abridged(below)].map((line) => `  ${clippedInside(line, MAX_LINE)}`);
      // A line of many fields may have its error in the part that is clipped.
      const said = text.length > MAX_LINE ? clipped(saidInFields(entry.text), MAX_LINE) : '';
      return (said && !lines[0]?.includes(said) ? lines.toSpliced(1, 0, `    ${plain(said)}`) : lines).join('\n');
    });
  }

  private abridged(trace: readonly string[]): string[] {
    const [first, last] = this.filter ? [FRAMES.filtered, FRAMES.filtered] : [FRAMES.first, FRAMES.last];
    const isKept = (at: number): boolean =>
      at < first ||
      at >= trace.length - last ||
      trace.slice(at - 1, at + 1).some((line) => /^\s*Caused by: /.test(line));
    return trace.flatMap((line, at) => (isKept(at) ? line : isKept(at - 1) ? SKIPPED : []));
  }
}
