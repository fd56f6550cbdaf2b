import { InputError } from '../core/model/input-error';
import { isNamespaceName, type ObjectRef } from '../core/model/ref';

const UNIT_MS: Partial<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
/** Node's timers overflow at 24 days. */
const LONGEST_MS = 500 * 3_600_000;

/** Go's spelling, as kubectl takes it: `90s`, `1m30s`, `0`. */
export function parseDuration(flag: string, text: string): number {
  if (text !== '0' && text.replace(DURATION_PART, '') !== '')
    throw new InputError(`--${flag} takes a time such as 90s or 5m, not "${text}"`);
  const ms = [...text.matchAll(DURATION_PART)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
  if (ms > LONGEST_MS) throw new InputError(`--${flag} may be at most 500h`);
  return ms;
}

export function parseSince(text: string | undefined): number | undefined {
  const ms = text === undefined ? undefined : parseDuration('since', text);
  if (ms !== undefined && ms < 1000) throw new InputError(`--since must be at least 1s, not "${text}"`);
  return ms;
}

export function parseNamespace(text: string | undefined): string | undefined {
  // kubectl takes -n=shop too.
  const namespace = text?.replace(/^=/, '');
  if (namespace === undefined || isNamespaceName(namespace)) return namespace;
  throw new InputError(`"${namespace}" is not a namespace name`);
}

/** `deploy/web`, or `deploy web`. The kind is as it was spelled. */
export function parseTarget(operands: readonly string[]): Pick<ObjectRef, 'kind' | 'name'> {
  const [kind, name, ...extra] = operands.join('/').split('/');
  if (!kind || !name || extra.length > 0)
    throw new InputError(`Expected one KIND/NAME, such as deploy/web, not "${operands.join(' ')}"`);
  return { kind, name };
}
