import { LINE, LOG_COLOURS } from '../../src/core/model/log-style';
import type { LogView } from '../../src/protocol/logs';

/** A log document, taken apart. */
export function readView(view: LogView) {
  const lines = view.text.split('\n');
  const isMarker = new Set(view.markers.map(({ line }) => line));
  const tagWidth = Math.max(0, ...view.writers.map(({ tag }) => tag.length));
  const writerOf = (line: string) => view.writers.find(({ tag }) => tag === line.slice(0, tagWidth).trim());
  const withoutHead = (line: string) => line.slice(tagWidth && tagWidth + 1).replace(/^\d\d:\d\d:\d\d /, '');
  const written = lines.filter((_, index) => !isMarker.has(index));
  const causeOf = (id?: string) => view.chains.flat().find((finding) => finding.id === id)?.cause ?? '-';
  return {
    lines,
    markers: lines.filter((_, index) => isMarker.has(index)),
    /** What the programs wrote, without tags and times. */
    said: () => written.map(withoutHead),
    pods: () => new Set(written.map((line) => writerOf(line)?.pod)),
    state: lines.at(-1)!,
    /** `ROLE CAUSE: LINE`. */
    marks: view.marks.map(({ role, findingId, range }) => {
      const line = lines[range.line - 1]!;
      return `${role} ${causeOf(findingId)}: ${isMarker.has(range.line - 1) ? line : withoutHead(line)}`;
    }),
    /** A letter for each written line: E, W or a dot; in lower case where it continues. */
    levels: () =>
      [...view.levels]
        .filter((_, index) => !isMarker.has(index))
        .map((bits) => (bits & LINE.continues ? '.we' : '.WE')[bits & LINE.level])
        .join(''),
    /** `COLOUR TEXT`. */
    colours: () =>
      Array.from({ length: view.spans.length / 4 }, (_, index) => {
        const [line, start, end, colour] = view.spans.subarray(index * 4);
        return `${LOG_COLOURS[colour!]} ${lines[line!]!.slice(start, end)}`;
      }),
    addresses: view.addresses.flatMap(({ text, places }) =>
      [...places].flatMap((line, index) =>
        index % 2 ? [] : `${/\S+$/.exec(lines[line]!.slice(0, places[index + 1]))![0]} → ${text}`,
      ),
    ),
  };
}
