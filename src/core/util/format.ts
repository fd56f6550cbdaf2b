export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function duration(seconds: number): string {
  if (seconds < 120) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

/** Keeps the start, and more of the end. */
export function clippedInside(text: string, length: number): string {
  const start = Math.floor(length / 3);
  return text.length <= length ? text : `${text.slice(0, start)}…${text.slice(start + 1 - length)}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// oxlint-disable-next-line no-control-regex
export const TERMINAL_CODES = /\x1b(?:\[[0-?]{0,32}[ -/]{0,8}[@-~]|\][^\x07\x1b]{0,512}(?:\x07|\x1b\\))/g;
// Control characters, and those that reorder or break a line on screen.
const INVISIBLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]+/gu;

/** Cluster text as one line that can do nothing to a terminal or a label. */
export function oneLine(text: string): string {
  return text.replace(TERMINAL_CODES, '').replace(INVISIBLE, ' ').trimEnd();
}

/** JSON escapes only the first 32 control characters, and a terminal obeys others too. */
export function inertJson(value: unknown): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped);
}
