// A fix's change of a live field, as an edit of the file that sets it.
import type { FieldChange, LiveObject } from '../model/workspace';
import { isObject } from '../util/json';
import type { Candidate } from './candidates';
import { compare, isMasked, isSameValue } from './comparison';
import { descend, isUnknown, textOf, valueAt, type Site } from './fields';
import { labelOf, partToChange } from './places';
import { insertion, removal, replacement, type TextEdit } from './text-edits';

export interface SourceEdit extends TextEdit {
  site: Site;
  /** `resources.limits.memory: 32Mi → 64Mi`. Both values are the cluster's or the fix's. */
  description: string;
  /** The key that it adds, which no other edit of the same fix may add too. */
  adds?: string;
}

/** `needless` if the files have the change already. Undefined if it cannot be made safely. */
export function editFor(
  { object }: Candidate,
  live: LiveObject,
  { path, value }: FieldChange,
): SourceEdit | 'needless' | undefined {
  const now = valueAt(live.fields, path);
  if (isMasked(value) || (value !== undefined && isMasked(now))) return undefined;
  const { field, rest } = descend(object, live.fields, path);
  const label = labelOf(path, live.fields);
  const described = (site: Site, edit: TextEdit | undefined, description: string): SourceEdit | undefined =>
    edit && { ...edit, site, description };
  const { site } = field;
  if (!site || isUnknown(field)) return undefined;
  const isTemplate = site.declaration.role === 'template';

  if (rest.length > 0) {
    if (isTemplate) return undefined;
    if (value === undefined) return 'needless';
    // Values that were not found set it, and would still override these.
    if (site.declaration.role === 'values' && now !== undefined) return undefined;
    const [step, ...inner] = rest;
    // An item that the files lack cannot be made from one of its fields.
    if (typeof step === 'number' && (inner.length > 0 || now !== undefined)) return undefined;
    const { name } = isObject(value) ? value : { name: undefined };
    if (name !== undefined && field.items?.some(({ keys }) => keys?.get('name')?.value === name)) return undefined;
    if (inner.some((key) => typeof key === 'number')) return undefined;
    const nested = inner.reduceRight<unknown>((child, key) => ({ [key]: child }), value);
    const key = typeof step === 'string' ? step : undefined;
    const description =
      typeof value === 'object' ? `add ${typeof name === 'string' ? name : label}` : `${label}: ${shown(value)}`;
    const edit = described(site, insertion(site, key, nested), description);
    return edit && { ...edit, adds: key && [site.declaration.file, ...site.path, key].join('/') };
  }
  if (isSameValue(field.value, value, path)) return 'needless';
  // A file that has moved on from what runs is someone's work.
  if (now === undefined || compare(field, live, path).conflicts.length > 0) return undefined;
  if (value === undefined)
    return isTemplate || field.overrides || field.parts ? undefined : described(site, removal(site), `remove ${label}`);
  if (typeof value === 'object' || field.value === undefined) return undefined;
  if (!field.parts) {
    // A marker or a constant in a template has no text of its own to replace.
    if (valueAt(site.declaration.document.value, site.path) !== field.value) return undefined;
    return described(
      site,
      replacement(site, typedLike(field.value, now, value)),
      `${label}: ${shown(now)} → ${shown(value)}`,
    );
  }
  const { part, value: piece } = partToChange(field, shown(value)) ?? {};
  if (!part?.site) return undefined;
  return described(
    part.site,
    replacement(part.site, typedLike(part.value, '', piece)),
    `${part.site.path.at(-1)}: ${textOf(part)} → ${piece}`,
  );
}

/** A number that a chart makes a text of stays a number. */
function typedLike(written: unknown, live: unknown, value: unknown): unknown {
  const isQuoted = typeof written === 'number' && typeof live === 'string';
  return isQuoted && /^[1-9]\d{0,5}$/.test(shown(value)) ? Number(value) : value;
}

function shown(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
