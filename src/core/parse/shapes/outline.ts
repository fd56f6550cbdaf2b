// Reads YAML and indented JSON line by line. A real parser rejects the fragments that people paste, with their ends
// cut off and `...` in the middle, and takes seconds for a megabyte.
import { parse } from 'yaml';
import type { FieldPath } from '../../model/origin';
import { isObject, type JsonObject } from '../../util/json';
import { indentOf, type Line } from '../lines/line';

export const MAX_DEPTH = 100;
const MAX_FLOW_LENGTH = 2000;
export const ENTRY = /^(?:"([^"]{1,300})"|([\w./{:}-]{1,300}?)):(?:\s+(.*))?$/;

type Parent = JsonObject | unknown[];

interface Level {
  indent: number;
  value: Parent;
  path: FieldPath;
}

export interface Outline {
  root: JsonObject;
  fields: { path: FieldPath; line: Line }[];
}

export class TooDeep extends Error {}

export function outlineOf(lines: readonly Line[]): Outline {
  const root: JsonObject = {};
  const fields: Outline['fields'] = [];
  const levels: Level[] = [];
  /** A key whose value is on the lines below. */
  let open: { parent: JsonObject; key: string; level: Level; isText: boolean } | undefined;

  for (const [position, line] of lines.entries()) {
    let indent = indentOf(line.text);
    let rest = line.text.slice(indent);
    // A copied fragment loses the indentation of its first line.
    if (position === 0 && indent === 0 && /^\w+: \S/.test(rest)) indent = indentOf(lines[1]?.text ?? '');
    if (open?.isText && indent > open.level.indent) {
      open.parent[open.key] = `${String(open.parent[open.key])}${rest}\n`;
      continue;
    }
    if (/^(?:$|#|\.\.\.|…|[\]}],?$)/.test(rest) || (rest === '{' && levels.length === 0)) continue;
    const isBullet = rest.startsWith('- ') || rest === '-';
    const isItem = isBullet || rest === '{' || !ENTRY.test(rest);
    if (open && !open.isText && (indent > open.level.indent || (isBullet && indent === open.level.indent))) {
      const value = isItem ? [] : {};
      open.parent[open.key] = value;
      levels.push({ indent, value, path: [...open.level.path, open.key] });
    }
    open = undefined;
    while (levels.length > 1 && isClosed(levels.at(-1) as Level, indent, isItem)) levels.pop();
    if (levels.length === 0) levels.push({ indent, value: root, path: [] });
    if (levels.length > MAX_DEPTH) throw new TooDeep();
    let level = levels.at(-1) as Level;
    if (isItem) {
      const content = isBullet ? rest.slice(1).trimStart() : rest;
      const isMap = content === '{' || content === '' || ENTRY.test(content);
      if (Array.isArray(level.value)) {
        const path = [...level.path, level.value.length];
        const value = isMap ? {} : scalarOf(content);
        level.value.push(value);
        fields.push({ path, line });
        if (!isMap) continue;
        levels.push(
          (level = { indent: indent + Math.max(1, rest.length - content.length), value: value as JsonObject, path }),
        );
      } else if (levels.length === 1 && isMap && position === 0) level.indent = indent + 2;
      else continue;
      rest = content;
    }
    const [, quoted, key = quoted, written = ''] = ENTRY.exec(rest) ?? [];
    if (key === undefined || key === '__proto__' || !isObject(level.value)) continue;
    fields.push({ path: [...level.path, key], line });
    const isText = /^[|>][+-]?\d?$/.test(written);
    const isOpen = isText || written === '' || written === '{' || written === '[';
    level.value[key] = isOpen ? '' : scalarOf(written);
    if (isOpen)
      open = { parent: level.value, key, level: { ...level, indent: Math.max(indent, level.indent) }, isText };
  }
  return { root, fields };
}

function isClosed(level: Level, indent: number, isItem: boolean): boolean {
  return indent < level.indent || (Array.isArray(level.value) && !isItem);
}

function scalarOf(written: string): unknown {
  const text = written.replace(/(?<=["\]}\d]|true|false|null),$/, '');
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  if (text === 'true' || text === 'false') return text === 'true';
  if (text === 'null' || text === '~') return undefined;
  if (!/^["'[{]/.test(text)) return text.replace(/ #.*/, '');
  if (/^"[^"\\]*"$/.test(text)) return text.slice(1, -1);
  if (nestingOf(text) > MAX_DEPTH) throw new TooDeep();
  try {
    if (text.startsWith('"')) return JSON.parse(text) as unknown;
    if (text.startsWith("'")) return text.replace(/^'|'$/g, '').replaceAll("''", "'");
    return text.length > MAX_FLOW_LENGTH ? text : (parse(text, { logLevel: 'silent', maxAliasCount: 0 }) as unknown);
  } catch {
    return text;
  }
}

/** Of brackets, in a value that starts with one. */
function nestingOf(text: string): number {
  let depth = 0;
  let deepest = 0;
  if (text[0] !== '[' && text[0] !== '{') return 0;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '[' || text[index] === '{') deepest = Math.max(deepest, ++depth);
    else if (text[index] === ']' || text[index] === '}') depth--;
  }
  return deepest;
}
