// A password is often written a second time, into a connection string or a command.
import { parseObject } from '../objects/json';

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
const MESSAGE_FIELDS = new Set(['message', 'text']);

/** In a message, a word may stand as an object's name. */
type Mask = (text: string, isMessage?: boolean) => string;

/** Changes nothing, and shares with `value` every part that has no copy in it. */
export function withoutCopies<T>(value: T, mask: Mask, isData = false): T {
  if (typeof value === 'string') return isData ? (mask(value) as T) : value;
  if (typeof value !== 'object' || value === null) return value;
  // An array's keys would each be made into a string.
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => withoutCopies(item, mask, isData));
    return items.some((item, index) => item !== value[index]) ? (items as T) : value;
  }
  let result = value as Record<string, unknown>;
  for (const key in value) {
    const item: unknown = value[key];
    if (typeof item !== 'object' && typeof item !== 'string') continue;
    let masked: unknown;
    if (typeof item === 'string' && key === 'template') masked = templateWithoutCopies(item, mask);
    else if (typeof item === 'string' && MESSAGE_FIELDS.has(key)) masked = mask(item, true);
    else masked = withoutCopies(item, mask, isData || DATA_FIELDS.has(key));
    if (masked === item) continue;
    if (result === value) result = { ...result };
    result[key] = masked;
  }
  return result as T;
}

/** A summary keeps its pod template as JSON. */
function templateWithoutCopies(json: string, mask: Mask): string {
  const template = parseObject(json);
  const masked = withoutCopies(template, mask);
  return masked === template ? json : JSON.stringify(masked);
}
