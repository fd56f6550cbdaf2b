import type { Change } from '../model/finding';
import { isObject, stringOf } from '../objects/json';

/** Differences between two pod templates, given as JSON. */
export function templateChanges(before: string, after: string): Change[] {
  const old = flatten(JSON.parse(before));
  const current = flatten(JSON.parse(after));
  const changes: Change[] = [];
  for (const key of new Set([...current.keys(), ...old.keys()])) {
    const path = key.split(SEPARATOR);
    if (old.get(key) === current.get(key) || IGNORED.has(path.at(-1) ?? '')) continue;
    changes.push({ ...describePath(path), keys: path, before: old.get(key), after: current.get(key) });
  }
  return changes;
}

/** `POOL_SIZE "10" → "1O"`. */
export function changeText({ label, before, after }: Change): string {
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

function flatten(value: unknown, path: readonly string[] = [], into = new Map<string, string>()): Map<string, string> {
  if (Array.isArray(value) && value.every(isObject)) {
    // Keyed by name, so that inserting one variable does not shift all the others.
    value.forEach((item, index) => {
      const { name, ...rest } = item;
      flatten(rest, [...path, stringOf(name) ?? `${index}`], into);
    });
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) flatten(item, [...path, key], into);
  } else if (value !== null && value !== undefined) {
    const text = Array.isArray(value) ? value.map(scalarText).join(' ') : scalarText(value);
    into.set(path.join(SEPARATOR), text);
  }
  return into;
}

function scalarText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function describePath(path: readonly string[]): Pick<Change, 'label' | 'area' | 'container'> {
  const [root, list, container, field = '', ...rest] = path;
  if (root === 'metadata') return { area: 'metadata', label: path.slice(1).join(' ') };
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
