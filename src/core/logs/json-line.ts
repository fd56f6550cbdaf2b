// A JSON line of a log as a person would write it: level, message, fields, and stack traces below.
import type { ColourSpan } from '../model/log-style';
import { levelOfLine } from '../patterns/log-level';
import { isObject, parseObject } from '../util/json';

const LEVEL = /^(?:level|lvl|severity|levelname|log\.level|@l)$/i;
const MESSAGE = /^(?:msg|message|event|fields\.message|@mt?)$/i;
const TIME = /^(?:time|ts|t|timestamp|@timestamp|@t|asctime)$/i;
/** A field of such a name may also be a duration. */
const TIMESTAMP = /\d\d:\d\d|^\d{10}|^1\.\d+e\+/;
const MAX_DEPTH = 6;
const MAX_TRACE_LINES = 200;
/** `JSON.parse` would round a long id, and write 1.0 as 1. */
const STRING_OR_NUMBER = /("(?:[^"\\]|\\.)*")|-?\d[\d.eE+-]*/g;
const PLAIN_VALUE = /^[^\s"=]+$/;

export interface ReadableLine {
  text: string;
  spans: ColourSpan[];
  /** The lines of values that have several. */
  below: string[];
}

type Field = [name: string, value: string];

/**
 * Undefined unless it is an object with a level or a message. Its own time is left out if `hasStamp`. `clean` makes a
 * value safe to show, now that its escapes are undone.
 */
export function readableJson(
  line: string,
  hasStamp: boolean,
  clean: (text: string) => string,
): ReadableLine | undefined {
  if (!line.startsWith('{')) return undefined;
  const object = parseObject(line.replace(STRING_OR_NUMBER, (number, string?: string) => string ?? `"${number}"`));
  const fields = object ? flattened(object, '', 1) : [];
  if (!fields) return undefined;
  const take = (name: RegExp, value = /^/): string | undefined => {
    const index = fields.findIndex((field) => name.test(field[0]) && value.test(field[1]));
    return index < 0 ? undefined : fields.splice(index, 1)[0]?.[1];
  };
  const [level, message, time] = [take(LEVEL), take(MESSAGE), take(TIME, TIMESTAMP)];
  if (level === undefined && message === undefined) return undefined;

  const [said = '', ...below] = linesOf(message ?? '');
  const word = /^\d+$/.test(level ?? '') ? (levelOfLine(line) ?? level) : level;
  const head = [hasStamp ? '' : time, word?.toUpperCase().padEnd(5), said];
  let text = clean(head.filter(Boolean).join(' '));
  const spans: ColourSpan[] = [];
  for (const [name, value] of fields) {
    const lines = linesOf(value);
    if (lines.length > 1) {
      below.push(`${name}: ${lines[0]}`, ...lines.slice(1));
      continue;
    }
    text += spans.length === 0 ? '  ' : ' ';
    const start = text.length;
    text += `${clean(name)}=`;
    spans.push({ start, end: text.length, colour: 'grey' });
    text += clean(PLAIN_VALUE.test(value) ? value : `"${value}"`);
  }
  const more = below.splice(MAX_TRACE_LINES).length;
  return { text, spans, below: [...below, ...(more > 0 ? [`… ${more} more lines`] : [])].map(clean) };
}

/** Undefined for what is nested too deep to be a logger's fields. */
function flattened(object: object, prefix: string, depth: number): Field[] | undefined {
  const fields: Field[] = [];
  for (const [name, value] of Object.entries(object) as [string, unknown][]) {
    const isList = Array.isArray(value);
    if (isList && value.every((item) => typeof item === 'string')) {
      fields.push([prefix + name, `[${value.join(',')}]`]);
    } else if (isList || (isObject(value) && Object.keys(value).length > 0)) {
      const inner = depth <= MAX_DEPTH && flattened(value, `${prefix}${name}.`, depth + 1);
      if (!inner) return undefined;
      fields.push(...inner);
    } else {
      fields.push([prefix + name, typeof value === 'string' ? value : JSON.stringify(value)]);
    }
  }
  return fields;
}

function linesOf(value: string): string[] {
  return value.trimEnd().split(/\r?\n/);
}
