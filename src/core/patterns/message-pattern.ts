import { cuesOf, shortestLength } from './literals';
import { Scanner } from './scanner';

declare const registered: unique symbol;

/** A wording that some rule looks for. Only lines that show a sign are kept from a text. */
export type Sign = RegExp & { readonly [registered]: true };

/** Shorter phrases are in nearly every line, and would have the pattern run on all of them. */
const MIN_CUE_LENGTH = 3;
/** Patterns see no more of a line than this, which also bounds what one can cost. */
export const MAX_MESSAGE_LENGTH = 4000;

/** Set by the build, as JSON: parsing every pattern would take a third of a diagnosis's time. */
declare const WATCHGLASS_CUES: string | undefined;
const BUILT_CUES = new Map<string, string[]>(
  typeof WATCHGLASS_CUES === 'string' ? (JSON.parse(WATCHGLASS_CUES) as [string, string[]][]) : [],
);

const signs: Sign[] = [];
let scanner: Scanner<Sign> | undefined;

/** Declares a sign; call it at the top of a module. Each alternative must hold a literal phrase. */
export function sign(pattern: RegExp): Sign {
  signs.push(pattern as Sign);
  scanner = undefined;
  return pattern as Sign;
}

export function allSigns(): readonly Sign[] {
  return signs;
}

export interface Signed {
  signs: Sign[];
  /** The text, or the part of a very long one that shows them. */
  text: string;
}

export function signsIn(whole: string): Signed | undefined {
  scanner ??= new Scanner(signs.flatMap(phrasesOf));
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

function confirmed(suspects: readonly Sign[], text: string): Signed | undefined {
  const shown = suspects.filter((each) => each.test(text));
  return shown.length > 0 ? { signs: shown, text } : undefined;
}

function phrasesOf(pattern: Sign): [string, Sign][] {
  const cues = BUILT_CUES.get(pattern.source) ?? cuesOf(pattern);
  if (shortestLength(cues) < MIN_CUE_LENGTH || pattern.global || pattern.sticky)
    throw new Error(`A sign needs a phrase in each alternative, and neither g nor y: ${String(pattern)}`);
  return cues.map((cue) => [cue, pattern]);
}
