import { LogBuffer } from '../../core/logs/buffer';
import { messageOf } from '../../core/model/input-error';
import { LINE } from '../../core/model/log-style';
import { counted } from '../../core/util/format';
import type { LogOptions } from '../../protocol/logs';
import { standsAlone, type Entry, type LineEntry, type Note } from './entries';
import { filterWords, lineFilter } from './filter';

/** As many again are kept of warnings and errors. */
const MAX_GROUPS = 2000;

/** The lines of one pattern. */
export interface Group {
  type: 'group';
  first: LineEntry;
  last: LineEntry;
  count: number;
}

/** What a filter or Group Repeats makes of the lines. It keeps its own, so a rare error outlasts a flood of others. */
export class Selection {
  /** Empty unless there is a filter. */
  buffer = new LogBuffer<Entry>();
  readonly isFiltered: boolean;
  private readonly groups = new Map<number, Group>();
  private counts = { read: 0, passed: 0, ungrouped: 0, missed: 0 };
  private readonly filter: (lines: readonly LineEntry[]) => LineEntry[];
  private failure?: string;

  constructor(private readonly options: LogOptions) {
    this.filter = lineFilter(options.filter, options);
    this.isFiltered = filterWords(options.filter) !== '';
  }

  static isNeeded({ filter, isGrouped }: LogOptions): boolean {
    return isGrouped || filterWords(filter) !== '';
  }

  /** `missed` others were dropped before they could be looked at. */
  add(entries: readonly Entry[], missed: number): void {
    this.counts.missed += missed;
    if (this.failure) return;
    const lines = entries.filter((entry) => entry.type === 'line');
    let passed: Set<Entry>;
    try {
      passed = new Set(this.filter(lines));
    } catch (error) {
      this.failure = messageOf(error);
      return;
    }
    // A stack trace counts with its error.
    this.counts.read += lines.filter(({ head }) => !head).length;
    this.counts.passed += lines.filter((line) => passed.has(line) && !(line.head && passed.has(line.head))).length;
    for (const entry of entries) {
      if (entry.type === 'line' && !passed.has(entry)) continue;
      if (this.isFiltered) this.buffer.add(entry);
      if (this.options.isGrouped && entry.type === 'line' && standsAlone(entry)) this.count(entry);
    }
  }

  kept(): Entry[] {
    const ends = [...this.groups.values()].flatMap(({ first, last }) => [first, last]);
    return [...ends, ...this.buffer.all()];
  }

  copy(): Selection {
    const copy = new Selection(this.options);
    copy.buffer = this.buffer.copy();
    copy.counts = { ...this.counts };
    copy.failure = this.failure;
    for (const [pattern, group] of this.groups) copy.groups.set(pattern, { ...group });
    return copy;
  }

  /** Groups are in the order of what matters, and keep their places as their counts grow. */
  rows(newPatterns: ReadonlySet<number>): readonly (Entry | Group)[] {
    if (!this.options.isGrouped) return this.buffer.all();
    const weight = ({ first: { level, pattern } }: Group): number =>
      (level & LINE.level) * 2 + Number(newPatterns.has(pattern));
    return [...this.groups.values()].sort((a, b) => weight(b) - weight(a) || a.first.id - b.first.id);
  }

  note(): Note {
    const { filter, isGrouped } = this.options;
    const { read, passed, ungrouped, missed } = this.counts;
    const words = filterWords(filter);
    const lines = (count: number): string => `${count.toLocaleString('en')} line${count === 1 ? '' : 's'}`;
    const parts = [
      words && `Filtered, ${passed.toLocaleString('en')} of ${lines(read)}: ${words}.`,
      isGrouped && `${counted(this.groups.size, 'pattern')} in ${lines(passed - ungrouped)}.`,
      ungrouped > 0 && `${lines(ungrouped)} of further patterns are left out.`,
      missed > 0 && `${lines(missed)} had been dropped, and did not count.`,
      this.failure && `${this.failure}, so later ones are not shown. Change the filter.`,
    ];
    return { text: parts.filter(Boolean).join(' '), tone: this.failure ? 'warning' : 'note' };
  }

  private count(entry: LineEntry): void {
    const group = this.groups.get(entry.pattern);
    if (group) {
      group.count++;
      if (entry.order < group.first.order) group.first = entry;
      if (entry.order >= group.last.order) group.last = entry;
    } else if (this.groups.size < MAX_GROUPS * (entry.level ? 2 : 1)) {
      this.groups.set(entry.pattern, { type: 'group', first: entry, last: entry, count: 1 });
    } else {
      this.counts.ungrouped++;
    }
  }
}
