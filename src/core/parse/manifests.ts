// Manifests as files hold them: whole YAML or JSON, with the place of each field. A paste is read by the text reader.
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type Document,
  type Node,
  type Tags,
  type YAMLError,
} from 'yaml';
import type { FieldPath, TextRange } from '../model/origin';
import { isObject, objectsOf, type JsonObject } from '../util/json';

export interface FieldPlace {
  range: TextRange;
  /** False if the field is not written, and `range` is of the nearest key above it. */
  isExact: boolean;
}

export interface YamlDocument {
  value: JsonObject;
  /** A scalar's own text, or else its key. A field that an alias or a merge brings is placed at its anchor. */
  placeOf(path: FieldPath): FieldPlace;
}

export interface YamlFile {
  documents: YamlDocument[];
  /** One for each document that could not be read. */
  errors: { message: string; range: TextRange }[];
}

/** As kubectl reads it: YAML 1.1, in which `yes` is true, and the last of two equal keys wins. Each item of a List is a document. */
export function readYaml(text: string): YamlFile {
  const lineCounter = new LineCounter();
  const rangeOf = ([start = 0, end = start]: readonly number[]): TextRange => {
    const [from, to] = [lineCounter.linePos(start), lineCounter.linePos(end)];
    return { line: from.line, column: from.col, endLine: to.line, endColumn: to.col };
  };
  const file: YamlFile = { documents: [], errors: [] };
  const options = { lineCounter, version: '1.1', uniqueKeys: false, prettyErrors: false, logLevel: 'silent' } as const;
  const withoutDates = (tags: Tags): Tags => tags.filter((tag) => typeof tag === 'string' || !isTime(tag));
  for (const document of parseAllDocuments(text.replace(/^\ufeff/, ''), { ...options, customTags: withoutDates })) {
    const [error] = document.errors;
    try {
      if (error) throw error;
      const value: unknown = document.toJS({ maxAliasCount: 10_000 });
      if (!isObject(value)) continue;
      const below = (item: JsonObject, root: FieldPath): YamlDocument => ({
        value: item,
        placeOf(path) {
          const { node, isExact } = nodeAt(document, [...root, ...path]);
          return { range: rangeOf(node?.range ?? document.range), isExact };
        },
      });
      const isList = typeof value.kind === 'string' && value.kind.endsWith('List') && Array.isArray(value.items);
      file.documents.push(
        ...(isList ? objectsOf(value.items).map((item, at) => below(item, ['items', at])) : [below(value, [])]),
      );
    } catch {
      const alias = error ? undefined : unresolvedAlias(document);
      const message = error
        ? wordsFor(error)
        : alias
          ? 'An alias has no anchor; quote a value that starts with *'
          : 'Its aliases or merges cannot be expanded';
      file.errors.push({ message, range: rangeOf(error?.pos ?? alias?.range ?? document.range) });
    }
  }
  return file;
}

/** The library's other messages quote the text, which may be a Secret's. */
function wordsFor({ code, message }: YAMLError): string {
  const isFixed = /^(?:BAD_INDENT|BLOCK_AS_IMPLICIT_KEY|MISSING_CHAR|MULTILINE_IMPLICIT_KEY|TAB_AS_INDENT)$/.test(code);
  if (isFixed) return message;
  return code === 'BAD_DQ_ESCAPE'
    ? 'Invalid escape sequence in double quotes'
    : 'Unexpected characters; the value may need quotes';
}

function unresolvedAlias(document: Document): Node | undefined {
  let found: Node | undefined;
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return undefined;
      found = alias;
      return visit.BREAK;
    },
  });
  return found;
}

/** A date or `12:30` stays a string. */
function isTime({ tag, format }: { tag: string; format?: string }): boolean {
  return tag.endsWith(':timestamp') || format === 'TIME';
}

function nodeAt(document: Document, path: FieldPath): { node?: Node; isExact: boolean } {
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  const entryOf = (parent: unknown, step: string | number): { key: unknown; value: unknown } | undefined => {
    const node = resolved(parent);
    if (isSeq(node))
      return step in node.items
        ? { key: firstKey(node.items[Number(step)]), value: node.items[Number(step)] }
        : undefined;
    if (!isMap(node)) return undefined;
    const own = node.items.findLast(({ key }) => isScalar(key) && key.source === `${step}`);
    const merged = node.items
      .filter(({ key }) => isScalar(key) && key.source === '<<')
      .map(({ value }) => resolved(value));
    const sources = merged.flatMap((each) => (isSeq(each) ? each.items : [each]));
    return own ?? sources.map((source) => entryOf(source, step)).find(Boolean);
  };
  let at: { key: unknown; value: unknown } = { key: firstKey(document.contents), value: document.contents };
  let isExact = true;
  for (const step of path) {
    const next = entryOf(at.value, step);
    if (!(isExact = !!next)) break;
    at = next;
  }
  const value = resolved(at.value);
  const node = isExact && isScalar(value) && value.source ? value : at.key;
  return { node: isNode(node) ? node : undefined, isExact };
}

function firstKey(node: unknown): unknown {
  return isMap(node) ? (node.items[0]?.key ?? node) : node;
}
