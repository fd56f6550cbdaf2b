// A custom resource can hold a password under any name, so what no rule reads is dropped and not only masked.
import { definitionOf } from '../kinds/index';
import { isCustomKind } from '../kinds/served';
import { kindOf } from '../kinds/summarize';
import { isObject, type JsonObject } from '../util/json';

const KEPT_FIELDS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);
const REFERENCE_FIELDS = new Set(['apiVersion', 'apiGroup', 'group', 'kind', 'namespace', 'name']);
/** Free-form settings, and the copies of them that a status keeps. */
const SETTINGS =
  /^(?:values|valuesObject|parameters|substitute|patches|postRenderers|plugin|provider|args|env|key|data|encryptedData|template|atProvider|inputs|outputs|stored\w+|\w*[sS]pec)$/;

/** These link one object to another. */
const NAMING_FIELD = /^(?:apiVersion|group|kind|namespace|name|id|secret|helmChart)$|[a-z]Name$/;

/** A controller may put its error in any field of a status. Gives `raw` itself if there is nothing to mask. */
export function withMaskedStatus(raw: JsonObject, mask: (text: string) => string): JsonObject {
  const kind = kindOf(raw);
  if (!kind || !isCustomKind(kind)) return raw;
  const status = maskedStrings(raw.status, mask);
  return status === raw.status ? raw : { ...raw, status };
}

function maskedStrings(value: unknown, mask: (text: string) => string): unknown {
  if (typeof value === 'string') return mask(value);
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = Object.entries(value);
  const masked = entries.map(([key, each]) =>
    typeof each === 'string' && NAMING_FIELD.test(key) && !each.includes(' ') ? each : maskedStrings(each, mask),
  );
  if (entries.every(([, each], index) => each === masked[index])) return value;
  return Array.isArray(value) ? masked : Object.fromEntries(entries.map(([key], index) => [key, masked[index]]));
}

/** Changes the object in place. A kind that has a file keeps its spec, but for its settings. */
export function trimCustomResource(raw: JsonObject): JsonObject {
  const kind = kindOf(raw);
  if (!kind || !isCustomKind(kind)) return raw;
  for (const key in raw) if (!KEPT_FIELDS.has(key)) delete raw[key];
  dropSettings(raw.status);
  if (definitionOf(kind)) dropSettings(raw.spec, 'spec');
  else if ('spec' in raw) raw.spec = isObject(raw.spec) ? referencesAndSwitches(raw.spec) : {};
  return raw;
}

function dropSettings(value: unknown, spared?: string): void {
  if (Array.isArray(value)) for (const item of value) dropSettings(item, spared);
  if (!isObject(value)) return;
  for (const key in value) {
    // A selector's expression has `key` and `values` too.
    if (SETTINGS.test(key) && key !== spared && !('operator' in value)) delete value[key];
    else dropSettings(value[key], spared);
  }
}

function referencesAndSwitches(spec: JsonObject, isTop = true): JsonObject {
  return Object.fromEntries(
    Object.entries(spec).flatMap(([key, value]): [string, unknown][] => {
      if (typeof value === 'boolean') return isTop ? [[key, value]] : [];
      if (/[a-z]Refs?$/.test(key)) return [[key, Array.isArray(value) ? value.map(reference) : reference(value)]];
      const inner = isObject(value) ? referencesAndSwitches(value, false) : {};
      return Object.keys(inner).length > 0 ? [[key, inner]] : [];
    }),
  );
}

function reference(value: unknown): JsonObject {
  const fields = Object.entries(isObject(value) ? value : {});
  return Object.fromEntries(fields.filter(([key, each]) => REFERENCE_FIELDS.has(key) && typeof each === 'string'));
}
