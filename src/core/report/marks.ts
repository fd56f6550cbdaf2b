import type { Message } from '../model/facts';
import type { Finding } from '../model/finding';
import type { Mark } from '../model/marks';
import type { Origin, TextOrigin, TextRange } from '../model/origin';
import { RED_HERRINGS } from '../rules/red-herrings';
import { clipped, oneLine } from '../util/format';
import type { World } from '../world/world';

const MAX_REPEATS = 200;
const MAX_NOTE_LENGTH = 80;

type MarkDetails = Omit<Mark, 'range' | 'count' | 'repeats'>;

/** The lines of one text that matter, in their order. Where two claims meet on a line, the weightier one has it. */
export function marksOf(world: World, findings: readonly Finding[]): Mark[] {
  const said = new Map<number, Message>();
  for (const message of world.observations.messages) {
    for (const { origin } of message.occurrences ?? [message]) if (isInText(origin)) said.set(origin.line, message);
  }
  const marks: Mark[] = [];
  const taken = new Set<number>();
  const add = (details: MarkDetails, origins: readonly (Origin | undefined)[]): void => {
    const [first, ...others] = origins.filter(isInText).filter(({ line }) => !taken.has(line));
    if (!first) return;
    const messages = new Set([first, ...others].flatMap(({ line }) => said.get(line) ?? []));
    const repeated = [...messages].flatMap(({ occurrences = [] }) => occurrences.map(({ origin }) => origin));
    const places = new Map([...others, ...repeated.filter(isInText)].map((place) => [place.line, place]));
    places.delete(first.line);
    const repeats = [...places.values()].filter(({ line }) => !taken.has(line)).sort((a, b) => a.line - b.line);
    const unlisted = [...messages].reduce(
      (sum, { count = 0, occurrences }) => sum + count - (occurrences?.length ?? count),
      0,
    );
    for (const { line } of [first, ...repeats]) taken.add(line);
    marks.push({
      ...details,
      note: clipped(oneLine(details.note), MAX_NOTE_LENGTH),
      range: rangeOf(first),
      count: 1 + repeats.length + unlisted,
      repeats: repeats.slice(0, MAX_REPEATS).map(rangeOf),
    });
  };
  for (const { id, severity, causedBy, brief, evidence, alsoAt = [] } of findings) {
    // A crash quotes the very line that proves its cause.
    const proof = evidence.find(({ origin }) => isInText(origin) && !taken.has(origin.line));
    add({ role: causedBy ? 'symptom' : 'cause', severity, note: brief, findingId: id }, [proof?.origin, ...alsoAt]);
  }
  for (const { id, severity, evidence, brief } of findings) {
    for (const { origin, note } of evidence)
      add({ role: 'evidence', severity, note: note ?? `evidence: ${brief}`, findingId: id }, [origin]);
  }
  for (const { pattern, note, detail } of RED_HERRINGS) {
    const origins = world.matching(pattern).map(({ message }) => message.origin);
    add({ role: 'harmless', severity: 'info', note: `harmless: ${note}`, detail }, origins);
  }
  for (const { outdated, origin } of world.observations.messages) {
    if (outdated) add({ role: 'harmless', severity: 'info', note: 'history', detail: outdated }, [origin]);
  }
  return marks.sort((a, b) => a.range.line - b.range.line);
}

function isInText(origin: Origin | undefined): origin is TextOrigin {
  return origin?.type === 'text';
}

function rangeOf({ line, column, endLine, endColumn }: TextRange): TextRange {
  return { line, column, endLine, endColumn };
}
