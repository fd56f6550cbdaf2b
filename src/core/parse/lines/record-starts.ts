// How the first line of something new begins, as the rest of a wrapped line hardly ever does.
import { indentOf } from './line';

const AGE = String.raw`(?:(?:\d{1,4}[smhdy]){1,2}|<\w{7}>)`;

/** A stamp or a level: a line of a log, and so no part of a table or an object. */
export const LOG_RECORD =
  /^(?:[IWEF]\d{4} \d|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?! [+-]\d{4} )|\[?\d\d:\d\d:\d\d[\s.,\]]|\{"\w{1,30}":|(?:time|ts|t)="?\d|\[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)[\]: ])/;

const SURE_START = new RegExp(
  [
    LOG_RECORD.source,
    String.raw`^\s*(?:\x60{3}|[$❯➜] |\[?[\w.-]{1,40}@[\w.-]{1,60}[: ]|PS [A-Z]:|(?:kubectl|oc) [a-z-]|(?:TASK|fatal:|ok:|changed:|failed:) \[|FAILED - |\.\.\.(?:$|\w)|[─━╷╵┌└])`,
    String.raw`^\s*(?:(?:Normal|Warning)\s+[A-Z]\w+\s+${AGE}|(?:[a-z\d-]{1,63}\s+)?${AGE}\s+(?:Normal|Warning|${AGE}\s+\d)|NAME(?:SPACE)?\s)`,
    String.raw`^(?:[a-z\d-]{1,63}\s+)?[a-z][a-z\d./-]{1,253}\s+\d\d?/\d\d?(?:\s+[A-Z]|\s*$)`,
    String.raw`^\s*[A-Z][\w -]{0,40}:(?:\s\s|\t|$)|^\s{2,}(?:- )?"?[\w./-]{1,80}"?:(?:\s|$)|^\s+(?:at |File ")|^\t|^goroutine \d`,
    String.raw`^(?:[*<>] |[{}] \[|\[[+-]\]\w|curl: \(|Error from server|nginx: |/[\w./-]{1,80}\.sh: )`,
  ].join('|'),
);
const LIKELY_START =
  /^(?:\s\s|level=|[Ee]rror: (?!code|desc)|Warning:|panic:|Caused by|Traceback|Waiting for|(?:deployment|daemon set) "|Unable to connect|The connection to|(?:real|user|sys)\s|[-•#] |\[[\w -]{1,30}\]|(?:[\w$]{1,60}\.){0,12}\w{1,60}(?:Error|Exception)(?::|$)|[\w./*()-]{1,300}\((?:0x|\{0x|\.\.\.|\))|[A-Z][\w -]{1,60}: |(?:apiVersion|kind|metadata|spec|status):)/;
const JSON_RECORD = /^(?:\s{0,12}\{"\w|(?:fatal|failed): \[[^\]]{1,200}\].{0,20}=> \{"| {4,16}"(?![\w./-]{1,200}":))/;
const OPENING_LENGTH = 14;

/** False for a line that cannot be the rest of `record`, however the two are wrapped. */
export function continuesRecord(record: string, text: string, isAfterFullLine: boolean): boolean {
  if (SURE_START.test(text)) return false;
  const indent = indentOf(text);
  if (indent === text.length) return isAfterFullLine;
  if (indent > 1 && indent === indentOf(record)) return false;
  return openingOf(record) !== openingOf(text) && (isAfterFullLine || !areAligned(record, text));
}

/** A record in JSON, or a string of a list, that has not come to its end. */
export function isUnclosed(record: string, text: string): boolean {
  if (record.endsWith('}')) return false;
  // An error may quote a server's answer.
  if (!JSON_RECORD.test(record)) return record.lastIndexOf(': {"') > record.lastIndexOf('}') && !SURE_START.test(text);
  const isClosed = record.trimStart().startsWith('"') ? /[^\\]"[,\s]*$/ : /[}[{][,\s]*$/;
  return !isClosed.test(record.slice(-8)) && !/^\s*(?:\{"|TASK \[|\$ |[IWEF]\d{4} )|^\s{4,}"/.test(text);
}

export function startsRecord(text: string): boolean {
  return LIKELY_START.test(text);
}

function openingOf(text: string): string {
  return text.slice(0, OPENING_LENGTH).replace(/\d/g, '0');
}

/** Rows of one table, or a value and its next line, have a column in common. */
function areAligned(a: string, b: string): boolean {
  const columnOf = (text: string): number | undefined => {
    const gap = /\S {2,200}(?=\S)/.exec(text.slice(0, 400));
    return gap ? gap.index + gap[0].length : undefined;
  };
  const column = columnOf(a);
  return column !== undefined && (column === columnOf(b) || column === indentOf(b));
}
