export function hasWord(text: string, word: string): boolean {
  return new RegExp(String.raw`(?<!\w)${escaped(word)}(?!\w)`).test(text);
}

/** Not as a part of a longer host, path or ARN. A host may have a port, and a URL a path. */
export function hasWhole(text: string, token: string): boolean {
  const start = token.startsWith('/') ? String.raw`(?<!\w[./-]?)` : String.raw`(?<!\w(?:[./-]?|:{1,3}))`;
  const own = escaped(token);
  const whole = token.includes('://') ? own : String.raw`(?:(?<=//|@)${own}|${own}(?!/\w))`;
  return new RegExp(String.raw`${start}${whole}(?![.-]?\w|:[a-zA-Z])`).test(text);
}

function escaped(text: string): string {
  return text.replace(/[^\w\s]/g, '\\$&');
}
