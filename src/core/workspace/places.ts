// Where a live field is set. No text of a file leaves here but its keys: a value may be a secret.
import type { FieldPath } from '../model/origin';
import type { FaultyField, FileRange, LiveObject, Place } from '../model/workspace';
import { isObject } from '../util/json';
import type { Candidate } from './candidates';
import { compare, scalarsIn } from './comparison';
import { descend, textOf, valueAt, type Field, type Site } from './fields';

const MAX_LABEL_KEYS = 3;

/** Several, if the value is made of parts and none is known to be at fault. */
export function placesOf(candidate: Candidate, live: LiveObject, { path, before, quote }: FaultyField): Place[] {
  const { field, rest } = descend(candidate.object, live.fields, path);
  if (rest.length > 0) {
    // A helper may set it, so the template is as near as one gets.
    const isOpen = field.site?.declaration.role === 'template';
    return isOpen && field.site ? [placeAt(field.site, labelOf(path, live.fields), 'unknown')] : [];
  }
  const agreement = agreementOf(field, live, path, quote);
  const part = before === undefined ? undefined : partToChange(field, before)?.part;
  const parts = part ? [part] : (field.parts?.filter(({ site }) => site) ?? []);
  const via = parts.length > 0 ? field.site : field.via;
  return (parts.length > 0 ? parts : [field]).flatMap(({ site }) => {
    if (!site) return [];
    const { role } = site.declaration;
    const place = placeAt(site, role === 'values' ? site.path.join('.') : labelOf(path, live.fields), agreement);
    return role === 'values' && via?.declaration.role === 'template' ? { ...place, via: rangeAt(via) } : place;
  });
}

/** The one part whose change would give the whole that text. */
export function partToChange({ parts = [] }: Field, wanted: string): { part: Field; value: string } | undefined {
  const textIn = (some: readonly Field[]): string => some.map((each) => textOf(each) ?? '').join('');
  const options = parts.flatMap((part, at) => {
    const [head, tail] = [textIn(parts.slice(0, at)), textIn(parts.slice(at + 1))];
    const fits =
      part.site && wanted.length > head.length + tail.length && wanted.startsWith(head) && wanted.endsWith(tail);
    return fits ? { part, value: wanted.slice(head.length, wanted.length - tail.length) } : [];
  });
  return options.length === 1 ? options[0] : undefined;
}

export function rangeAt({ declaration, path }: Site): FileRange {
  return { file: declaration.file, range: declaration.document.placeOf(path).range };
}

/** The keys after the last index. A variable goes by its name. */
export function labelOf(path: FieldPath, live: unknown): string {
  const item = valueAt(live, path.slice(0, path.findLastIndex((step) => typeof step === 'number') + 1));
  if (path.includes('env') && isObject(item) && typeof item.name === 'string') return item.name;
  const last = path.findLastIndex((step) => typeof step === 'string');
  const first = path.slice(0, last).findLastIndex((step) => typeof step === 'number' || step === 'spec') + 1;
  return path
    .slice(first, last + 1)
    .slice(-MAX_LABEL_KEYS)
    .join('.');
}

function placeAt(site: Site, label: string, agreement: Place['agreement']): Place {
  return { ...rangeAt(site), role: site.declaration.role, label, agreement };
}

function agreementOf(field: Field, live: LiveObject, path: FieldPath, quote: string): Place['agreement'] {
  if (valueAt(live.fields, path) === undefined) {
    const words = new Set(quote.split(/[^\w.-]+/).map((word) => word.replace(/\.$/, '')));
    const scalars = scalarsIn(field);
    return scalars.length > 0 && scalars.every((each) => words.has(`${each}`)) ? 'same' : 'unknown';
  }
  const { same, conflicts } = compare(field, live, path);
  return conflicts.length > 0 ? 'differs' : same.length > 0 ? 'same' : 'unknown';
}
