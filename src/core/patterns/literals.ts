import { parseRegExpLiteral, type AST } from '@eslint-community/regexpp';

/** Enough to be rare. Longer literals only make the scanner's table bigger. */
const MAX_CUE_LENGTH = 16;

/** Lower-case phrases, one of which is in every text that the pattern matches. */
export function literalsOf(pattern: RegExp): string[] {
  const literals = ofAlternatives(parseRegExpLiteral(pattern).pattern.alternatives);
  return [...new Set(literals.map((literal) => literal.slice(0, MAX_CUE_LENGTH)))];
}

export function shortestLength(literals: readonly string[]): number {
  return Math.min(...literals.map(({ length }) => length));
}

function ofAlternatives(alternatives: readonly AST.Alternative[]): string[] {
  return alternatives.flatMap(({ elements }) => ofSequence(elements));
}

/** Every part of a sequence is required, so the one with the longest literals will do. */
function ofSequence(elements: readonly AST.Element[]): string[] {
  const options: string[][] = [];
  let run = '';
  for (const element of elements) {
    if (element.type === 'Character' && element.value < 128) {
      run += String.fromCharCode(element.value).toLowerCase();
      continue;
    }
    options.push([run], ofElement(element));
    run = '';
  }
  return options.reduce((best, option) => (shortestLength(option) > shortestLength(best) ? option : best), [run]);
}

function ofElement(element: AST.Element): string[] {
  if (element.type === 'Group' || element.type === 'CapturingGroup') return ofAlternatives(element.alternatives);
  return element.type === 'Quantifier' && element.min > 0 ? ofElement(element.element) : [''];
}
