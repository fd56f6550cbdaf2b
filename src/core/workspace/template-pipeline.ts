// The value of a Go template's pipeline, as far as it can be told without Helm. It keeps the place that it came from.
import { below, isUnknown, textOf, type Field } from './fields';

export interface Scope {
  dot: Field;
  /** `$` is among them. */
  variables: Map<string, Field>;
}

export const UNKNOWN: Field = {};
const NIL: Field = { value: null };
const TOKEN = /"(?:[^"\\]|\\.)*"|`[^`]*`|\)[.\w]*|[(|]|[^\s()|]+/g;
/** These change how their last argument is written, and seldom what it is. The live value shows when they do. */
const FORMATTERS = new Set(
  'quote squote toYaml toJson toString int int64 indent nindent trim trunc trimSuffix required'.split(' '),
);

export function evaluate(pipeline: string, scope: Scope): Field {
  const tokens: string[] = pipeline.match(TOKEN) ?? [];
  const readPipeline = (): Field => {
    let piped: Field[] = [];
    for (;;) {
      const name = /^[a-z]\w*$/i.test(tokens[0] ?? '') && !isBoolean(tokens[0]) ? tokens.shift() : undefined;
      const args: Field[] = [];
      let token = tokens.shift();
      for (; token !== undefined && token !== '|' && !token.startsWith(')'); token = tokens.shift())
        args.push(token === '(' ? readPipeline() : operand(token, scope));
      const [only = UNKNOWN] = args.length === 1 ? args : [];
      const result = name ? called(name, [...args, ...piped]) : only;
      // Members may follow a bracket: `(.Values.a).b`.
      if (token !== '|') return (token?.split('.').slice(1) ?? []).reduce(member, result);
      piped = [result];
    }
  };
  return readPipeline();
}

/** Undefined if it is not known. */
export function isTrue(field: Field): boolean | undefined {
  return isUnknown(field) ? undefined : !!(field.keys?.size ?? field.items?.length ?? field.value);
}

function isBoolean(token: string | undefined): boolean {
  return token === 'true' || token === 'false';
}

function operand(token: string, { dot, variables }: Scope): Field {
  if (/^["`]/.test(token)) return token.includes('\\') ? UNKNOWN : { value: token.slice(1, -1) };
  if (/^-?\d+(?:\.\d+)?$/.test(token)) return { value: Number(token) };
  if (isBoolean(token)) return { value: token === 'true' };
  const [head = '', ...keys] = token.split('.');
  return keys.filter(Boolean).reduce(member, head ? (variables.get(head) ?? UNKNOWN) : dot);
}

function member(parent: Field, key: string): Field {
  // Helm's own objects, which no file holds, have more members than are given here.
  return below(parent, key) ?? (parent.site || parent.value === null ? NIL : UNKNOWN);
}

function called(name: string, args: readonly Field[]): Field {
  const [first = UNKNOWN, second = UNKNOWN] = args;
  const last = args.at(-1) ?? UNKNOWN;
  if (FORMATTERS.has(name)) return last;
  switch (name) {
    case 'default':
      return isTrue(last) === false ? first : last;
    case 'tpl':
      return textOf(first)?.includes('{{') ? UNKNOWN : first;
    case 'index':
      return args.slice(1).reduce((parent, key) => (parent.keys ? member(parent, textOf(key) ?? '') : UNKNOWN), first);
    case 'not':
    case 'empty':
      return isUnknown(first) ? UNKNOWN : { value: !isTrue(first) };
    case 'and':
      return args.find((each) => isTrue(each) === false) ?? args.find(isUnknown) ?? last;
    case 'or':
    case 'coalesce':
      return args.find((each) => isTrue(each) !== false) ?? last;
    case 'eq':
    case 'ne':
      if (args.length !== 2 || args.some(isUnknown)) return UNKNOWN;
      return { value: (first.value === second.value) === (name === 'eq') };
    default:
      return UNKNOWN;
  }
}
