import type { LogView } from '../../src/protocol/logs';

/** A log document, taken apart. */
export function readView(view: LogView) {
  const lines = view.text.split('\n');
  const isMarker = new Set(view.markers.map(({ line }) => line));
  return {
    lines,
    markers: lines.filter((_, index) => isMarker.has(index)),
    /** What the programs wrote, without prefixes and times. */
    said: (pod = '') =>
      lines
        .filter((line, index) => !isMarker.has(index) && line.startsWith(pod && `[pod/${pod}/`))
        .map((line) => line.replace(/^(?:\[pod\/\S+\] )?(?:\d{4}\S+Z )?/, '')),
    state: lines.at(-1)!,
    addresses: view.addresses.flatMap(({ text, places }) =>
      [...places].flatMap((line, index) =>
        index % 2 ? [] : `${/\S+$/.exec(lines[line]!.slice(0, places[index + 1]))![0]} → ${text}`,
      ),
    ),
  };
}
