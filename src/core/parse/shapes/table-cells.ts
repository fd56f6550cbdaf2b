// Where a table's columns are, and what a row has in each.
import type { Cells } from '../../kinds/definition';
import { DEFINITIONS } from '../../kinds/index';
import type { Line } from '../lines/line';
import { FAILURE_WORD, type Cell } from './custom-rows';

const HEADER = /^\s*(?:NAMESPACE\s+)?NAME\s+[A-Z][A-Z\s()/-]*$/;
const COLUMN = new RegExp(
  [...DEFINITIONS.flatMap(({ spacedTitles = [] }) => spacedTitles), '[A-Z()/-]+'].join('|'),
  'g',
);
/** Titles of any wording and order. Without gaps between them, only capitals tell them from a sentence. */
const TITLES = /^\s{0,12}(?:[A-Za-z][\w ().%/-]{0,60}?(?:\t| {2})[\w\s().%/-]*|[A-Z][A-Z_-]* [A-Z_ -]+)$/;
const NAME_TITLE = /^(?:name(?:space)?|(?:pod|node|deployment)(?:s|[ _-]?name)?)$/i;
/** What a row has, and a title does not. */
const VALUE = /^(?:[^A-Za-z]|Running$|Pending$|Failed$|Succeeded$)|[a-z]-?\d/;
const GAP = /\s{2,}|\t/;
const MAX_HEADER_LENGTH = 600;

interface Column {
  name: string;
  start: number;
}

export interface Layout {
  /** As kubectl's own tables name them; none for a header that is not of that form. */
  columns: Column[];
  /** As they stand between the gaps. */
  titles: Column[];
  /** One of the titles is that of objects' names. */
  isNamed: boolean;
  /** Single spaces stand between its titles. */
  isCollapsed: boolean;
}

export const NO_HEADER: Layout = { columns: [], titles: [], isNamed: false, isCollapsed: false };

/** `isExpected`: the command says that a header comes now, in whatever words. */
export function layoutOf({ text, cells }: Line, isExpected: boolean): Layout | undefined {
  const isStandard = HEADER.test(text);
  if (!isStandard && (text.length > MAX_HEADER_LENGTH || !TITLES.test(text))) return undefined;
  const columnsBy = (pattern: RegExp): Column[] =>
    [...text.matchAll(pattern)].map(({ 0: name, index }) => ({ name, start: index }));
  const isCollapsed = !cells && !GAP.test(text.trim());
  const titles = columnsBy(isCollapsed ? COLUMN : /\S+(?: \S+)*/g);
  const isNamed = titles.some(({ name }) => NAME_TITLE.test(name));
  if (isStandard) return { columns: columnsBy(COLUMN), titles, isNamed, isCollapsed };
  const isWorded = !FAILURE_WORD.test(text) && !titles.some(({ name }) => VALUE.test(name));
  const isHeader = isWorded && (isNamed || isExpected || (!isCollapsed && text === text.toUpperCase()));
  return isHeader ? { columns: [], titles, isNamed, isCollapsed } : undefined;
}

/** By Markdown's bars, or by position where the columns line up, which alone keep empty cells; else by the gaps. */
export function cellsOf({ text, cells: barred }: Line, { columns, titles }: Layout): Cells | undefined {
  if (barred?.length === titles.length)
    return Object.fromEntries(titles.map(({ name }, index) => [name, barred[index]]));
  const placed = sliced(text, columns);
  const split = text.trim().split(/\s+(?!\()/);
  const values =
    isAligned(text, columns) && (placed[1] || placed.at(-1)) && !/\s(?!\(d)/.test(placed[0] ?? '') ? placed : split;
  if (values.length < Math.min(columns.length, 5) || (values === split && split.length > columns.length + 4))
    return undefined;
  const cells: Cells = Object.fromEntries(columns.map(({ name }, index) => [name, values[index] ?? '']));
  return cells.AGE === undefined || /^(?:\d|<)/.test(cells.AGE) ? cells : undefined;
}

/** The cells of a row in any columns. A column's path, where the command gives it, says more than its title. */
export function customCellsOf(line: Line, { titles, isCollapsed }: Layout, paths: readonly string[]): Cell[] {
  const count = titles.length || paths.length;
  const byGaps = line.text.trim().split(isCollapsed || (count > 0 && !GAP.test(line.text)) ? /\s+/ : GAP);
  const isPlaced = byGaps.length !== count && GAP.test(line.text) && isAligned(line.text, titles);
  const values = line.cells ?? (isPlaced ? sliced(line.text, titles) : byGaps);
  const names = paths.length === count ? paths : titles.map(({ name }) => name);
  return values.map((value, index) => ({ title: (values.length === count && names[index]) || '', value }));
}

/** A sentence under a table may have as many words as that has columns. */
export function looksLikeRow({ text, cells: barred }: Line, cells: readonly Cell[], layout: Layout): boolean {
  const filled = cells.filter(({ value }) => value).length;
  if (barred || GAP.test(text.trim())) return filled >= Math.max(2, layout.titles.length / 2);
  return (
    layout.isCollapsed &&
    filled >= layout.titles.length &&
    cells.slice(1).some(({ value }) => /^[A-Z\d<]|^(?:true|false)$/.test(value))
  );
}

function isAligned(text: string, columns: readonly Column[]): boolean {
  return (
    columns.length > 0 &&
    !text.includes('\t') &&
    columns.every(({ start }) => start === 0 || start > text.length || /^\s$/.test(text[start - 1] ?? ' '))
  );
}

function sliced(text: string, columns: readonly Column[]): string[] {
  return columns.map(({ start }, index) => text.slice(start, columns[index + 1]?.start).trim());
}
