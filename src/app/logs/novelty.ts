import { LINE } from '../../core/model/log-style';
import { standsAlone, type LineEntry, type Writer } from './entries';

const MAX_PATTERNS = 10_000;
const MAX_REVISIONS = 40;

/** What one container has logged in one revision. */
interface Logged extends Pick<Writer, 'revision' | 'container'> {
  lines: number;
  patterns: Set<number>;
  errors: Set<number>;
}

/** Tells which lines only the newest revision logs. It outlasts the older revisions' lines and pods. */
export class Novelty {
  newest?: string;
  private readonly logged: Logged[] = [];

  note(entry: LineEntry): void {
    const { pattern, level } = entry;
    const { revision, container } = entry.writer;
    if (revision === undefined || !standsAlone(entry)) return;
    let logged = this.logged.find((each) => each.revision === revision && each.container === container);
    if (!logged) {
      logged = { revision, container, lines: 0, patterns: new Set(), errors: new Set() };
      if (this.logged.push(logged) > MAX_REVISIONS) this.logged.shift();
    }
    logged.lines++;
    if (logged.patterns.size === MAX_PATTERNS) return;
    logged.patterns.add(pattern);
    if (level & LINE.error) logged.errors.add(pattern);
  }

  /** How many lines there are to compare with. */
  olderLines(): number {
    return this.older().reduce((sum, { lines }) => sum + lines, 0);
  }

  /** The patterns of the newest revision that the same container has in no older one. */
  newPatterns(): { all: Set<number>; errors: number } {
    const found = { all: new Set<number>(), errors: 0 };
    for (const { container, patterns, errors } of this.logged.filter(({ revision }) => revision === this.newest)) {
      const older = this.older().filter((each) => each.container === container);
      if (older.length === 0 || older.some((each) => each.patterns.size === MAX_PATTERNS)) continue;
      for (const pattern of patterns) {
        if (older.some((each) => each.patterns.has(pattern))) continue;
        found.all.add(pattern);
        found.errors += Number(errors.has(pattern));
      }
    }
    return found;
  }

  private older(): Logged[] {
    return this.newest === undefined ? [] : this.logged.filter(({ revision }) => revision !== this.newest);
  }
}
