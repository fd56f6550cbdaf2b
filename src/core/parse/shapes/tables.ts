import { kindInfo } from '../../kinds/index';
import type { Section } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import type { JsonObject } from '../../util/json';
import { kindNamed } from '../command';
import type { Line } from '../lines/line';
import { customRowIn, isNameCell, nameIn, POD_CELL, type Cell } from './custom-rows';
import { eventIn } from './event-rows';
import { isKubectlRow, showsNothingAmiss } from './other-rows';
import type { ShapeReader, Sink } from './parsed-object';
import { podRowIn } from './pod-row';

import { cellsOf, customCellsOf, layoutOf, looksLikeRow, NO_HEADER, type Layout } from './table-cells';

import type { Cells, TableShape } from '../../kinds/definition';
import { definitionOf, DEFINITIONS } from '../../kinds/index';
import { rowFields } from '../../kinds/text/generic';
import { AGE, NAME, secondsOf } from '../../kinds/text/values';
import { ANY_KIND } from '../../model/names';
import { kindInSpelling } from '../command';

const ROW_NAME = new RegExp(String.raw`^(?:([a-z\d.-]+)/)?(${NAME})$`);
const AGE_CELL = new RegExp(`^${AGE}$`);
/** Every row has a fraction, a state or a type after its name. Most lines of a log are turned away by this alone. */
const ROW_START =
  /^\s{0,12}[a-zA-Z\d][\w./-]{0,300}\s+(?:[\w./-]{1,300}\s+){0,2}(?:[●Ⓕ]|\d+\/\d|(?:Not)?Ready|ClusterIP|NodePort|LoadBalancer|True|False)/;
/** Values that mark a table as kubectl's, whatever its titles. */
const OF_KUBECTL = /^(?:<none>|Pending|Failed|Unknown|NotReady|True|False)$/;
/** Under the header of a Markdown table, or of PowerShell's. */
const RULE = /^ *:?-[ :-]* :?-+:?$/;
const ELISION = /^\s*[[(<]?(?:\.\.\.|…)/;
/** Their tables list no objects of a cluster, or not their state. */
const OTHER_LISTING = /\b(?:helm|docker|crictl) | (?:top|config|api-resources|history)\b/;
const DEFAULT = ' (default)';
const TABLES = DEFINITIONS.flatMap(({ kind, tables = [] }) => tables.map((shape) => ({ kind, ...shape })));
const MAX_ROW_LENGTH = 4000;

interface Table extends Layout {
  line: number;
  /** Its titles, with one space between them. */
  wording: string;
  section: Section;
  /** The type that the command asked for, if this is its output. */
  resource?: string;
  /** The command chose the columns. */
  paths?: readonly string[];
  kind?: string;
  /** It may lack some of the objects that the command lists. */
  isPartial?: boolean;
  /** It stands among a log's lines, so the program may have printed it. */
  isInLog: boolean;
}

/** Reads the rows of `kubectl get`, and events wherever they stand. */
export class TableReader implements ShapeReader {
  private table?: Table;
  /** The first table after the latest command. */
  private first?: Table;

  constructor(private readonly sink: Sink) {}

  take(whole: Line): boolean {
    const { sink, table } = this;
    const event = eventIn(whole.text, sink.request?.namespace);
    if (event) {
      sink.event({ ...event, origin: sink.locate(whole) });
      return true;
    }
    // Only labels and selectors, which come last, make a row longer.
    const line = whole.text.length > MAX_ROW_LENGTH ? { ...whole, text: whole.text.slice(0, MAX_ROW_LENGTH) } : whole;
    const { text } = line;
    const isRow = ROW_START.test(text);
    const pod = isRow && podRowIn(text);
    if (pod) return this.add(line, { kind: 'Pod', namespace: pod.namespace, name: pod.name }, pod.raw, pod.ageSeconds);
    if (table && (RULE.test(text) || this.takeRow(line, table))) return true;
    if (table && isRow && this.takeBareRow(line, table)) return true;
    const layout = layoutOf(line, !!sink.request?.customPaths && sink.section.lines === 0);
    if (table && !layout?.isNamed && this.takeOtherRow(line, table)) return true;
    // Whatever else interrupts a table may stand for rows that were cut.
    if (table && text && !layout) table.isPartial = true;
    if (table && ELISION.test(text)) return true;
    this.flush();
    if (!layout) return this.takeHeaderless(line, isRow);
    this.table = this.tableAt(line, layout);
    if (this.first?.section !== sink.section) this.first = this.table;
    // A log's line may look like a header of that kind.
    if (layout.columns.length === 0) sink.loose(line);
    return true;
  }

  flush(): void {
    const { request } = this.sink;
    const kind = this.table?.isPartial ? undefined : this.table?.kind;
    const isClusterWide = kindInfo(kind ?? '')?.namespaced === false;
    if (
      kind &&
      request?.isUnfiltered &&
      request.verb === 'get' &&
      (request.namespace || request.allNamespaces || isClusterWide)
    )
      this.sink.listed({ kind, namespace: isClusterWide ? undefined : request.namespace, state: 'complete' });
    this.table = undefined;
  }

  private tableAt({ line }: Line, layout: Layout): Table {
    const { request, section, hasLogLines } = this.sink;
    const wording = layout.titles.map(({ name }) => name).join(' ');
    // A later table in other columns is the output of a command that was not pasted.
    const isAsked = request?.verb === 'get' && (this.first?.section !== section || this.first.wording === wording);
    const asked = isAsked ? { resource: request.resource, paths: request.customPaths } : {};
    const isInLog = hasLogLines && request?.verb !== 'get';
    return { ...layout, ...asked, line, wording, section, isInLog, isPartial: !isAsked && !!request?.resource };
  }

  private takeRow(line: Line, table: Table): boolean {
    const cells = table.paths ? undefined : cellsOf(line, table);
    const [, prefix, name] = ROW_NAME.exec(cells?.NAME?.replace(DEFAULT, '') ?? '') ?? [];
    if (!cells || !name) return false;
    const resource = prefix ?? table.resource;
    const said = resource && kindNamed(resource);
    const known = TABLES.find(
      ({ kind, columns, header }) =>
        (resource ? kind === said : columns.length > 0 && (header?.test(table.wording) ?? true)) &&
        columns.every((column) => column in cells),
    );
    if (!known || known.fits?.(cells) === false) return false;
    table.kind = known.kind;
    return this.addCells(line, known, { ...cells, NAME: name, isDefault: String(!!cells.NAME?.endsWith(DEFAULT)) });
  }

  private takeBareRow(line: Line, table: Table): boolean {
    if (table.resource && !kindNamed(table.resource)) return false;
    for (const known of TABLES) {
      const cells = known.bareRow?.exec(line.text.trim())?.groups;
      if (!cells || (table.wording && known.header?.test(table.wording) === false)) continue;
      table.isPartial = true;
      return this.addCells(line, known, { ...cells, NAME: cells.NAME?.split('/').at(-1) });
    }
    return false;
  }

  private takeOtherRow(line: Line, table: Table): boolean {
    const cells = customCellsOf(line, table, table.paths ?? []);
    const isRow = looksLikeRow(line, cells, table) && cells.some(({ value }) => ROW_NAME.test(value));
    return isRow && this.addOtherRow(line, cells, table);
  }

  /** Any other row counts if it follows a `get`, or is plainly that of a pod that is not well. */
  private takeHeaderless(line: Line, isRow: boolean): boolean {
    if (!isRow && this.sink.request?.verb !== 'get' && !POD_CELL.test(line.text)) return false;
    const table = this.tableAt(line, NO_HEADER);
    if (isRow && this.takeBareRow(line, table)) return true;
    const cells = customCellsOf(line, table, table.paths ?? []);
    const values = cells.map(({ value }) => value);
    const isOutput = table.paths
      ? values.some((value) => ROW_NAME.test(value)) && (values.length > 1 || table.paths.length === 1)
      : !!table.resource &&
        ROW_NAME.test(values[0] ?? '') &&
        values.length > 2 &&
        values.some((value) => AGE_CELL.test(value));
    const state = customRowIn(cells, false)?.state;
    return (isOutput || state === 'failing' || state === 'unexplained') && this.addOtherRow(line, cells, table);
  }

  /** A row that is not in kubectl's own columns for a known kind. If it is no pod's, it leaves a gap. */
  private addOtherRow(line: Line, cells: readonly Cell[], table: Table): true {
    const { sink } = this;
    const [, prefix, prefixed] = cells.map(({ value }) => ROW_NAME.exec(value)).find((match) => match?.[1]) ?? [];
    const isPrefixed =
      !!prefix && cells.some(({ title, value }) => /^(?:NAME)?$/.test(title) && value.startsWith(`${prefix}/`));
    const resource = isPrefixed && !table.resource && !table.paths ? prefix : table.resource;
    const titled = table.resource ? undefined : kindTitled(table);
    const kind = titled ?? (resource && (kindNamed(resource) ?? resource));
    const isOfObjects = !OTHER_LISTING.test(sink.section.command ?? '') || sink.request?.verb === 'get';
    const row = !kind || kind === 'Pod' ? customRowIn(cells, kind === 'Pod') : undefined;
    const where = table.wording ? `The table at line ${table.line}` : `The row at line ${line.line}`;
    table.isPartial = true;
    if (row && (isOfObjects || row.state === 'failing')) {
      if (row.state === 'unknown') sink.omit('remark', `${where} does not show whether a pod is ready`);
      if (row.state === 'unexplained')
        sink.omit('unread', `The row at line ${line.line} shows a pod that may be failing, and not why`);
      return this.add(line, row.ref, row.raw, secondsOf(cells.find(({ title }) => /^age$/i.test(title))?.value));
    }
    // A gap quotes the name, and any other cell of a custom format may be a Secret's value.
    const name = isPrefixed && !table.paths ? prefixed : nameIn(table.paths ? cells.filter(isNameCell) : cells);
    const mayBeKubectls = table.isInLog
      ? isKubectlRow(cells)
      : table.isNamed || sink.request?.verb === 'get' || cells.some(({ value }) => OF_KUBECTL.test(value));
    const raw = name && isOfObjects && mayBeKubectls && !table.paths && this.conventionalRow(kind, cells);
    if (raw) {
      const column = (wanted: string): string | undefined => cells.find(({ title }) => title === wanted)?.value;
      const ref = {
        kind: kind ? (kindNamed(kind) ?? kindInSpelling(kind)) : ANY_KIND,
        // `argocd app list` prints namespace/name, and its NAMESPACE is where the application deploys to.
        namespace:
          titled && table.titles[0]?.name === 'NAME'
            ? isPrefixed && !kindNamed(prefix)
              ? prefix
              : undefined
            : column('NAMESPACE'),
        name,
      };
      return this.add(line, ref, raw, secondsOf(column('AGE')));
    }
    if (kind && name) sink.notJudged({ kind, name });
    else if (mayBeKubectls && showsNothingAmiss(cells))
      sink.omit('remark', `${where} shows nothing amiss, but no rule judges it`);
    else if (mayBeKubectls) sink.omit(isOfObjects ? 'unread' : 'remark', `${where} is not understood`);
    sink.loose(line);
    return true;
  }

  /** Kubernetes' own kinds have columns that mean other things. */
  private conventionalRow(kind: string | undefined, cells: readonly Cell[]): JsonObject | undefined {
    const definition = definitionOf(kind ?? '');
    if (definition && (definition.tables || !definition.group.includes('.') || definition.rolloutState))
      return undefined;
    return rowFields(Object.fromEntries(cells.map(({ title, value }) => [title, value])));
  }

  private addCells(line: Line, known: TableShape & { kind: string }, cells: Cells): boolean {
    const ref = { kind: known.kind, namespace: cells.NAMESPACE, name: cells.NAME ?? '' };
    return this.add(line, ref, known.fields(cells), secondsOf(cells.AGE));
  }

  private add(line: Line, ref: ObjectRef, raw: JsonObject, ageSeconds: number | undefined): true {
    const { sink } = this;
    const origin = sink.locate(line);
    const namespace = ref.namespace ?? sink.request?.namespace;
    sink.object({ ref: { ...ref, namespace }, view: 'row', raw, ageSeconds, places: new Map([['', origin]]) });
    return true;
  }
}

function kindTitled({ titles }: Layout): string | undefined {
  const has = (title: string): boolean => titles.some(({ name }) => name === title);
  return DEFINITIONS.find(({ tellingTitles }) => tellingTitles?.some((set) => set.every(has)))?.kind;
}
