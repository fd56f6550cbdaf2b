// Finds the lines of a log that the diagnosis quotes, in every run, so that the log and the panel agree.
import { chainsOf, isProblem, type Finding } from '../../core/model/finding';
import { LINE } from '../../core/model/log-style';
import type { Mark } from '../../core/model/marks';
import type { TextRange } from '../../core/model/origin';
import { sameRef } from '../../core/model/ref';
import { patternOfLine, saidInFields, shapeOfLine } from '../../core/patterns/log-pattern';
import { checksumOf } from '../../core/util/checksum';
import { append } from '../../core/util/collections';
import { clipped, oneLine } from '../../core/util/format';
import type { LogTarget } from '../../protocol/logs';
import type { MarksView } from '../../protocol/marks';
import type { Assessment } from '../views/assessment';
import { chainView } from '../views/text';
import type { Member } from './choice';
import type { Entry, LineEntry, Writer } from './entries';
import type { Page } from './page';
import { plain } from './shown-line';

const MAX_MARKS = 100;
const MAX_REPEATS = 50;
const MAX_NOTE_LENGTH = 80;
const COMPARED_LENGTH = { read: 1500, kept: 300 };

type Claim = Omit<Mark, 'range' | 'count' | 'repeats'>;

/** A quoted line, and what a line like it is. */
interface Quote {
  claim: Claim;
  isOf(entry: LineEntry): boolean;
}

const FATAL: Claim = {
  role: 'evidence',
  severity: 'error',
  note: 'the last error of a run that failed',
  detail: 'The diagnosis does not quote it: it may be of an earlier failure.',
};

/** The same for one statement's lines in one container, at one level. A request that failed goes by its error too. */
export function patternKey(container: string, text: string, bits: number): number {
  const level = bits & LINE.level;
  return checksumOf(`${container} ${level} ${patternOfLine(text)} ${level ? saidInFields(text) : ''}`) || 1;
}

/** What the findings about a log's target say of its lines. */
export class LogEvidence {
  private readonly chains: Finding[][];
  private readonly quotes = new Map<number, Quote[]>();

  constructor(
    private readonly assessment: Assessment,
    { object }: LogTarget,
    private readonly members: readonly Member[],
  ) {
    this.chains = chainsOf(assessment.report(object).findings);
    const quoted = new Set<string>();
    for (const finding of this.chains.flat()) this.addQuotes(finding, quoted);
  }

  /** The last of a run's lines that say the same has the mark, and the others are its repeats. */
  marksOn(page: Page): MarksView {
    const runs = new Map<string, { claim: Claim; writer: Writer; entries: Entry[] }>();
    const exited: Writer[] = [];
    for (const entry of page.lineOf.keys()) {
      if ('exitOf' in entry && entry.exitOf?.exit === entry) exited.push(entry.exitOf);
      if (!('writer' in entry)) continue;
      const quote = this.quotes.get(entry.pattern)?.find((each) => each.isOf(entry));
      const claim = quote?.claim ?? (entry.isFatal ? FATAL : undefined);
      if (!claim) continue;
      const { writer } = entry;
      const key = `${writer.pod}/${writer.container}/${entry.run}/${claim.findingId}/${claim.note}`;
      const run = runs.get(key) ?? { claim, writer, entries: [] };
      runs.set(key, run);
      run.entries.push(entry);
    }
    const claims = [...runs.values()];
    // A kill leaves no line, so the marker of the exit stands for it.
    for (const writer of exited) {
      const cause = this.members.find((each) => each.hasCrashed && isOf(writer, each))?.cause;
      const isMarked = claims.some(({ claim, writer: { pod } }) => claim.findingId && pod === writer.pod);
      if (cause && writer.exit && !isMarked) claims.push({ claim: proofOf(cause), writer, entries: [writer.exit] });
    }
    const rangeOf = (entry: Entry): TextRange => {
      const line = page.lineOf.get(entry) ?? 0;
      return { line: line + 1, column: 1, endLine: line + 1, endColumn: (page.lines[line]?.length ?? 0) + 1 };
    };
    const marks = claims.slice(-MAX_MARKS).flatMap(({ claim, entries }): Mark[] => {
      const [range, ...repeats] = entries.slice(-MAX_REPEATS).map(rangeOf).toReversed();
      return range ? [{ ...claim, range, repeats, count: entries.length }] : [];
    });
    const marked = this.chains.filter((chain) => chain.some(({ id }) => marks.some((mark) => mark.findingId === id)));
    return { marks, chains: marked.map(chainView) };
  }

  private addQuotes(finding: Finding, quoted: Set<string>): void {
    const { world } = this.assessment;
    let hasProof = false;
    for (const { origin, note } of finding.evidence) {
      if (origin?.type !== 'log') continue;
      const { pod, container } = origin;
      const member = this.members.find((each) => sameRef(each.pod.ref, pod) && each.container.name === container);
      const lines = world.quotedLog(pod, container);
      const text = plain(lines?.[origin.line - 1] ?? '');
      const shape = shapeIn(text, pod.name);
      // A crash quotes the very line that proves its cause.
      if (!member || !text || quoted.has(`${pod.name}/${container}/${shape}`)) continue;
      quoted.add(`${pod.name}/${container}/${shape}`);
      const pods = new Set([pod, ...finding.pods].map(({ name }) => name));
      const isSample = lines !== world.log(pod, container);
      const claim: Claim = hasProof
        ? { ...proofOf(finding), role: 'evidence', note: noteOf(note ?? `evidence: ${finding.brief}`) }
        : proofOf(finding);
      hasProof = true;
      const quote: Quote = {
        claim,
        // A sample's finding is about a pattern in a revision, and a failed run's about the very words.
        isOf: ({ writer, text }) =>
          isSample
            ? writer.revision === member.pod.revisionHash
            : pods.has(writer.pod) && shapeIn(text, writer.pod) === shape,
      };
      // A line of a stack trace takes its level from those before it.
      for (const level of [0, LINE.warning, LINE.error]) append(this.quotes, patternKey(container, text, level), quote);
    }
  }
}

function proofOf(finding: Finding): Claim {
  const { id, severity, causedBy, brief } = finding;
  return { role: causedBy && isProblem(finding) ? 'symptom' : 'cause', severity, note: noteOf(brief), findingId: id };
}

function noteOf(text: string): string {
  return clipped(oneLine(text), MAX_NOTE_LENGTH);
}

function isOf({ pod, container }: Writer, member: Member): boolean {
  return pod === member.pod.ref.name && container === member.container.name;
}

function shapeIn(text: string, pod: string): string {
  return shapeOfLine(text.slice(0, COMPARED_LENGTH.read).replaceAll(pod, '')).slice(0, COMPARED_LENGTH.kept);
}
