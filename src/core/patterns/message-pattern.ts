import { literalsOf, shortestLength } from './literals';
import { Scanner } from './scanner';
import { joinWordings, type Wording } from './wording';

declare const registered: unique symbol;

/** A message that some rule looks for. Only lines that show a pattern are kept from a text. */
export type MessagePattern = RegExp & { readonly [registered]: true };

/** Shorter phrases are in nearly every line, and would have the pattern run on all of them. */
const MIN_LITERAL_LENGTH = 3;
/** Patterns see no more of a line than this, which also bounds what one can cost. */
export const MAX_MESSAGE_LENGTH = 4000;

/** Set by the build, as JSON: parsing every pattern would take a third of a diagnosis's time. */
declare const WATCHGLASS_LITERALS: string | undefined;
const BUILT_LITERALS = new Map<string, string[]>(
  typeof WATCHGLASS_LITERALS === 'string' ? (JSON.parse(WATCHGLASS_LITERALS) as [string, string[]][]) : [],
);

const patterns: MessagePattern[] = [];
const wordings = new Map<RegExp, readonly Wording[]>();
let scanner: Scanner<MessagePattern> | undefined;

/** Declares a pattern; call it at the top of a module. Each alternative or row must hold a literal phrase. */
export function messagePattern(declared: RegExp | readonly Wording[]): MessagePattern {
  const pattern = (declared instanceof RegExp ? declared : wordingPattern(declared)) as MessagePattern;
  patterns.push(pattern);
  scanner = undefined;
  return pattern;
}

export function allPatterns(): readonly MessagePattern[] {
  return patterns;
}

/** For rows that only sort a message which another pattern has found, and so keep no line themselves. */
export function wordingPattern(rows: readonly Wording[]): RegExp {
  const pattern = joinWordings(rows);
  wordings.set(pattern, rows);
  return pattern;
}

/** The patterns that were declared as rows. */
export function allWordings(): ReadonlyMap<RegExp, readonly Wording[]> {
  return wordings;
}

export interface MatchedText {
  patterns: MessagePattern[];
  /** The text, or the part of a very long one that shows them. */
  text: string;
}

export function patternsIn(whole: string): MatchedText | undefined {
  scanner ??= new Scanner(patterns.flatMap(literalEntries));
  const suspects = scanner.scan(whole);
  if (!suspects) return undefined;
  if (whole.length <= MAX_MESSAGE_LENGTH) return confirmed(suspects, whole);
  const step = MAX_MESSAGE_LENGTH / 2;
  for (let start = 0; start < whole.length; start += step) {
    const text = whole.slice(start, start + MAX_MESSAGE_LENGTH);
    const found = confirmed(scanner.scan(text) ?? [], text);
    if (found) return found;
  }
  return undefined;
}

function confirmed(suspects: readonly MessagePattern[], text: string): MatchedText | undefined {
  const shown = suspects.filter((each) => each.test(text));
  return shown.length > 0 ? { patterns: shown, text } : undefined;
}

function literalEntries(pattern: MessagePattern): [string, MessagePattern][] {
  const literals = BUILT_LITERALS.get(pattern.source) ?? literalsOf(pattern);
  if (shortestLength(literals) < MIN_LITERAL_LENGTH || pattern.global || pattern.sticky)
    throw new Error(`A pattern needs a phrase in each alternative, and neither g nor y: ${String(pattern)}`);
  return literals.map((literal) => [literal, pattern]);
}
