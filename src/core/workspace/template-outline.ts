// Turns a Helm template into YAML with a marker for each value. Nothing is run: `if`, `with` and `range` are followed
// where the values decide them.
import { compareText } from '../util/collections';
import { isUnknown, type Field } from './fields';
import { evaluate, isTrue, UNKNOWN, type Scope } from './template-pipeline';

export interface Outline {
  lines: { text: string; /** In the template, from 1. */ line: number }[];
  /** By the number in each marker. */
  values: Field[];
}

export const MARKER = /__value(\d+)__/;

interface Branch {
  keyword: string;
  pipeline: string;
  body: Node[];
}
type Node =
  { text: string; line: number } | { pipeline: string; line: number; isAlone: boolean } | { branches: Branch[] };

const ACTION = /\{\{-?\s*(\/\*[^]*?\*\/|(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`])*?)\s*-?\}\}/g;
const ASSIGNMENT = /^(\$\w*)(?:\s*,\s*(\$\w+))?\s*:?=\s*([^]*)/;
/** Loops within loops multiply. */
const MAX_STEPS = 100_000;

export function outlineOf(template: string, root: Field): Outline {
  const outline: Outline = { lines: [], values: [] };
  let current = { text: '', line: 1 };
  let steps = 0;
  const write = (text: string, line: number): void => {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0 || outline.lines.length === 0) outline.lines.push((current = { text: '', line }));
      if (!current.text.trim()) current.line = line + index;
      current.text += piece;
    }
  };
  const print = (pipeline: string, line: number, isAlone: boolean, value: Field): void => {
    const marker = `__value${outline.values.push(value) - 1}__`;
    if (!isAlone) return write(marker, line);
    // On a line of its own it is a block of YAML, or nothing that can be placed.
    if (isUnknown(value) || value.value === null) return;
    const [, isOnNewLine, width] = /\b(n)?indent (\d+)/.exec(pipeline) ?? [];
    if (width && (isOnNewLine || pipeline.includes('trim'))) current.text = '';
    write(' '.repeat(Number(width ?? 0)) + (value.keys ? `${marker}: 0` : value.items ? `- ${marker}` : marker), line);
  };
  const run = (nodes: readonly Node[], scope: Scope): void => {
    for (const node of nodes) {
      if (++steps > MAX_STEPS) return;
      if ('text' in node) write(node.text, node.line);
      else if ('branches' in node) for (const [body, inner] of taken(node.branches, scope)) run(body, inner);
      else {
        const [, name, , assigned = ''] = ASSIGNMENT.exec(node.pipeline) ?? [];
        if (name) scope.variables.set(name, evaluate(assigned, scope));
        else print(node.pipeline, node.line, node.isAlone, evaluate(node.pipeline, scope));
      }
    }
  };
  run(parse(template), { dot: root, variables: new Map([['$', root]]) });
  return outline;
}

/** The bodies that a block runs. Where its condition is not known, that is the first. */
function* taken(branches: readonly Branch[], scope: Scope): Generator<[Node[], Scope]> {
  const { variables } = scope;
  for (const { keyword, pipeline, body } of branches) {
    if (keyword === 'define') return;
    const [, first, second, source = pipeline] = ASSIGNMENT.exec(pipeline) ?? [];
    const value = keyword === 'else' ? UNKNOWN : evaluate(source, scope);
    if (isTrue(value) === false) continue;
    for (const [key, item] of keyword === 'range' ? entriesOf(value) : [[UNKNOWN, value] as const]) {
      if (first) variables.set(first, second ? key : item);
      if (second) variables.set(second, item);
      yield [body, keyword === 'if' || keyword === 'else' ? scope : { dot: item, variables }];
    }
    return;
  }
}

function entriesOf({ keys, items }: Field): (readonly [Field, Field])[] {
  if (items) return items.map((item, index) => [{ value: index }, item]);
  if (!keys) return [[UNKNOWN, UNKNOWN]];
  return [...keys].sort(([a], [b]) => compareText(a, b)).map(([key, item]) => [{ value: key }, item]);
}

function parse(template: string): Node[] {
  const top: Node[] = [];
  const open: Branch[][] = [];
  const add = (node: Node): number => (open.at(-1)?.at(-1)?.body ?? top).push(node);
  let [offset, line] = [0, 1];
  const advance = (to: number): string => {
    const text = template.slice(offset, to);
    offset = to;
    line += text.split('\n').length - 1;
    return text;
  };
  for (const { 0: whole, 1: action = '', index } of template.matchAll(ACTION)) {
    add({ line, text: advance(index) });
    const before = template.slice(template.lastIndexOf('\n', index) + 1, index);
    const [, isElse, keyword, pipeline = ''] =
      /^(else\b\s*)?(?:(if|with|range|define|block|end)\b)?([^]*)/.exec(action) ?? [];
    const branch = { keyword: keyword ?? 'else', pipeline: pipeline.trim(), body: [] };
    if (isElse) open.at(-1)?.push(branch);
    else if (keyword === 'end') open.pop();
    else if (keyword) {
      const branches = [branch];
      add({ branches });
      open.push(branches);
    } else if (!action.startsWith('/*')) {
      const isLast = /^[ \t]*(?:\{\{-?\s*end\s*-?\}\}[ \t]*)*(?:\n|$)/.test(template.slice(index + whole.length));
      add({ pipeline, line, isAlone: isLast && !before.replace(ACTION, '').trim() });
    }
    advance(index + whole.length);
  }
  add({ line, text: advance(template.length) });
  return top;
}
