// JSON's escapes hide a secret's name and its edges: `password\u003d…`, `\nghp_…`.
import { TERMINAL_CODES } from '../util/format';
import { parseObject } from '../util/json';

const HIDING = /\\[nrtu]/;
/** It takes a string that never ends too, or each escaped quote in that would start another search. */
const QUOTED = /"(?:[^"\\]|\\.){0,16000}"?/g;

/** Masks each quoted string as it reads. One that holds no secret stays as it was written. */
export function maskEscaped(text: string, maskLines: (lines: string[]) => string[]): string {
  if (!HIDING.test(text)) return text;
  return text.replace(QUOTED, (quoted) => {
    const value = HIDING.test(quoted) ? parseObject(`{"value":${quoted}}`)?.value : undefined;
    if (typeof value !== 'string') return quoted;
    const plain = value.replace(TERMINAL_CODES, '');
    const masked = maskLines(plain.split('\n')).join('\n');
    return masked === plain ? quoted : JSON.stringify(masked);
  });
}
