import type { Message, Occurrence, Section } from '../model/facts';
import type { Origin } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { withoutEchoes } from '../redact/echoes';
import { meterRow } from './curl-meter';
import { levelOfLine } from './log-level';
import { podNamedIn, timeOfLine, unescaped } from './log-line';
import { shapeOfLine } from './log-pattern';
import { MAX_MESSAGE_LENGTH, patternsIn, type MatchedText, type MessagePattern } from './message-pattern';

/** For each pattern. Each pattern has its own allowance, so that no flood of one error can crowd out another. */
const MAX_WORDINGS = 300;
const MAX_OCCURRENCES = 200;
const MAX_OCCURRENCES_IN_ALL = 50_000;

export interface Speaker {
  section: Section;
  subject?: ObjectRef;
  container?: string;
  program?: string;
}

type Kept = Message & { count: number; occurrences: Occurrence[] };

/** A slice keeps the whole chunk that it was cut from alive. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** Keeps the lines that show a pattern, each wording once, in bounded memory. */
export class MessageKeeper {
  readonly messages: Message[] = [];
  /** Lines that showed a pattern, and were over its allowance. */
  dropped = 0;
  private readonly bySection = new WeakMap<Section, Map<string, Kept>>();
  private readonly wordings = new Map<MessagePattern, number>();
  private occurrences = 0;

  /** `stampedAt` is the time that a collector put before the line. */
  offer(line: string, speaker: Speaker, locate: () => Origin, stampedAt?: () => number | undefined): void {
    const plain = unescaped(line);
    // In a part of a very long line, masking could not tell that it is within a printed object.
    const whole = plain.length > MAX_MESSAGE_LENGTH ? withoutEchoes(plain) : plain;
    const first = patternsIn(whole);
    if (!first) return;
    this.keep(first, speaker, locate, stampedAt);
    if (whole.length <= MAX_MESSAGE_LENGTH) return;
    // A very long line may show a harmless pattern first, and the fault later.
    const seen = new Set(first.patterns);
    for (let start = 0; start < whole.length; start += MAX_MESSAGE_LENGTH / 2) {
      const part = patternsIn(whole.slice(start, start + MAX_MESSAGE_LENGTH));
      if (!part || part.patterns.every((each) => seen.has(each))) continue;
      for (const each of part.patterns) seen.add(each);
      this.keep(part, speaker, locate, stampedAt);
    }
  }

  private keep(
    { text, patterns }: MatchedText,
    speaker: Speaker,
    locate: () => Origin,
    stampedAt?: () => number | undefined,
  ): void {
    const about = speaker.subject ? undefined : podNamedIn(detached(text));
    const shapes = this.bySection.get(speaker.section) ?? new Map<string, Kept>();
    const meter = meterRow(text);
    const shape = `${(speaker.subject ?? about?.subject)?.name} ${speaker.container} ${meter?.shape ?? shapeOfLine(text)}`;
    const known = shapes.get(shape);
    if (!known && patterns.every((each) => (this.wordings.get(each) ?? 0) >= MAX_WORDINGS)) {
      this.dropped++;
      return;
    }
    const occurrence = { origin: locate(), at: meter?.spentMs ?? timeOfLine(text) ?? stampedAt?.() };
    if (known) return this.repeat(known, occurrence);
    for (const each of patterns) this.wordings.set(each, (this.wordings.get(each) ?? 0) + 1);
    const message: Kept = {
      ...speaker,
      ...about,
      source: 'text',
      text: detached(text),
      origin: occurrence.origin,
      level: levelOfLine(text),
      firstAt: occurrence.at,
      lastAt: occurrence.at,
      count: 1,
      occurrences: [occurrence],
    };
    this.messages.push(message);
    this.bySection.set(speaker.section, shapes.set(detached(shape), message));
  }

  private repeat(message: Kept, occurrence: Occurrence): void {
    const { occurrences } = message;
    message.count++;
    message.lastAt = occurrence.at ?? message.lastAt;
    const isFull = occurrences.length >= MAX_OCCURRENCES || this.occurrences >= MAX_OCCURRENCES_IN_ALL;
    if (isFull && occurrences.length > 1) occurrences.pop();
    else this.occurrences++;
    occurrences.push(occurrence);
  }
}
