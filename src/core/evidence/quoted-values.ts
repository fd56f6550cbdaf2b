// Whether a program's errors quote a setting's value, or a part of it.

/** Of a longer value, only this much is searched. */
const MAX_SEARCHED = 200_000;
const MAX_WHOLE_LENGTH = 200;
const TOKENS = /\w(?:[\w.-]*\w)?(?::\d{2,5}(?!\w))?/g;
const JSON_NAMES = /(?<=[{,] ?)"[\w.@-]{1,60}":/g;
/** JSON, perhaps after a time, or logfmt. */
const STRUCTURED = /^\s*(?:(?:\S{1,40}\s)?\{\s*"|[\w.@-]{1,40}=(?:"[^"]*"|\S*) [\w.@-]{1,40}=)/;
const SAYING_FIELDS =
  /(?:msg|message|\bevent|\berr|error|exception|\bexc_info)(?:": ?|=)(?:"((?:[^"\\]|\\.){0,2000})|([^\s"{[,}]{1,200}))/gi;
const COMMENT = /^\s*(?:#|\/\/|;)/;
/** Errors have these words anyway. */
const EVERYDAY =
  /^(?:true|false|null|none|info|warn(?:ing)?|error|debug|fatal|default|https?|tcp|json|yaml|main|app)$/i;

/** Of a structured line, only the message and the error: its other fields label every line, whatever went wrong. */
export function withoutLabels(lines: readonly string[]): string[] {
  return lines.map((line) =>
    STRUCTURED.test(line) ? [...line.matchAll(SAYING_FIELDS)].map((match) => match[1] ?? match[2]).join(': ') : line,
  );
}

/** The parts of `value` that the lines show, longest first, each with the line of the value that has it. */
export function quotedParts(value: string, lines: readonly string[]): { part: string; line: string }[] {
  if (lines.length === 0) return [];
  const text = lines.join('\n').replace(JSON_NAMES, ' ');
  const whole = value.trim();
  if (whole.length <= MAX_WHOLE_LENGTH && shows(text, whole, /^[a-z]{4,}$/i.test(whole) || isDistinctive(whole)))
    return [{ part: whole, line: whole }];
  const found = new Map<string, string>();
  for (const line of whole.slice(0, MAX_SEARCHED).split('\n')) {
    if (COMMENT.test(line)) continue;
    for (const part of (line.match(TOKENS) ?? []).flatMap((token) => [token, ...token.split(':')])) {
      if (!found.has(part) && shows(text, part, isDistinctive(part))) found.set(part, line);
    }
  }
  return [...found].map(([part, line]) => ({ part, line })).sort((a, b) => b.part.length - a.part.length);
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
