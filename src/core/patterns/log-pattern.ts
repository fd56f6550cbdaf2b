// What is left of a line of a log without the parts that vary.
import { requestOfLine } from './access-line';

// Times, durations, ids and ephemeral ports differ between repeats. Addresses and status codes tell faults apart.
const VARYING =
  /(\b\d{1,3}(?:\.\d{1,3}){3}\b(?::\d{2,4}\b)?)|\b[\da-f]{8}-[\da-f-]{27}\b|\b[\da-f]{12,128}\b|\d{1,20}(?:[:.,]\d{1,20}){1,3}|\d{4,20}|\b\d{1,3}(?=[mµn]?s\b)/g;

/** The same for a line and its repeats. */
export function shapeOfLine(text: string): string {
  return text.replace(VARYING, '$1');
}

const MAX_LENGTH = 300;
const STRUCTURED = /^(?:\{|\w{1,20}=)/;
const SAYING = String.raw`(?:\b(?:msg|[mM]essage|event|[eE]rror|err|[eE]xception)|@mt?)(?:": ?|=)`;
const SAYING_FIELDS = new RegExp(String.raw`${SAYING}(?:"((?:[^"\\]|\\.){1,2000})|([^\s"{[]{1,200}))`, 'g');
const TOKEN = /[\w@.:%+-]+/g;
const IS_VARIABLE = /[\d@]|^[a-f]{8,}$|^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)$/;
/** The values of fields, but for a quoted message or error; and what is in single quotes. */
const VALUES = new RegExp(
  String.raw`(?<==)[^\s"]+|(?<!\w)'[^']{0,200}'|(?<=\w(?:=|": ?))(?<!${SAYING})"[^"]{0,200}"`,
  'g',
);

/**
 * The same for all that one statement of a program logs, in any pod: each word with a digit, and each value, is `*`. Of
 * JSON and logfmt only the message and the error count, and of a request its method, path and status.
 */
export function patternOfLine(text: string, request = requestOfLine(text)): string {
  if (request)
    return [request.method, request.path && starred(request.path), request.grpcCode ?? request.status]
      .filter(Boolean)
      .join(' ');
  return saidInFields(text) || withoutValues(text);
}

/** The pattern of the message and the error of JSON or logfmt. Empty for other lines. */
export function saidInFields(text: string): string {
  const fields = STRUCTURED.test(text) ? [...text.matchAll(SAYING_FIELDS)].map((match) => match[1] ?? match[2]) : [];
  return withoutValues(fields.join(': '));
}

function withoutValues(said: string): string {
  return starred(said.slice(0, MAX_LENGTH * 2).replace(VALUES, '*'))
    .replace(/\s+/g, ' ')
    .replace(/\*(?:[ ,/]?\*)+/g, '*')
    .slice(0, MAX_LENGTH)
    .trim();
}

function starred(text: string): string {
  return text.replace(TOKEN, (token) => (IS_VARIABLE.test(token) ? '*' : token));
}
