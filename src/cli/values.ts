import { InputError } from '../core/model/input-error';
import { isNamespaceName, type ObjectRef } from '../core/model/ref';
import { goDurationMs } from '../core/util/time';

/** Node's timers overflow at 24 days. */
const LONGEST_MS = 500 * 3_600_000;

export function parseDuration(flag: string, text: string): number {
  const ms = goDurationMs(text);
  if (ms === undefined) throw new InputError(`--${flag} takes a time such as 90s or 5m, not "${text}"`);
  if (ms > LONGEST_MS) throw new InputError(`--${flag} may be at most 500h`);
  return ms;
}

export function parseSince(text: string | undefined): number | undefined {
  const ms = text === undefined ? undefined : parseDuration('since', text);
  if (ms !== undefined && ms < 1000) throw new InputError(`--since must be at least 1s, not "${text}"`);
  return ms;
}

export function parseNamespace(namespace: string | undefined): string | undefined {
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
