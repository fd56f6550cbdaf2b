/** The pause after that many earlier failures in a row: it doubles with each, up to the longest. */
export function backoffMs([first, longest]: readonly [number, number], failures: number): number {
  return Math.min(longest, first * 2 ** failures);
}
