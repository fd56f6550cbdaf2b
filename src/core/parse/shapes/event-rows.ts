// The forms in which kubectl has printed events. Each row is told by itself, since pastes lose their headers.
import { AGE, NAME, secondsOf } from '../../kinds/text/values';
import type { ObjectRef } from '../../model/ref';
import { capitalized } from '../../util/format';
import { kindNamed } from '../command';
import type { EventRow } from './parsed-object';

const DATE = String.raw`\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:Z| [+-]\d{4} \w{1,5})`;
const LAST = String.raw`(?<last>${AGE}|${DATE})`;
const FIRST = String.raw`(?<first>${AGE}|${DATE})`;
const SERIES = String.raw`(?:\s+\(x(?<count>\d+) over (?<first>${AGE})\))?`;
const NAMESPACE = String.raw`(?:(?<namespace>[a-z][a-z\d-]{0,62})\s+)?`;
const WHAT = String.raw`(?<type>Normal|Warning)\s+(?<reason>[A-Za-z][\w-]{0,80})`;
const PART = String.raw`(?:spec\.\w{1,30}\{(?<container>[^}]{1,63})\}\s+)?`;
const SOURCE = String.raw`(?:\{[^}]{0,200}\}|[a-z][\w./-]{1,120}(?:, [\w.<>*-]{1,200})?)`;
const KNOWN_SOURCE = String.raw`(?:kubelet|[\w.-]{1,60}-(?:scheduler|controller|autoscaler))(?:, [\w.<>*-]{1,200})?`;
const MESSAGE = String.raw`(?:\s+(?<text>.*))?$`;

const FORMS = [
  // describe
  String.raw`${WHAT}\s+${LAST}${SERIES}(?:\s+(?:${KNOWN_SOURCE}|${SOURCE}(?=\s\s|\t| [A-Z\d])))?${MESSAGE}`,
  // get events, with and without -o wide, and kubectl events
  String.raw`${NAMESPACE}${LAST}${SERIES}\s+${WHAT}\s+(?<kind>[A-Za-z.]{1,80})(?:/(?<name>[\w.:-]{1,253}))?(?:\s+${PART}${KNOWN_SOURCE}(?=\s))?${MESSAGE}`,
  // get events, until 1.12
  String.raw`${NAMESPACE}${LAST}\s+${FIRST}\s+(?<count>\d+)\s+(?<name>${NAME}?)(?:\.[\da-f]{16})?\s+(?<kind>[A-Z]\w{1,60})\s+${PART}${WHAT}(?:\s+${SOURCE})?${MESSAGE}`,
  // describe, until 1.8
  String.raw`${FIRST}\s+${LAST}\s+(?<count>\d+)\s+${SOURCE}\s+${PART}${WHAT}${MESSAGE}`,
].map((form) => new RegExp(`^${form}`));
const WIDE_COLUMNS = new RegExp(String.raw`\s(${AGE})\s+(\d+)\s+\S+\.[\da-f]{16}$`);
/** Padding this wide is no column gap, and would make the forms slow. */
const GAP = /\s{3,}/g;

export type ParsedEvent = Omit<EventRow, 'origin' | 'section'>;

export function eventIn(line: string, namespace: string | undefined): ParsedEvent | undefined {
  if (!line.includes('Normal') && !line.includes('Warning')) return undefined;
  // Markdown turns pasted columns into a table.
  const row = (line.startsWith('|') ? line.replaceAll('|', ' ') : line).replace(GAP, '  ').trim();
  for (const form of FORMS) {
    const parts: Partial<Record<string, string>> | undefined = form.exec(row)?.groups;
    if (!parts) continue;
    const { type = '', reason = '', container, text = '', last = '' } = parts;
    const wide = WIDE_COLUMNS.exec(text.slice(-400));
    const isDate = last.includes(':');
    return {
      subject: subjectOf(parts.kind, parts.name, parts.namespace ?? namespace),
      container,
      type,
      reason,
      text: wide ? text.slice(0, -wide[0].length).trimEnd() : text,
      count: Number(parts.count ?? wide?.[2]) || undefined,
      ageSeconds: isDate ? undefined : secondsOf(last),
      firstAgeSeconds: isDate ? undefined : secondsOf(parts.first ?? wide?.[1]),
      lastAt: isDate ? Date.parse(last.replace(/ \w+$/, '')) || undefined : undefined,
    };
  }
  return undefined;
}

function subjectOf(spelling = '', name: string | undefined, namespace: string | undefined): ObjectRef | undefined {
  const kind = kindNamed(spelling) ?? capitalized(spelling);
  return name ? { kind, namespace, name } : undefined;
}
