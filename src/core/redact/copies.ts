// A password is often written a second time, into a connection string or a command.
import { parseObject, type JsonObject } from '../util/json';

/** Fields, of objects and of their summaries, whose text is the user's own. Names and images are left alone. */
const DATA_FIELDS = new Set([
  'value',
  'command',
  'args',
  'commandLine',
  'action',
  'path',
  'annotations',
  'labels',
  'matchLabels',
  'selector',
]);
const MESSAGE_FIELDS = new Set(['message', 'text', 'reason', 'statement']);

/** In a message, a word may stand as an object's name. */
type Mask = (text: string, isMessage?: boolean) => string;

/** Changes nothing, and shares with `value` every part that has no copy in it. `done` holds the results for parts. */
export function withoutCopies<T>(value: T, mask: Mask, done?: WeakMap<object, unknown>): T {
  const visit = (item: unknown, isData: boolean): unknown => {
    if (typeof item === 'string') return isData ? mask(item) : item;
    if (typeof item !== 'object' || item === null) return item;
    const earlier = done?.get(item);
    if (earlier) return earlier;
    const masked = Array.isArray(item) ? visitItems(item, isData) : visitFields(item as JsonObject, isData);
    done?.set(item, masked);
    return masked;
  };
  const visitItems = (items: unknown[], isData: boolean): unknown[] => {
    const masked = items.map((item) => visit(item, isData));
    return masked.some((item, index) => item !== items[index]) ? masked : items;
  };
  const visitFields = (fields: JsonObject, isData: boolean): JsonObject => {
    let result = fields;
    for (const key in fields) {
      const item = fields[key];
      let masked: unknown;
      if (typeof item === 'string' && key === 'template') masked = templateWithoutCopies(item, mask);
      else if (typeof item === 'string' && MESSAGE_FIELDS.has(key)) masked = mask(item, true);
      else masked = visit(item, isData || DATA_FIELDS.has(key));
      if (!Object.is(masked, item)) result = { ...result, [key]: masked };
    }
    return result;
  };
  return visit(value, false) as T;
}

/** A summary keeps its pod template as JSON. */
function templateWithoutCopies(json: string, mask: Mask): string {
  const template = parseObject(json);
  const masked = withoutCopies(template, mask);
  return masked === template ? json : JSON.stringify(masked);
}
