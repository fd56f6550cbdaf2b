// What a person or an agent typed. `name` is that of its flag or its input.
import { InputError } from '../core/model/input-error';
import { isNamespaceName, type ObjectRef } from '../core/model/ref';
import { PROBE_SECONDS } from '../core/model/stream';
import { goDurationMs } from '../core/util/time';

/** Node's timers overflow at 24 days. */
const LONGEST_MS = 500 * 3_600_000;

export function parseDuration(name: string, text: string): number {
  const ms = goDurationMs(text);
  if (ms === undefined) throw new InputError(`${name} takes a time such as 90s or 5m, not "${text}"`);
  if (ms > LONGEST_MS) throw new InputError(`${name} may be at most 500h`);
  return ms;
}

export function parseSince(name: string, text: string | undefined): number | undefined {
  const ms = text === undefined ? undefined : parseDuration(name, text);
  if (ms !== undefined && ms < 1000) throw new InputError(`${name} must be at least 1s, not "${text}"`);
  return ms;
}

export function parseProbeSeconds(name: string, text: string | undefined): number {
  const { least, usual, most } = PROBE_SECONDS;
  const seconds = text === undefined ? usual : Math.ceil(parseDuration(name, text) / 1000);
  if (seconds < least || seconds > most) throw new InputError(`${name} must be from ${least}s to ${most / 60}m`);
  return seconds;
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
