import { mentionsIn } from '../../core/logs/addresses';
import { colourSpans } from '../../core/logs/colours';
import { readableJson } from '../../core/logs/json-line';
import { clipped, oneLine } from '../../core/util/format';
import type { LineEntry, LineForm, ShownLine } from './entries';

export const MAX_SHOWN_LENGTH = 4000;

/** A line as the editor shows it, without its tag and time. */
export function shownLine(entry: LineEntry, { isRaw, isUnmasked }: LineForm): ShownLine {
  const { shown, printed, time } = entry;
  if (shown?.isRaw === isRaw && shown.isUnmasked === isUnmasked) return shown;
  const whole = isUnmasked ? plain(printed) : entry.text;
  const json = isRaw ? undefined : readableJson(whole, !Number.isNaN(time), plain);
  const text = clipped(json?.text ?? whole, MAX_SHOWN_LENGTH);
  return (entry.shown = {
    isRaw,
    isUnmasked,
    text,
    spans: json?.spans.filter(({ end }) => end <= text.length) ?? colourSpans(printed, text),
    below: json?.below.map((line) => clipped(line, MAX_SHOWN_LENGTH)) ?? [],
    mentions: mentionsIn(text),
  });
}

/** Without escape codes and control characters. Keeps tabs, and the spaces before them. */
export function plain(text: string): string {
  if (!text.includes('\t')) return oneLine(text);
  return text
    .split('\t')
    .map((part) => oneLine(part) + ' '.repeat(part.length - part.replace(/(?<! ) +$/, '').length))
    .join('\t');
}
