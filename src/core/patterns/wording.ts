/** How one tool words a message, and a line or part of one that it prints. A unit test runs every sample. */
export type Wording = readonly [tool: string, pattern: RegExp, sample: string];

/** The rows as alternatives of one pattern, in their order. Capture groups are numbered across the rows. */
export function joinWordings(wordings: readonly Wording[]): RegExp {
  const flags = wordings[0]?.[1].flags;
  const sources = wordings.map(([, pattern]) => {
    if (pattern.flags !== flags) throw new Error(`The rows of a pattern need the same flags: ${String(pattern)}`);
    return pattern.source;
  });
  return new RegExp(sources.join('|'), flags);
}
