// Changes one field of a file, and no other character. Writing the document anew would lose its layout.
import { applyPatch, createPatch } from 'rfc6902';
import { stringify } from 'yaml';
import type { FieldPath, TextRange } from '../model/origin';
import { isObject } from '../util/json';
import { valueAt, type Site } from './fields';

export interface TextEdit {
  range: TextRange;
  text: string;
}

const STYLE = { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;

export function replacement(site: Site, value: unknown): TextEdit | undefined {
  const { range } = site.declaration.document.placeOf(site.path);
  const mark = linesOf(site)[range.line - 1]?.[range.column - 1];
  const defaultStringType = mark === '"' ? 'QUOTE_DOUBLE' : mark === "'" ? 'QUOTE_SINGLE' : 'PLAIN';
  // Within `{ }` or `[ ]`, a comma would end a plain text.
  const texts = [stringify(value, { ...STYLE, defaultStringType, blockQuote: false }).trimEnd(), JSON.stringify(value)];
  return texts.map((text) => ({ range, text })).find((edit) => hasEffect(site, edit, 'replace', site.path, value));
}

/** Adds a key to a mapping, or with no `key` an item to a list. */
export function insertion(site: Site, key: string | undefined, value: unknown): TextEdit | undefined {
  const { document } = site.declaration;
  const lines = linesOf(site);
  const parent = valueAt(document.value, site.path);
  const block = stringify(key === undefined ? [value] : { [key]: value }, STYLE).trimEnd();
  const indented = (width: number): string => block.replace(/^/gm, ' '.repeat(width));
  const last = isObject(parent) ? Object.keys(parent).at(-1) : Array.isArray(parent) ? parent.length - 1 : undefined;
  let edit: TextEdit;
  if (last === undefined || last === -1) {
    const { line } = document.placeOf(site.path).range;
    const text = lines[line - 1] ?? '';
    const empty = / *(?:\{ *\}|\[ *\])(.*)/.exec(text);
    if (!empty) return undefined;
    const range = { line, column: empty.index + 1, endLine: line, endColumn: text.length + 1 };
    edit = { range, text: `${empty[1]}\n${indented(keyIndent(text) + 2)}` };
  } else {
    const { indent, end } = entryAt(site, [...site.path, last]);
    const column = (lines[end - 1]?.length ?? 0) + 1;
    edit = { range: { line: end, column, endLine: end, endColumn: column }, text: `\n${indented(indent)}` };
  }
  return hasEffect(site, edit, 'add', [...site.path, key ?? '-'], value) ? edit : undefined;
}

export function removal(site: Site): TextEdit | undefined {
  const { start, end } = entryAt(site, site.path);
  const edit = { range: { line: start, column: 1, endLine: end + 1, endColumn: 1 }, text: '' };
  return hasEffect(site, edit, 'remove', site.path) ? edit : undefined;
}

export function edited(text: string, { range, text: inserted }: TextEdit): string {
  const lines = text.split('\n');
  const offsetOf = (line: number, column: number): number =>
    lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  const [from, to] = [offsetOf(range.line, range.column), offsetOf(range.endLine, range.endColumn)];
  return text.slice(0, from) + inserted + text.slice(to);
}

/** The lines, from 1, of a key with its value or of an item with its dash. */
function entryAt(site: Site, path: FieldPath): { start: number; end: number; indent: number } {
  const lines = linesOf(site);
  const { line: start } = site.declaration.document.placeOf(path).range;
  const first = lines[start - 1] ?? '';
  const isItem = typeof path.at(-1) === 'number';
  const indent = isItem ? first.search(/\S/) : keyIndent(first);
  let end = start;
  for (const [offset, text] of lines.slice(start).entries()) {
    if (/^\s*(?:#|$)/.test(text)) continue;
    const depth = text.search(/\S/);
    // A key's list need not be indented.
    if (depth < indent || (depth === indent && (isItem || !text.startsWith('- ', depth)))) break;
    end = start + offset + 1;
  }
  return { start, end, indent };
}

function keyIndent(line: string): number {
  return /^[\s-]*/.exec(line)?.[0].length ?? 0;
}

function linesOf({ declaration }: Site): string[] {
  return declaration.text.split('\n');
}

/** Reads the result, so that an anchor with other users or an odd layout gives no edit, and never a wrong one. */
function hasEffect(
  { declaration }: Site,
  edit: TextEdit,
  op: 'add' | 'replace' | 'remove',
  path: FieldPath,
  value?: unknown,
): boolean {
  // Only this item of a List is read again, and another may share its anchor.
  if (/^kind: \w*List\b/m.test(declaration.text) && /[:-] +\*\w/.test(declaration.text)) return false;
  try {
    // Through JSON, so that the users of an anchor are no longer one object.
    const expected: unknown = JSON.parse(JSON.stringify(declaration.document.value));
    const pointer = path.map((step) => `/${`${step}`.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    if (applyPatch(expected, [{ op, path: pointer, value }]).some(Boolean)) return false;
    return createPatch(declaration.reread(edited(declaration.text, edit)), expected).length === 0;
  } catch {
    // An alias refers to its own parent.
    return false;
  }
}
