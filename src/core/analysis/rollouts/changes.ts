import { templateOf } from '../../kinds/shared/template';
import type { Change } from '../../model/finding';
import { isObject, stringOf } from '../../util/json';
import { parseMilli } from '../../util/quantity';

/** Differences between two pod templates, given as JSON. */
export function templateChanges(before: string, after: string): Change[] {
  const old = flatten(JSON.parse(before));
  const current = flatten(JSON.parse(after));
  const changes: Change[] = [];
  for (const key of new Set([...current.keys(), ...old.keys()])) {
    const path = key.split(SEPARATOR);
    const [was, now] = [old.get(key), current.get(key)];
    if (JSON.stringify(was) === JSON.stringify(now) || IGNORED.has(path.at(-1) ?? '')) continue;
    // Arguments that are only split differently read the same once they are joined.
    const textOf = joined(was) === joined(now) ? scalarText : joined;
    changes.push({ ...describePath(path), keys: path, before: textOf(was), after: textOf(now) });
  }
  return changes;
}

/** Unlike the list of changes, this sees the order of variables and of init containers. */
export function hasSameSpec(before: string, after: string): boolean {
  const specOf = (template: string): string => JSON.stringify(templateOf({ template }).spec);
  return specOf(before) === specOf(after);
}

/** A higher limit, or a more patient probe. It makes no running container fail. */
export function isRelaxation({ label, before, after }: Change): boolean {
  if (!/ limit$|Probe\.(?:\w+Seconds|failureThreshold)$/.test(label)) return false;
  const unset = label.endsWith(' limit') ? Infinity : 0;
  return (parseMilli(after) ?? unset) > (parseMilli(before) ?? unset);
}

/** `POOL_SIZE "10" → "1O"`. */
export function changeText({ label, before, after }: Pick<Change, 'label' | 'before' | 'after'>): string {
  if (before === undefined) return `${label} set to "${after}"`;
  return after === undefined ? `${label} "${before}" removed` : `${label} "${before}" → "${after}"`;
}

/** Labels and annotations by which controllers tell their revisions apart. */
export const REVISION_MARKS = [
  'pod-template-hash',
  'rollouts-pod-template-hash',
  'deployment',
  'openshift.io/deployment.name',
  'openshift.io/deployment-config.latest-version',
];

const SEPARATOR = '\0';
const IGNORED = new Set([...REVISION_MARKS, 'creationTimestamp']);

function flatten(
  value: unknown,
  path: readonly string[] = [],
  into = new Map<string, unknown>(),
): Map<string, unknown> {
  if (Array.isArray(value) && value.every(isObject)) {
    // Keyed by name, so that inserting one variable does not shift all the others. Two mounts may share a name.
    const seen = new Map<string, number>();
    value.forEach(({ name, ...rest }, index) => {
      const key = stringOf(name) ?? `${index}`;
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      flatten(rest, [...path, count > 1 ? `${key} (${count})` : key], into);
    });
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) flatten(item, [...path, key], into);
  } else if (value !== null && value !== undefined) {
    into.set(path.join(SEPARATOR), value);
  }
  return into;
}

function joined(value: unknown): string | undefined {
  return Array.isArray(value) ? value.map(scalarText).join(' ') : scalarText(value);
}

function scalarText(value: unknown): string | undefined {
  return value === undefined || typeof value === 'string' ? value : JSON.stringify(value);
}

function describePath(path: readonly string[]): Pick<Change, 'label' | 'area' | 'container'> {
  const [root, list, container, field = '', ...rest] = path;
  if (root === 'metadata') return { area: 'metadata', label: path.slice(1).join(' ') };
  if (list === 'resources') return { area: 'resources', label: `pod ${field} ${container?.replace(/s$/, '')}` };
  if (list !== 'containers' && list !== 'initContainers') {
    return { area: list === 'volumes' ? 'volume' : 'other', label: path.slice(1).join('.') };
  }
  const dotted = [field, ...rest].join('.');
  if (field === 'env') {
    return {
      container,
      area: 'env',
      label: rest[1] === 'value' ? `${rest[0]}` : `${rest[0]} ${rest.slice(2).join('.')}`,
    };
  }
  if (field === 'resources') return { container, area: 'resources', label: `${rest[1]} ${rest[0]?.replace(/s$/, '')}` };
  if (field === 'image') return { container, area: 'image', label: field };
  if (field === 'envFrom') return { container, area: 'env', label: dotted };
  if (field === 'command' || field === 'args') return { container, area: 'command', label: field };
  return { container, area: field.endsWith('Probe') ? 'probe' : 'other', label: dotted };
}
