// What an object in YAML or JSON is, and whether all of it is there.
import { definitionOf, runsPods } from '../../kinds/index';
import { namedRef } from '../../kinds/shared/metadata';
import { kindOf } from '../../kinds/summarize';
import { ANY_KIND, UNNAMED } from '../../model/names';
import type { TextOrigin } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import { isObject, numberOf, objectOf, objectsOf, stringOf, timeOf, type JsonObject } from '../../util/json';
import type { Sink } from './parsed-object';

/** The kind and version of a list's items, which the server leaves out of each. Undefined for a mixed `List`. */
export function itemTypeOf({ kind, apiVersion }: JsonObject): JsonObject | undefined {
  const itemKind = /^(\w+)List$/.exec(stringOf(kind) ?? '')?.[1];
  return itemKind ? { kind: itemKind, apiVersion } : undefined;
}

/** Where in a pod a fragment belongs. */
export function prefixOf(root: JsonObject): (string | number)[] {
  if (root.containerStatuses || root.initContainerStatuses) return ['status'];
  return root.lastState ? ['status', 'containerStatuses', 0] : [];
}

/** Gives a fragment its kind, and a pod's status the containers that it speaks of. */
export function completed(root: JsonObject, type: JsonObject): JsonObject {
  const depth = prefixOf(root).length;
  const raw = depth === 0 ? root : { status: depth === 1 ? root : { containerStatuses: [{ name: '', ...root }] } };
  const status = objectOf(raw.status);
  if (!raw.kind && (status.containerStatuses || status.initContainerStatuses)) raw.kind = 'Pod';
  else if (!raw.kind && raw.involvedObject) raw.kind = 'Event';
  else if (!raw.kind) Object.assign(raw, { kind: type.kind, apiVersion: raw.apiVersion ?? type.apiVersion });
  if (raw.kind !== 'Pod' || objectOf(raw.spec).containers) return raw;
  const named = (statuses: unknown): JsonObject[] => objectsOf(statuses).map(({ name, image }) => ({ name, image }));
  raw.spec = {
    ...objectOf(raw.spec),
    containers: named(status.containerStatuses),
    initContainers: named(status.initContainerStatuses),
  };
  return raw;
}

/** YAML has no end mark, but what a server sent has a status, and a pod's phase comes late in it. */
export function endsEarly(raw: JsonObject): boolean {
  if (!objectOf(raw.metadata).uid || !runsPods(kindOf(raw) ?? '')) return false;
  return raw.kind === 'Pod' ? !objectOf(raw.status).phase : !isObject(raw.status);
}

/** The server sends a long list in pages, and each but the last says that more follow. */
export function notePage(sink: Sink, { metadata }: JsonObject, line: number): void {
  const { continue: token, remainingItemCount } = objectOf(metadata);
  if ((token || remainingItemCount) && !sink.section.isLog)
    sink.omit('unread', `The list at line ${line} is one page of a longer list`);
}

/** Hands an object to the sink. Undefined if it is none. */
export function addObject(sink: Sink, raw: JsonObject, places: Map<string, TextOrigin>): ObjectRef | undefined {
  const { name, namespace } = objectOf(raw.metadata);
  const isFragment = !sink.section.isLog && Array.isArray(objectOf(raw.status).conditions);
  const kind = kindOf(raw) ?? (isFragment ? ANY_KIND : undefined);
  if (kind === 'Event' && (raw.involvedObject || raw.regarding)) return addEvent(sink, raw, places);
  const asked = sink.request?.target?.kind === kind ? sink.request?.target?.name : undefined;
  const fallback =
    asked ?? ((kind === 'Pod' ? isObject(raw.status) : isFragment && !definitionOf(kind ?? '')) ? UNNAMED : undefined);
  const ref = namedRef(kind, name ?? fallback, namespace ?? sink.request?.namespace);
  if (kind === 'Status') return undefined;
  if (ref) sink.object({ ref, view: 'document', raw, places });
  if (!isObject(raw.status) || sink.section.isLog) return ref;
  if (!ref && (kind || raw.metadata || raw.status.conditions))
    sink.omit('unread', `The object at line ${places.get('')?.line} shows no ${kind ? 'name' : 'kind'}`);
  return ref;
}

function addEvent(sink: Sink, raw: JsonObject, places: ReadonlyMap<string, TextOrigin>): ObjectRef {
  const about = objectOf(raw.involvedObject ?? raw.regarding);
  const series = objectOf(raw.series);
  sink.event({
    subject: namedRef(kindOf(about), about.name, about.namespace),
    container: /\{([^{}]+)\}$/.exec(stringOf(about.fieldPath) ?? '')?.[1],
    type: stringOf(raw.type) ?? 'Warning',
    reason: stringOf(raw.reason) ?? '',
    text: stringOf(raw.message ?? raw.note) ?? '',
    count: numberOf(series.count ?? raw.count),
    firstAt: timeOf(raw.firstTimestamp) ?? timeOf(raw.eventTime),
    lastAt: timeOf(series.lastObservedTime) ?? timeOf(raw.lastTimestamp) ?? timeOf(raw.eventTime),
    origin: (places.get('message') ?? places.get('note') ?? places.get('')) as TextOrigin,
  });
  return { kind: 'Event', name: UNNAMED };
}
