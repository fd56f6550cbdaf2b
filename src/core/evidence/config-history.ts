// The masked values of the ConfigMaps that pods use, kept while a cluster is watched so that an edit shows by key.
import { diffArrays } from 'diff';
import { refKey, type ObjectRef } from '../model/ref';
import { checksumOf } from '../util/checksum';
import { clipped } from '../util/format';

export const MAX_CONFIG_MAPS = 200;
/** In characters, for each ConfigMap. Of the values beyond it, only a checksum tells that they changed. */
const MAX_KEPT = 16_000;
const MAX_KEYS = 500;
const MAX_CHANGES = 20;
const MAX_SHOWN = 300;
const NOT_KEPT = '(not kept)';
const MAX_NUMBERED = 10;
/** A file may hold a password in any syntax, so no masking can vouch for its contents. */
const FILE_LIKE = /[\s"'`]/;

/** A side is absent where the key was not set. Of a file, the sides are only the numbers of the lines that differ. */
export interface KeyChange {
  at: number;
  key: string;
  before?: string;
  after?: string;
  /** `before` is the very value: not masked, clipped or a part. */
  isExact?: boolean;
  /** Of a file, the numbers of its new lines. */
  lines?: readonly number[];
}

interface Version {
  resourceVersion: number;
  writtenAt: number;
  values: Readonly<Record<string, string>>;
  binary: Readonly<Record<string, string>>;
}

interface Value {
  /** Tells that a masked value changed. It never leaves this file, since a short secret could be guessed from it. */
  checksum: number;
  /** Absent for a file. */
  masked?: string;
  /** A checksum of each line, which likewise stays here. */
  lines?: number[];
  isExact: boolean;
}

interface Entry {
  since: number;
  resourceVersion: number;
  writtenAt: number;
  values: Map<string, Value>;
  changes: readonly KeyChange[];
}

export class ConfigHistory {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly now: () => number) {}

  /** Takes in what was just read, and gives the changes that are known. */
  note(
    ref: ObjectRef,
    version: Version,
    mask: (key: string, value: string) => string,
  ): Pick<Entry, 'since' | 'changes'> | undefined {
    const known = this.entries.get(refKey(ref));
    // Two reads may overtake each other.
    if (known && version.resourceVersion < known.resourceVersion) return { since: known.since, changes: known.changes };
    this.entries.delete(refKey(ref));
    const values = valuesOf(version, known?.values, mask);
    if (!values) return undefined;
    // The server notes no time for a write that only removes a key.
    const at = known && version.writtenAt <= known.writtenAt ? this.now() : version.writtenAt;
    const changes = known ? [...known.changes, ...differences(known.values, values, at)].slice(-MAX_CHANGES) : [];
    const isCut = changes.length === MAX_CHANGES;
    const since = isCut ? (changes[0]?.at ?? at) : (known?.since ?? version.writtenAt);
    this.entries.set(refKey(ref), {
      since,
      resourceVersion: version.resourceVersion,
      writtenAt: version.writtenAt,
      values,
      changes,
    });
    const [oldest] = this.entries.keys();
    if (oldest && this.entries.size > MAX_CONFIG_MAPS) this.entries.delete(oldest);
    return { since, changes };
  }
}

function valuesOf(
  { values, binary }: Version,
  known: Entry['values'] | undefined,
  mask: (key: string, value: string) => string,
): Entry['values'] | undefined {
  const entries = Object.entries({ ...values, ...binary }).sort(([, a], [, b]) => a.length - b.length);
  if (entries.length > MAX_KEYS) return undefined;
  let room = MAX_KEPT;
  return new Map(
    entries.map(([key, value]) => {
      const checksum = checksumOf(value);
      room -= value.length;
      if (room < 0 || Object.hasOwn(binary, key)) return [key, { checksum, masked: NOT_KEPT, isExact: false }];
      const earlier = known?.get(key);
      if (earlier?.checksum === checksum) return [key, earlier];
      // A copy, because a slice of a string keeps the whole reply in memory.
      const masked = structuredClone(mask(key, value));
      const lines = value.split('\n').map(checksumOf);
      if (FILE_LIKE.test(value)) return [key, { checksum, lines, isExact: false }];
      return [key, { checksum, lines, masked, isExact: masked === value }];
    }),
  );
}

function differences(before: Entry['values'], after: Entry['values'], at: number): KeyChange[] {
  return [...new Set([...after.keys(), ...before.keys()])].sort().flatMap((key) => {
    const [was, now] = [before.get(key), after.get(key)];
    if (was?.checksum === now?.checksum) return [];
    if (was?.masked === NOT_KEPT || now?.masked === NOT_KEPT)
      return { at, key, before: was && NOT_KEPT, after: now && NOT_KEPT, isExact: false };
    if ([was, now].some((side) => side && side.masked === undefined)) {
      const [old, lines] = differingLines(was?.lines ?? [], now?.lines ?? []);
      return {
        at,
        key,
        before: was && lineWords('old', old),
        after: now && lineWords('new', lines),
        isExact: false,
        lines,
      };
    }
    const [shownBefore, shownAfter] = [was?.masked, now?.masked].map((side) => side && clipped(side, MAX_SHOWN));
    return { at, key, before: shownBefore, after: shownAfter, isExact: was?.isExact && shownBefore === was.masked };
  });
}

/** The numbers of the removed lines, and of the added ones. */
function differingLines(before: number[], after: number[]): [number[], number[]] {
  const parts = diffArrays(before, after);
  const numbers = (side: 'removed' | 'added', other: 'removed' | 'added'): number[] =>
    parts
      .flatMap((part) => (part[other] ? [] : part.value.map(() => part[side])))
      .flatMap((differs, index) => (differs ? index + 1 : []));
  return [numbers('removed', 'added'), numbers('added', 'removed')];
}

function lineWords(age: 'old' | 'new', numbers: readonly number[]): string {
  if (numbers.length === 0) return `(no ${age} line)`;
  const rest = numbers.length > MAX_NUMBERED ? ` and ${numbers.length - MAX_NUMBERED} more` : '';
  return `(${age} line${numbers.length > 1 ? 's' : ''} ${numbers.slice(0, MAX_NUMBERED).join(', ')}${rest})`;
}
