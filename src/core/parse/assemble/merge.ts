import { pathKey, type FieldPath, type TextOrigin } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import { isObject, listOf, objectOf, objectsOf, type JsonObject } from '../../util/json';
import { VIEWS, type ParsedObject } from '../shapes/parsed-object';

/** All that a text shows of one object. */
export interface MergedObject {
  ref: ObjectRef;
  raw: JsonObject;
  ageSeconds?: number;
  /** The one that shows most comes last. */
  parsed: ParsedObject[];
}

/** What shows more wins over what shows less, and the later over the earlier. */
export function merged(ref: ObjectRef, all: readonly ParsedObject[]): MergedObject {
  const rows = all.filter(({ view }) => view === 'row');
  const row = ref.kind === 'Pod' ? rows.reduce<ParsedObject | undefined>(worseRow, undefined) : undefined;
  const parsed = all
    .filter((each) => !row || each.view !== 'row' || each === row)
    .sort((a, b) => VIEWS.indexOf(a.view) - VIEWS.indexOf(b.view));
  // Only a wide row has an address, and it need not be the worst one.
  const wide = row ? rows.findLast(({ raw }) => objectOf(raw.status).podIP) : undefined;
  const start = wide && {
    spec: { nodeName: objectOf(wide.raw.spec).nodeName },
    status: { podIP: objectOf(wide.raw.status).podIP },
  };
  // The API leaves out a count of 0, so an earlier version's status must not show through a later one's.
  const latest = parsed.findLastIndex(
    ({ view, raw }) => view === 'document' && isObject(raw.status) && objectOf(raw.metadata).name,
  );
  const raw = parsed
    .map(({ view, raw: shown }, index) =>
      view === 'document' && index < latest ? { ...shown, status: undefined } : shown,
    )
    .reduce<JsonObject>(overlaid, start ?? {});
  if (row && parsed.length > 1) keepRealContainers(raw, row.raw);
  return { ref, raw, parsed, ageSeconds: all.findLast(({ ageSeconds }) => ageSeconds !== undefined)?.ageSeconds };
}

/** A crash loop, watched, shows as Running, then as the reason for the exit, then as the wait. */
function worseRow(earlier: ParsedObject | undefined, later: ParsedObject): ParsedObject {
  if (!earlier) return later;
  const [before, now] = [JSON.stringify(earlier.raw), JSON.stringify(later.raw)];
  if (before.includes('OOMKilled') && now.includes('CrashLoopBackOff')) return earlier;
  const isBetweenRuns =
    now.includes('"running"') &&
    (now.includes('"False"') || (earlier.section === later.section && !/"restartCount":[0-2]\b/.test(now)));
  return before.includes('"terminated"') && /"restartCount":(?!0)/.test(before) && isBetweenRuns ? earlier : later;
}

function overlaid(under: JsonObject, over: JsonObject): JsonObject {
  const result = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const isBlank = value === undefined || value === '' || Number.isNaN(value);
    if (
      isBlank ||
      key === '__proto__' ||
      (Array.isArray(value) && value.length === 0 && key !== 'conditions' && key in result)
    )
      continue;
    if (key === 'conditions' && listOf(value).length === 0 && listOf(result[key]).length > 0 && !('replicas' in over))
      continue;
    result[key] = isObject(value) && isObject(result[key]) ? overlaid(result[key], value) : value;
  }
  return result;
}

/** A row has one made-up container. It stands in only for containers whose state is not shown. */
function keepRealContainers(raw: JsonObject, row: JsonObject): void {
  const [spec, status] = [objectOf(raw.spec), objectOf(raw.status)];
  const lists = [
    ['containers', 'containerStatuses'],
    ['initContainers', 'initContainerStatuses'],
  ] as const;
  const rowStatus = objectOf(row.status);
  const isShown = lists.some(
    ([, list]) => status[list] !== rowStatus[list] && objectsOf(status[list]).some(({ state }) => state),
  );
  for (const [specs, statuses] of lists) {
    const [madeUp] = objectsOf(rowStatus[statuses]);
    if (!madeUp) continue;
    const [only, another] = objectsOf(spec[specs]);
    if (isShown && status[statuses] === rowStatus[statuses]) spec[specs] = status[statuses] = [];
    else if (!isShown && only && !another) status[statuses] = [{ ...madeUp, name: only.name }];
    else if (!isShown) {
      spec[specs] = [...objectsOf(spec[specs]), { name: '' }];
      status[statuses] = [madeUp];
    }
  }
}

/** The line of a field, or else of the nearest field around it. */
export function placeOf({ parsed }: MergedObject, path: FieldPath): TextOrigin | undefined {
  for (let length = path.length; length > 0; length--) {
    const key = pathKey(path.slice(0, length));
    const place = parsed.findLast(({ places }) => places.has(key))?.places.get(key);
    if (place) return place;
  }
  return (parsed.findLast(({ view }) => view === 'row') ?? parsed.at(-1))?.places.get('');
}
