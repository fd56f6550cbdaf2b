import { allPatterns, patternsIn } from '../../patterns/message-pattern';

let vocabulary: Set<string> | undefined;

/** Whether a break at a line's very end fell between two words or within one, where nothing but the words can tell. */
export function isBetweenWords(before: string, after: string): boolean | undefined {
  const [glued, spaced] = [before + after, `${before} ${after}`].map((text) => patternsIn(text)?.patterns.length ?? 0);
  if (glued !== spaced) return (spaced ?? 0) > (glued ?? 0);
  if (/[:,;]$/.test(before) && /^[A-Za-z"([]/.test(after)) return true;
  if (/\S {2,}\S*[a-z\d]$/.test(before.slice(-300)) && /^[A-Z][a-z]/.test(after)) return true;
  if (/[/=._-]$/.test(before) || /^[/=._,:;)-]/.test(after)) return false;
  // Patterns are made of the words that matter.
  vocabulary ??= new Set(
    allPatterns().flatMap(
      ({ source }) =>
        source
          .toLowerCase()
          .replace(/\\\w/g, ' ')
          .match(/[a-z]{3,}|\b(?:to|of|by|in|on|is|no)\b/g) ?? [],
    ),
  );
  const last = /[a-z]*$/.exec(before.slice(-40).toLowerCase())?.[0] ?? '';
  const first = /^[a-z]*/.exec(after.slice(0, 40).toLowerCase())?.[0] ?? '';
  if (last && first && vocabulary.has(last + first)) return false;
  return (vocabulary.has(last) && vocabulary.has(first)) || undefined;
}

const DANGLING =
  /(?:[:,=([/-]|\b(?:to|of|by|in|on|is|the|a|an|for|from|with|and|or|not|no|at|cannot|has|had|was|are))$/;

/** The text stops in the middle of a sentence, a quotation or a bracket. */
export function isLeftOpen(text: string): boolean {
  const count = (mark: string): number => text.split(mark).length - 1;
  return DANGLING.test(text.slice(-12)) || count('"') % 2 === 1 || count('(') > count(')') || count('[') > count(']');
}

/** Together they show a pattern that neither shows alone. */
export function completesSign(before: string, after: string): boolean {
  const apart = [before, after].flatMap((text) => patternsIn(text)?.patterns ?? []);
  return [`${before} ${after}`, before + after].some((text) =>
    patternsIn(text)?.patterns.some((pattern) => !apart.includes(pattern)),
  );
}

/** Two errors of one kind are two lines, however alike their lengths. */
export function sayTheSame(before: string, after: string): boolean {
  const patterns = patternsIn(after)?.patterns;
  return !!patterns && !!patternsIn(before)?.patterns.some((pattern) => patterns.includes(pattern));
}
