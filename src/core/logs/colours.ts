// The colours that a program gives its lines with escape codes.
import Anser from 'anser';
import { TEXT_COLOURS, type ColourSpan, type LogColour } from '../model/log-style';

const MAX_SPANS = 30;
/** Channels that differ by less make a grey, and a grey that is lighter is the terminal's plain text. */
const GREY = { spread: 40, lightest: 200 };

/** Where the coloured pieces of `printed` are in `shown`, which has no codes and may be masked or cut. */
export function colourSpans(printed: string, shown: string): ColourSpan[] {
  if (!printed.includes('\x1b[')) return [];
  const spans: ColourSpan[] = [];
  let from = 0;
  for (const { content, fg, bg, decorations } of Anser.ansiToJson(printed, { remove_empty: true })) {
    const piece = content.trim();
    const start = piece ? shown.indexOf(piece, from) : -1;
    if (start < 0) continue;
    from = start + piece.length;
    const colour = colourOf(bg || fg) ?? (decorations.includes('dim') ? 'grey' : undefined);
    if (colour && spans.push({ start, end: from, colour }) === MAX_SPANS) break;
  }
  return spans;
}

/** The nearest to `187, 0, 0`. The channels that stand out are the bits of its index. */
function colourOf(rgb: string | null): LogColour | undefined {
  if (!rgb) return undefined;
  const channels = rgb.split(',').map(Number);
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  if (most - least < GREY.spread) return most < GREY.lightest ? 'grey' : undefined;
  return TEXT_COLOURS[channels.reduce((bits, value, index) => bits + (Number(value > (least + most) / 2) << index), 0)];
}
