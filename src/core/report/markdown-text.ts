// Makes cluster text inert for Slack, Teams and GitHub at once. Slack has no backslash escapes, so whatever could be
// markup goes into a code span, which all three know.
import { shellLine } from '../model/shell';
import { clipped, oneLine } from '../util/format';

const ZERO_WIDTH_SPACE = '\u200b';
/** Slack reads these even in code: `@here`, `<!channel>`, `<@U1>`, `<#C1>`, `<https://a|b>`. */
const CHAT_MARKUP = /(?<![\p{L}\p{N}])@(?=[\p{L}\p{N}_])|<(?=[!@#]|[a-z][\w+.-]{0,30}:|www\.)/giu;
const PLAIN_WORD = /^[\p{L}\p{N}.,;:'"()%/?!=+’‘“”…·→×–—-]+$/u;
/** A host name, an address, an emoji's code or an issue. */
const LINK_LIKE = /[^.]\.\p{L}|\/\/|:\S+:|^gh-\d/iu;
/** At the start of a line, a list or a rule. */
const BLOCK_MARK = /^(?:[-+=]+|\d+[.)])$/;
const CODE_OR_WORD = /(?<=^|\s)`([^`]+)`([.,;:]?)(?=\s|$)|\S+/g;

/** Verbatim, but for backticks: no way to escape one works everywhere. */
export function code(text: string, length = Infinity): string {
  const line = clipped(oneLine(text).trim(), length).replaceAll('`', "'");
  return line && `\`${line.replace(CHAT_MARKUP, `$&${ZERO_WIDTH_SPACE}`)}\``;
}

/** A sentence that may quote the cluster. Words that could be markup become code. */
export function prose(text: string, length = Infinity): string {
  const line = clipped(oneLine(text).replace(/\s+/g, ' ').trim(), length);
  return line.replace(CODE_OR_WORD, (word: string, quoted: string | undefined, stop: string, index: number) => {
    if (quoted !== undefined) return code(quoted) + stop;
    if (index === 0 && BLOCK_MARK.test(word)) return code(word);
    if (PLAIN_WORD.test(word) && !LINK_LIKE.test(word)) return word;
    const [, body = word, end = ''] = /^(.+?)([.,;:]?)$/su.exec(word) ?? [];
    return code(body) + end;
  });
}

/** Lines to read or copy. */
export function fenced(lines: readonly string[]): string {
  const inert = lines.map((line) =>
    oneLine(line)
      .replace(/`(?=`)/g, `$&${ZERO_WIDTH_SPACE}`)
      .replace(CHAT_MARKUP, `$&${ZERO_WIDTH_SPACE}`),
  );
  return ['```', ...inert, '```'].join('\n');
}

/**
 * A command for a POSIX shell that `fenced` need not touch: markup is split by empty quotes, which the shell drops.
 * Undefined if it has a control character, which no line can show.
 */
export function inertCommand(argv: readonly string[]): string | undefined {
  if (argv.some((word) => oneLine(`${word}.`) !== `${word}.`)) return undefined;
  return shellLine(argv)
    .replace(/`(?=`)/g, "$&''")
    .replace(CHAT_MARKUP, "$&''");
}
