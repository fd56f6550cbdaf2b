// `kubectl describe` is read by its keys and not by its indentation, which pastes often lose.
import type { Line } from '../../model/line';
import { pathKey, type FieldPath, type TextOrigin } from '../../model/origin';
import { given, isoTime } from './values';

const KEY = /^\s*([A-Za-z\d_](?:[\w./-]| (?! )){0,120}):(?:\s+(.*))?$/;
export const CONDITION = /^\s*([A-Za-z][\w./-]{1,120})\s+(True|False|Unknown)(?:\s+(.*))?$/;
const DATE = /\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}/g;

/** A line of a description. One without a key goes on with the value above it. */
export interface Entry {
  key?: string;
  value: string;
  line: Line;
}

export function entryOf(line: Line): Entry {
  const [, key, value = ''] = (CONDITION.test(line.text) ? null : KEY.exec(line.text)) ?? [];
  return { key, value: key ? value : line.text.trim(), line };
}

/** A run of entries, and the lines of the fields that are made of them. */
export class Description {
  constructor(
    readonly entries: readonly Entry[],
    private readonly locate: (line: Line) => TextOrigin,
    readonly places = new Map<string, TextOrigin>(),
  ) {}

  entry(key: string): Entry | undefined {
    return this.entries.find((entry) => entry.key === key);
  }

  /** Notes its line as that of the field at `path`. */
  value(key: string, path?: FieldPath): string | undefined {
    const entry = this.entry(key);
    if (entry && path) this.place(path, entry);
    return given(entry?.value);
  }

  /** A value that goes on over the next lines. */
  list(key: string, path?: FieldPath): string[] {
    const start = this.entries.findIndex((entry) => entry.key === key);
    if (start < 0) return [];
    if (path) this.place(path, this.entries[start]);
    const end = this.entries.findIndex((entry, index) => index > start && entry.key !== undefined);
    return this.entries.slice(start, end < 0 ? undefined : end).flatMap(({ value }) => given(value) ?? []);
  }

  /** The entries after a heading, up to the next key that `ends`. */
  under(heading: string, ends: RegExp): Description {
    const start = this.entries.findIndex(({ key }) => key === heading);
    return start < 0 ? this.of([]) : this.of(this.entries.slice(start + 1)).until(ends);
  }

  until(ends: RegExp): Description {
    const end = this.entries.findIndex(({ key }) => key !== undefined && ends.test(key));
    return end < 0 ? this : this.of(this.entries.slice(0, end));
  }

  /** Split before each entry that `starts` one; whatever comes before the first is left out. */
  parts(starts: (entry: Entry, next: Entry | undefined) => boolean): Description[] {
    const { entries } = this;
    const indexes = entries.flatMap((entry, index) => (starts(entry, entries[index + 1]) ? index : []));
    return indexes.map((start, position) => this.of(entries.slice(start, indexes[position + 1])));
  }

  /** `cpu: 100m` and its like, under a heading. */
  quantities(heading: string, path?: FieldPath): Record<string, string> {
    const { entries } = this.under(heading, /^[A-Z]/);
    if (path) this.place(path, entries.find(({ key }) => key === 'memory') ?? entries[0]);
    return Object.fromEntries(entries.flatMap(({ key, value }) => (key ? [[key, value]] : [])));
  }

  /** The rows of a `Conditions:` table. */
  conditions(): Record<string, string | undefined>[] {
    const rows = this.under('Conditions', /^[A-Z][\w -]*$/).entries.flatMap((entry) => {
      const [, type, status, rest = ''] = CONDITION.exec(entry.line.text) ?? [];
      return type ? { entry, type, status, rest } : [];
    });
    return rows.map(({ entry, type, status, rest }, index) => {
      this.place(['status', 'conditions', index], entry);
      const times = rest.match(DATE) ?? [];
      const [, reason, message] = /^(\S+)(?:\s+(.*))?/.exec(rest.replace(DATE, '').trim()) ?? [];
      return { type, status, reason, message, lastTransitionTime: isoTime(times[1]) };
    });
  }

  place(path: FieldPath, entry: Entry | undefined): void {
    if (entry) this.places.set(pathKey(path), this.locate(entry.line));
  }

  of(entries: readonly Entry[]): Description {
    return new Description(entries, this.locate, this.places);
  }
}
