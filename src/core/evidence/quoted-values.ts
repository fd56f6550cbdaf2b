// Whether a program's errors quote a setting's value, or a part of it.

/** Of a longer value, only this much is searched. */
const MAX_SEARCHED = 200_000;
const MAX_WHOLE_LENGTH = 200;
const TOKENS = /\w(?:[\w.-]*\w)?(?::\d{2,5}(?!\w))?/g;
const JSON_NAMES = /(?<=[{,] ?)"[\w.@-]{1,60}":/g;
const COMMENT = /^\s*(?:#|\/\/|;)/;
/** Errors have these words anyway. */
const EVERYDAY =
  /^(?:true|false|null|none|info|warn(?:ing)?|error|debug|fatal|default|https?|tcp|json|yaml|main|app)$/i;

/** The longest part of `value` that one of the lines shows, and the line of the value that has it. */
export function quotedPart(value: string, lines: readonly string[]): { part: string; line: string } | undefined {
  if (lines.length === 0) return undefined;
  const text = lines.join('\n').replace(JSON_NAMES, ' ');
  const whole = value.trim();
  if (whole.length <= MAX_WHOLE_LENGTH && shows(text, whole, /^[a-z]{4,}$/i.test(whole) || isDistinctive(whole)))
    return { part: whole, line: whole };
  let best: { part: string; line: string } | undefined;
  for (const line of whole.slice(0, MAX_SEARCHED).split('\n')) {
    if (COMMENT.test(line)) continue;
    for (const part of (line.match(TOKENS) ?? []).flatMap((token) => [token, ...token.split(':')])) {
      if (part.length > (best?.part.length ?? 0) && shows(text, part, isDistinctive(part))) best = { part, line };
    }
  }
  return best;
}

/** No word of a sentence, and no small number. */
function isDistinctive(part: string): boolean {
  return /^\d+$/.test(part) ? part.length > 3 : part.length > 2 && /[^a-z]/i.test(part);
}

function shows(text: string, part: string, mayStandBare: boolean): boolean {
  if (!part || !text.includes(part) || EVERYDAY.test(part)) return false;
  const escaped = part.replace(/[^\w\s]/g, '\\$&');
  const bare = String.raw`(?<![\w.-])${escaped}(?![\w-]|\.\w)`;
  return new RegExp(mayStandBare ? bare : String.raw`["'\x60‘“]${escaped}\\?["'\x60’”]`).test(text);
}
