const UNIT_MS: Partial<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
const CLOCK = /^(\d\d?):(\d\d)(?::(\d\d))?$/;

/** Go's spelling, as kubectl takes it: `90s`, `1m30s`, `0`. */
export function goDurationMs(text: string): number | undefined {
  if (text !== '0' && text.replace(DURATION_PART, '') !== '') return undefined;
  return [...text.matchAll(DURATION_PART)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
}

/** From `15m`, `1h30m`, a local `14:05` or a date with a time. */
export function pastTime(given: string, now: number): number | undefined {
  const text = given.trim();
  const ago = goDurationMs(text);
  const time = ago ? now - ago : /^\d{4}-\d\d-\d\d[T ]\d/.test(text) ? Date.parse(text) : lastClock(text, now);
  return time > 0 && time <= now ? time : undefined;
}

/** Yesterday's, if today's is still to come. NaN if it is no time of day. */
function lastClock(text: string, now: number): number {
  const [hour = NaN, minute = NaN, second] = CLOCK.exec(text)?.slice(1).map(Number) ?? [];
  if (!(hour < 24 && minute < 60)) return NaN;
  const date = new Date(now);
  return date.setHours(hour, minute, second || 0, 0) > now ? date.setDate(date.getDate() - 1) : date.getTime();
}
