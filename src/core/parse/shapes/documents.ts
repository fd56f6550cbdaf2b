import { definitionOf, isAddOn } from '../../kinds/index';
import { pathKey, type TextOrigin } from '../../model/origin';
import { isObject, objectsOf, type JsonObject } from '../../util/json';
import { MAX_WEIGHT } from '../allowance';
import { indentOf, type Line } from '../lines/line';
import { objectsInLine } from './compact-json';
import { addObject, completed, endsEarly, itemTypeOf, notePage, prefixOf } from './document-objects';
import { ENTRY, MAX_DEPTH, outlineOf, TooDeep, type Outline } from './outline';
import type { ShapeReader, Sink } from './parsed-object';

const OPENING =
  /^\s*(?:- )?"?(?:apiVersion|kind|metadata|spec|status|items|involvedObject|(?:initC|c)ontainerStatuses|lastState)"?:(?: |$)/;
/** An object has each of these once, so a second starts the next object. */
const ROOT_KEY = /^\s*(?:- )?"?(apiVersion|kind|metadata|spec|status|items)"?:(?: |$)/;
const ITEMS = /^\s*"?items"?:(?:\s+\[\s*\{?)?$/;
const BRACKETS = /^\s*[{}[\]][{}[\],\s]*$/;
const COMPACT = /"kind": ?"[A-Z]/;
/** A line that is nothing but objects, and not a log's record that quotes one. */
const ONLY_OBJECTS = /^[\s[,]*\{ ?"(?:apiVersion|kind|metadata|items|object|type": ?"(?:ADDED|MODIFIED))"/;
const MIN_COMPACT_LENGTH = 60;
/** One object is far smaller. */
const MAX_LINES = 50_000;
const MESSAGE_FIELDS = new Set<unknown>(['message', 'note', 'error', 'lastError']);

interface Parsed extends Outline {
  lines: Line[];
}

/** The document that is being read. A list is read an item at a time. */
interface Open {
  /** Its own lines, without those of its items. */
  lines: Line[];
  /** Of its own keys. */
  indent: number;
  isJson: boolean;
  keys: Set<string>;
  /** While its items go by. */
  items?: { indent?: number; lines: Line[] };
  /** Items that wait for their kind: kubectl sorts a list's keys, which puts `kind` after them. */
  held: Parsed[];
  heldLines: number;
}

/** Reads objects in YAML and JSON, whole or in part, alone, in lists and in a row. */
export class DocumentReader implements ShapeReader {
  private open?: Open;
  /** A comma after an object, which promises another. */
  private comma?: Line;

  constructor(private readonly sink: Sink) {}

  take(line: Line): boolean {
    const { text } = line;
    const { open } = this;
    if (!open) return this.start(line);
    if (!goesOn(text)) {
      this.flush();
      return text.trim() === '---';
    }
    const indent = indentOf(text);
    if (open.items && this.takeItemLine(open, open.items, line)) return true;
    if (open.isJson && indent < open.indent && BRACKETS.test(text)) {
      this.close(/^\s*[}\]]/.test(text));
      this.comma = /[,{]$/.test(text) ? line : undefined;
      return true;
    }
    const isOuterItem = indent < open.indent && text[indent] === '-' && open.lines[0]?.text[indent] === '-';
    const key = keyIndentOf(text) === open.indent ? ROOT_KEY.exec(text)?.[1] : undefined;
    if (isOuterItem || (key && open.keys.has(key)) || open.lines.length >= MAX_LINES) {
      this.close(false);
      return this.start(line, isOuterItem);
    }
    if (key) open.keys.add(key);
    if (key === 'items' && ITEMS.test(text)) open.items = { lines: [] };
    open.lines.push(line);
    return true;
  }

  /** Objects on one line, as a watch or `-v=8` prints them. Returns the part of the line that is not an object's. */
  takeCompact(line: Line, type: JsonObject = {}): string {
    const { text } = line;
    const { sink } = this;
    const metadata = text.length < MIN_COMPACT_LENGTH ? -1 : text.indexOf('metadata":') - 1;
    const mayBeCut =
      metadata < 0 && (text.startsWith('{"apiVersion"') || text.startsWith('{"kind"')) && !text.endsWith('}');
    if (!mayBeCut && (metadata < 0 || !(COMPACT.test(text) || ONLY_OBJECTS.test(text)))) return text;
    const { values, isBroken, depth } = objectsInLine(text);
    if (depth > MAX_DEPTH) return this.tooDeep(line, text);
    const isOutput = ONLY_OBJECTS.test(text);
    if (isBroken && isOutput) this.cutOff(line);
    const places = new Map([['', sink.locate(line)]]);
    const added = objectsOf(values).flatMap((value) => {
      const root = isObject(value.object) ? value.object : value;
      const isList = Array.isArray(root.items);
      if (isList && isOutput) notePage(sink, root, line.line);
      const shown = (isList ? objectsOf(root.items) : [root]).map((each) =>
        completed(each, (isList && itemTypeOf(root)) || (isOutput ? { kind: sink.request?.kind, ...type } : {})),
      );
      return shown.filter(
        (raw) => (isOutput || raw.kind) && (value.type === 'DELETED' || addObject(sink, raw, places)),
      );
    });
    return added.length > 0 ? text.slice(0, Math.max(0, metadata)) + text.slice(text.lastIndexOf('}') + 1) : text;
  }

  flush(): void {
    this.close(false);
    if (this.comma) this.cutOff(this.comma);
    this.comma = undefined;
  }

  private start(line: Line, isItem = false): boolean {
    const { text } = line;
    if (!isItem && !OPENING.test(text)) {
      // Before the next object's first known key come its bracket, and perhaps other keys.
      if (this.comma && /^\s*[}\]]$/.test(text)) this.comma = undefined;
      if (this.comma && /^\s*(?:["{}[\]]|$)/.test(text)) return true;
      this.flush();
      return false;
    }
    const indent = keyIndentOf(text);
    this.comma = undefined;
    this.open = { lines: [], indent, isJson: text[indent] === '"', keys: new Set(), held: [], heldLines: 0 };
    return this.take(line);
  }

  /** False for a line after the last item. */
  private takeItemLine(open: Open, items: NonNullable<Open['items']>, line: Line): boolean {
    const { text } = line;
    const indent = indentOf(text);
    const isFiller = /^\s*(?:$|#|\.\.\.|…)/.test(text);
    const isOver = !isFiller && (indent < open.indent || (indent === open.indent && !/^\s*(?:-|\},\s*\{)/.test(text)));
    if (!isFiller) items.indent ??= open.isJson && !/^\s*\{/.test(text) ? open.indent : indent;
    const startsItem = indent === items.indent && /^\s*(?:-|\{|\},\s*\{)/.test(text);
    if (isOver || startsItem || items.lines.length >= MAX_LINES) this.readItem(open);
    if (isOver) open.items = undefined;
    else if (!startsItem || !BRACKETS.test(text)) items.lines.push(line);
    return !isOver;
  }

  private readItem(open: Open): void {
    const item = this.parse(open.items?.lines.splice(0) ?? []);
    if (!item) return;
    if (item.root.kind || open.heldLines > MAX_WEIGHT) return this.read(item, {});
    if (open.keys.has('kind')) return this.read(item, itemTypeOf(outlineOf(open.lines.slice(0, 10)).root));
    open.held.push(item);
    open.heldLines += item.lines.length;
  }

  /** `hasBracket`: it ended with its closing bracket. */
  private close(hasBracket: boolean): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    const isInItems = !!open.items;
    this.readItem(open);
    const parsed = this.parse(open.lines);
    for (const item of open.held) this.read(item, parsed && itemTypeOf(parsed.root));
    if (!parsed) return;
    const { keys, isJson, lines } = open;
    const isWholeObject = keys.has('apiVersion') || keys.has('kind') || keys.has('metadata');
    const isFlat = lines.some(
      ({ text }, index) => /^\s*"?metadata"?:(?: \{)?$/.test(text) && isBeside(lines[index + 1], text),
    );
    // In kubectl's YAML, a list's `kind` is what comes after its items.
    const isCut = isJson ? !hasBracket : isInItems && !keys.has('kind');
    if (isFlat && !this.sink.section.isLog)
      this.sink.omit('unread', `The YAML or JSON at line ${lines[0]?.line} has lost its indentation`);
    else if ((isWholeObject && isCut) || lines.length >= MAX_LINES) this.cutOff(lines[0] as Line);
    this.read(parsed, keys.has('items') ? {} : undefined);
  }

  private parse(lines: Line[]): Parsed | undefined {
    try {
      return lines.length > 0 ? { ...outlineOf(lines), lines } : undefined;
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      for (const line of lines) this.sink.loose(line);
      return this.tooDeep(lines[0] as Line, undefined);
    }
  }

  private read({ root, fields: all, lines }: Parsed, type: JsonObject = { kind: this.sink.request?.kind }): void {
    const { sink } = this;
    const first = lines[0] as Line;
    notePage(sink, root, first.line);
    const prefix = prefixOf(root);
    const raw = completed(root, type);
    const places = new Map<string, TextOrigin>([['', sink.locate(first)]]);
    const fields = all.filter(({ path }) => path[1] !== 'managedFields');
    for (const { path, line } of fields) places.set(pathKey([...prefix, ...path]), sink.locate(line));
    const ref = addObject(sink, raw, places);
    if (!ref) return lines.forEach((line) => sink.loose({ ...line, text: this.takeCompact(line, type) }));
    if (endsEarly(raw)) this.cutOff(first);
    // Rules read these kinds' errors from their fields. Of the other defined kinds, the words alone are left.
    if (
      /^(?:Pod|Event|Deployment|ReplicaSet|APIService)$/.test(ref.kind) ||
      !definitionOf(ref.kind) ||
      isAddOn(ref.kind)
    )
      return;
    for (const { path, line } of fields) if (path[0] === 'status' && MESSAGE_FIELDS.has(path.at(-1))) sink.loose(line);
  }

  private cutOff({ line }: Line): void {
    if (!this.sink.section.isLog) this.sink.omit('unread', `The YAML or JSON at line ${line} is cut off or damaged`);
  }

  private tooDeep<T>({ line }: Line, result: T): T {
    this.sink.omit(
      'refused',
      `The YAML or JSON at line ${line} is nested more than ${MAX_DEPTH} levels deep, and was read only as lines`,
    );
    return result;
  }
}

function goesOn(text: string): boolean {
  return (
    text === '' ||
    /^(?:\s|- |\.\.\.|…|#)/.test(text) ||
    BRACKETS.test(text) ||
    (/^"?[a-z]\w*"?:/.test(text) && ENTRY.test(text) && !/^(?:error|panic|fatal|warning):/.test(text))
  );
}

/** The first key of a YAML item stands after its dash. */
function keyIndentOf(text: string): number {
  const indent = indentOf(text);
  return text.startsWith('- ', indent) ? indent + 2 : indent;
}

/** A field of metadata that stands no further in than `metadata` itself. */
function isBeside(line: Line | undefined, metadata: string): boolean {
  return !!line && indentOf(line.text) <= indentOf(metadata) && /^\s*"?(?!spec|status)\w+"?:/.test(line.text);
}
