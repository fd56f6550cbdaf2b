const DAY_MS = 86_400_000;

/** Local and absolute, so that a row does not change by the second. */
export function clockTime(time: number): string {
  const date = new Date(time);
  const clock = date.toLocaleTimeString('en-GB');
  if (Math.abs(Date.now() - time) < DAY_MS / 2) return clock;
  return `${date.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year: 'numeric' })} ${clock}`;
}
