// What `kubectl describe` and `kubectl get` print for a kind that they have no printer for.
import type { FieldPath } from '../../model/origin';
import { capitalized } from '../../util/format';
import type { JsonObject } from '../../util/json';
import { polarityOf } from '../conventions/words';
import type { Cells } from '../definition';
import type { Description, Entry } from './description';

const MAX_DEPTH = 12;
/** A list of one item looks like an object. */
const LIST_KEY = /(?:[cC]onditions|Refs|References|Results|^measurements|^metrics|^entries|^dependsOn)$/;
const STATE_TITLE = /(?:STATUS|STATE|PHASE|HEALTH)$/;

/** The object again. kubectl prints each key as words, sorted, and a list's items with nothing between them. */
export function describedFields(description: Description): JsonObject {
  const start = description.entries.findIndex(({ key }) => key === 'API Version');
  const entries = description.entries.slice(start).filter(({ line }) => line.text.trim());
  const fields = valueOf(description, entries, []);
  return Array.isArray(fields) ? {} : fields;
}

function valueOf(description: Description, entries: readonly Entry[], path: FieldPath): JsonObject | JsonObject[] {
  const indent = ({ line }: Entry): number => line.text.search(/\S/);
  const level = entries[0] ? indent(entries[0]) : 0;
  const heads = entries.flatMap((entry, index) => (entry.key && indent(entry) <= level ? index : []));
  const keys = heads.map((index) => camelCase(entries[index]?.key ?? ''));
  const isList = path.length > 0 && (LIST_KEY.test(String(path.at(-1))) || new Set(keys).size < keys.length);
  const items: JsonObject[] = [];
  keys.forEach((key, position) => {
    const previous = keys[position - 1]?.toLowerCase();
    if (previous === undefined || (isList && key.toLowerCase() <= previous)) items.push({});
    const [entry, ...below] = entries.slice(heads[position], heads[position + 1]);
    const at = [...path, ...(isList ? [items.length - 1] : []), key];
    description.place(at, entry);
    const isNested = !entry?.value && below[0]?.key !== undefined && path.length < MAX_DEPTH;
    const text = [entry?.value, ...below.map(({ line }) => line.text.trim())].join(' ').trim();
    (items.at(-1) as JsonObject)[key] = isNested ? valueOf(description, below, at) : scalar(text);
  });
  return isList ? items : (items[0] ?? {});
}

function camelCase(key: string): string {
  const [first = '', ...rest] = key.split(' ');
  return (first === '__proto__' ? '' : first.toLowerCase()) + rest.join('');
}

function scalar(text: string): unknown {
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  return text === 'true' || text === 'false' ? text === 'true' : text === '<nil>' ? undefined : text;
}

/** A column of True and False is a condition. Beside one, a `STATUS` is its message. Undefined if no column is a state. */
export function rowFields(cells: Cells): JsonObject | undefined {
  const filled = Object.entries(cells).flatMap(([title, value]) => (value ? [{ title, value }] : []));
  const nameOf = (title: string): string => title.toLowerCase().split(/[ _-]/).map(capitalized).join('');
  const flags = filled.filter(
    ({ title, value }) => /^(?:true|false|unknown)$/i.test(value) && polarityOf(nameOf(title)),
  );
  const isMessage = flags.length > 0 && !!cells.STATUS?.includes(' ');
  const message = cells.MESSAGE ?? cells.ERROR ?? (isMessage ? cells.STATUS : undefined);
  const reason = cells.REASON ?? (isMessage ? undefined : cells.STATUS);
  const states = filled.filter(({ title }) => STATE_TITLE.test(title) && !(isMessage && title === 'STATUS'));
  // With no command, a namespace's row looks like any other.
  if (flags.length + states.length === 0 || cells.STATUS === 'Terminating') return undefined;
  const conditions = flags.map(({ title, value }) => ({
    type: nameOf(title),
    status: value,
    reason,
    message,
  }));
  // `argocd app list` names the conditions that hold, each with its count.
  const held = (cells.CONDITIONS?.match(/\b[A-Z]\w+/g) ?? []).map((type) => ({ type }));
  const named = states.map(({ title, value }) => [camelCase(nameOf(title).replace(/\B[A-Z]/g, ' $&')), value]);
  return {
    status: {
      ...(Object.fromEntries(named) as JsonObject),
      reason: cells.REASON,
      message,
      conditions: [...conditions, ...held],
    },
  };
}
