import type { Message, Section } from '../../model/facts';
import type { Origin } from '../../model/origin';
import type { MessagePattern } from '../../patterns/message-pattern';
import { append } from '../../util/collections';
import type { World } from '../../world/world';

/** One place at which a message is said. A repeat has the words of the first, whose times and long numbers differ. */
export interface Line {
  message: Message;
  text: string;
  origin: Origin;
  at?: number;
  /** Its line number, with a fraction that orders the redraws of one line. */
  position: number;
}

const FIRST_PERSON = /(?:^|\s)(?:I|I'm|I've|[Ww]e|[Ww]e're|[Mm]y|[Oo]ur) [a-z]/;
const QUOTING_SENTENCE = /^[A-Z][a-z]+(?: [a-z-]+){2,30} ["“`'][A-Za-z]/;
const MACHINE_WORDS = /\.go:\d|^(?:Error|Exception|Failed|Unable)\b/;

/** A person who mentions an error has not shown it. */
function isProse({ text, level, firstAt }: Message): boolean {
  if (level !== undefined || firstAt !== undefined || MACHINE_WORDS.test(text)) return false;
  return FIRST_PERSON.test(text) || QUOTING_SENTENCE.test(text);
}

export function positionOf(origin: Origin): number {
  if (origin.type === 'text') return origin.line + origin.column / 1e9;
  return origin.type === 'log' ? origin.line : 0;
}

function inOrder<T extends { position: number }>(lines: readonly T[]): T[] {
  return lines.toSorted((a, b) => a.position - b.position);
}

/** The lines of logs and pastes that show any of the patterns. Events and our own errors are no part of a client's tale. */
export function linesShowing(world: World, ...patterns: MessagePattern[]): Line[] {
  const messages = new Set(patterns.flatMap((pattern) => world.matching(pattern).map(({ message }) => message)));
  return inOrder(
    [...messages]
      .filter((message) => message.source === 'text' && !isProse(message))
      .flatMap((message) =>
        (message.occurrences ?? [{ origin: message.origin, at: message.firstAt }]).map(({ origin, at }) => ({
          message,
          text: message.text,
          origin,
          at,
          position: positionOf(origin),
        })),
      ),
  );
}

export function isFirstSaying({ message, position }: Line): boolean {
  return position === positionOf(message.origin);
}

/** Finds lines by their section and place. */
export class Lines {
  private readonly bySection = new Map<Section | undefined, Line[]>();

  constructor(lines: readonly Line[]) {
    for (const line of lines) append(this.bySection, line.message.section, line);
  }

  static showing(world: World, ...patterns: MessagePattern[]): Lines {
    return new Lines(linesShowing(world, ...patterns));
  }

  of(section: Section | undefined): readonly Line[] {
    return this.bySection.get(section) ?? [];
  }

  /** The last one at or before the line. */
  before(line: Line, within = Infinity): Line | undefined {
    const found = this.of(line.message.section)[this.countUpTo(line) - 1];
    return found && line.position - found.position <= within + 0.5 ? found : undefined;
  }

  after(line: Line, within = Infinity): Line | undefined {
    const found = this.of(line.message.section)[this.countUpTo(line)];
    return found && found.position - line.position <= within + 0.5 ? found : undefined;
  }

  near(line: Line, within: number): Line | undefined {
    return this.before(line, within) ?? this.after(line, within);
  }

  private countUpTo({ message, position }: Line): number {
    const lines = this.of(message.section);
    let [low, high] = [0, lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((lines[middle]?.position ?? Infinity) <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
