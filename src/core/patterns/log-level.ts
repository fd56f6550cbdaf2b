// How grave a line of a log is.
import type { LogLevel } from '../model/facts';
import { requestOfLine } from './access-line';

const BY_INITIAL: Partial<Record<string, LogLevel>> = {
  t: 'debug',
  d: 'debug',
  i: 'info',
  n: 'info',
  w: 'warning',
  e: 'error',
  s: 'error',
  c: 'fatal',
  f: 'fatal',
  p: 'fatal',
  // The tens of pino's and Bunyan's numbers.
  1: 'debug',
  2: 'debug',
  3: 'info',
  4: 'warning',
  5: 'error',
  6: 'fatal',
};
const BY_WORD: Partial<Record<string, LogLevel>> = { emerg: 'fatal', fail: 'error', dpanic: 'fatal' };
/** klog, Ceph, .NET's console, Serilog and MongoDB. */
const LEADING_LEVEL =
  /(?:^|\s)([IWEF])\d{4} \d\d:|^[\d:. -]{19,27} ([DINWEC]) \| |^(trce|dbug|info|warn|fail|crit): [\w.]{1,200}\[\d|^\[[\d:]{8} (DBG|INF|WRN)\]|^\{"t":.{30,60}"s":"([IWEF])"/;
const LEVEL_FIELD =
  /\b(?:level|loglevel|lvl|severity|levelname)\\?"?(?:=|: ?)\\?"?([a-z]{3,11})\b|"level": ?([1-6]0)\b/i;
const LEVEL_WORD =
  /\b(TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERRO?R?|SEVERE|CRITICAL|FATAL?|FTL|PANIC)\b|[[\t](debug|info|notice|warn(?:ing)?|error|crit(?:ical)?|emerg|fatal) {0,5}[\]\t]/;
const HEADER_LENGTH = 120;
const STRUCTURED = /[{=]/;

/** The level that the line's logger gave it. */
export function levelOfLine(text: string): LogLevel | undefined {
  const header = text.slice(0, HEADER_LENGTH);
  const match = LEADING_LEVEL.exec(header) ?? fieldOrWord(text, header);
  const word = (match?.slice(1).find(Boolean) ?? '').toLowerCase();
  return BY_WORD[word] ?? BY_INITIAL[word.charAt(0)];
}

/** In a plain line, a field after the level is part of what is said. */
function fieldOrWord(text: string, header: string): RegExpExecArray | null {
  const field = LEVEL_FIELD.exec(text);
  const word = LEVEL_WORD.exec(header);
  return word && (!field || (word.index < field.index && !STRUCTURED.test(header.slice(0, word.index)))) ? word : field;
}

const CALM_START = /^(?:\S{1,40} ){0,2}\[?(debug|info|warn(?:ing)?)[\]:]/i;
const ERROR_WORDS =
  /(?<![\w/.=-])(?:error|exception|panic|fatal|failed|cannot|can't|could not|couldn't|unable to|refused|denied|forbidden|timed out|no space left|bad address|segmentation fault)(?![\w/=-])|\w(?:Error|Exception)(?::|$)|^Traceback \(/i;
/** `0 failed`, `"error": null`. */
const NO_ERROR =
  /\b(?:0|no|without) (?:errors?|failed)\b|\b(?:error|failed)"?: ?(?:0\b|null|nil|<nil>|none|false|"")/gi;

/**
 * The level that a reader would give it: a 5xx answer is an error and a 4xx is not, whatever the logger says, and a
 * line without a level is judged by its words.
 */
export function inferredLevel(text: string, request = requestOfLine(text)): LogLevel | undefined {
  if (request && request.status >= 400) return request.status >= 500 ? 'error' : 'warning';
  const level = levelOfLine(text) ?? BY_INITIAL[CALM_START.exec(text)?.[1]?.charAt(0).toLowerCase() ?? ''];
  if (level || request) return level ?? 'info';
  return ERROR_WORDS.test(text) && ERROR_WORDS.test(text.replace(NO_ERROR, '')) ? 'error' : undefined;
}
