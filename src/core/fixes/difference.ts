// What a write does to an object: as lines to read, and as the patch that takes it back.
import { structuredPatch } from 'diff';
import { createPatch } from 'rfc6902';
import { Pointer } from 'rfc6902/pointer';
import { stringify } from 'yaml';
import type { DiffLine } from '../model/action';
import { objectOf, objectsOf, type JsonObject } from '../util/json';

const CONTEXT_LINES = 2;
const MAX_LINES = 2000;
const SIGNS: Partial<Record<string, DiffLine['type']>> = { '+': 'added', '-': 'removed' };

/** Without what the server and the controllers write by themselves. */
export function authored({ metadata, status: _status, ...rest }: JsonObject): JsonObject {
  const { name, namespace, labels, annotations, finalizers } = objectOf(metadata);
  const { apiVersion, kind, ...body } = rest;
  const whole = { apiVersion, kind, metadata: { name, namespace, labels, annotations, finalizers }, ...body };
  return objectOf(JSON.parse(JSON.stringify(whole)));
}

/** Each hunk starts with the path of its first line, since YAML out of context is hard to place. */
export function diffLines(before: JsonObject | undefined, after: JsonObject): DiffLine[] {
  const [old = '', changed = ''] = [before, after].map(
    (side) => side && stringify(authored(side), { lineWidth: 0, aliasDuplicateObjects: false }),
  );
  const oldLines = old.split('\n');
  const { hunks } = structuredPatch('', '', old, changed, '', '', { context: CONTEXT_LINES });
  const all = hunks.flatMap(({ oldStart, lines }): DiffLine[] => {
    const path = pathTo(oldLines, oldStart - 1);
    const shown = lines.map((line): DiffLine => ({ type: SIGNS[line.charAt(0)] ?? 'same', text: line.slice(1) }));
    return [...(path ? [{ type: 'path', text: path } as const] : []), ...shown];
  });
  if (all.length <= MAX_LINES) return all;
  return [...all.slice(0, MAX_LINES), { type: 'path', text: `${all.length - MAX_LINES} more lines are not shown` }];
}

function pathTo(lines: readonly string[], index: number): string {
  const keys: string[] = [];
  let depth = lines[index]?.search(/[^ -]/) ?? 0;
  for (const line of lines.slice(0, Math.max(0, index)).reverse()) {
    const indent = line.search(/[^ -]/);
    if (indent < 0 || indent >= depth) continue;
    keys.unshift(line.slice(indent).replace(/:.*/, ''));
    depth = indent;
  }
  return keys.join('.');
}

/** A JSON patch from `after` back to `before`. Its tests fail if another hand has touched the same fields since. */
export function reversePatch(before: JsonObject, after: JsonObject): object[] {
  const now = authored(after);
  const operations = createPatch(now, authored(before));
  const tests = premises(now, operations).map(([path, value]) => ({ op: 'test', path, value }));
  const isSame = { op: 'test', path: '/metadata/uid', value: objectOf(after.metadata).uid };
  return operations.length > 0 ? [isSame, ...tests, ...operations] : [];
}

/** What the operations expect to find, by paths from before they shift a list. The server takes null for absent. */
function premises(object: JsonObject, operations: readonly { op: string; path: string }[]): [string, unknown][] {
  const valueAt = (path: string): unknown => Pointer.fromJSON(path).get(object);
  /** For each list, where its items were at first. */
  const places = new Map<string, (number | undefined)[]>();
  const found = new Map<string, unknown>();
  for (const { op, path } of operations) {
    const tokens = path.split('/').slice(1);
    let first: string | undefined = '';
    for (const [depth, token] of tokens.entries()) {
      if (first === undefined) break;
      const list = valueAt(first);
      if (!Array.isArray(list)) {
        first += `/${token}`;
        continue;
      }
      const items: (number | undefined)[] = places.get(first) ?? [...list.keys()];
      places.set(first, items);
      const index = token === '-' ? items.length : Number(token);
      const own = depth === tokens.length - 1 ? op : undefined;
      if (own === 'add') items.splice(index, 0, undefined);
      const [place] = own === 'remove' ? items.splice(index, 1) : [items[index]];
      first = place === undefined ? undefined : `${first}/${place}`;
      // Another item with an equal value may have taken its place.
      const { name } = objectOf(first && !own && valueAt(first));
      if (name !== undefined) found.set(`${first}/name`, name);
    }
    if (first !== undefined) found.set(first, valueAt(first) ?? null);
  }
  return [...found];
}

/** The server turns down a failed test without saying which. Only those before the first change are tried. */
export function failedTest(object: JsonObject, patch: object): string | undefined {
  for (const { op, path, value } of objectsOf(patch)) {
    if (op !== 'test' || typeof path !== 'string') return undefined;
    if (createPatch([Pointer.fromJSON(path).get(object) ?? null], [value]).length > 0) return path;
  }
  return undefined;
}
