import { dirname, resolve } from 'node:path';
import * as v from 'valibot';
import {
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
  type Document,
  type ErrorCode,
  type YAMLError,
} from 'yaml';
import { InputError, messageOf } from '../../core/model/input-error';
import { configSchema, type ClusterFields, type ContextFields, type UserFields } from './config-schema';
import type { LoginFiles } from './files';

type Path = readonly unknown[];

/** A named cluster, user or context, which knows where it was written. */
export interface Entry<Fields> {
  name: string;
  fields: Fields;
  /** Makes a path absolute, from the folder of this entry's file. */
  pathOf(this: void, path: string): string;
  /** An error with the file, and the line of this field. */
  fault(this: void, why: string, ...field: string[]): InputError;
}

export interface Config {
  /** In a merged one, the file that names the current context. */
  file?: string;
  currentContext?: string;
  clusters: Entry<ClusterFields>[];
  users: Entry<UserFields>[];
  contexts: Entry<ContextFields>[];
}

/** The parser's own messages may quote the file, tokens and all. */
const SYNTAX_FAULTS: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value with a colon needs quotes',
  MISSING_CHAR: 'a quote, a colon or a dash is missing',
  MULTILINE_IMPLICIT_KEY: 'a colon is missing, or a long value was broken over two lines',
  TAB_AS_INDENT: 'it is indented with a tab',
  TAG_RESOLVE_FAILED: 'a value that starts with ! needs quotes',
};

export function readConfig(file: string, files: LoginFiles): Config {
  const lineCounter = new LineCounter();
  const faultAt = (offset: number | undefined, why: string): InputError => {
    const line = offset === undefined ? '' : `, line ${lineCounter.linePos(offset).line}`;
    return new InputError(`Cannot read kubeconfig ${file}${line}: ${why}`);
  };
  let source: string;
  try {
    source = files.read(file);
  } catch (error) {
    throw faultAt(undefined, messageOf(error));
  }
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' } as const;
  const document = parseDocument(source, options);
  const parsed = v.safeParse(configSchema, valueOf(document, faultAt), { abortEarly: true });
  if (!parsed.success) {
    const [{ path: steps = [], message }] = parsed.issues;
    const path = steps.map(({ key }) => key);
    const field = path.findLast((key) => typeof key === 'string') ?? 'the file';
    const what = typeof path.at(-1) === 'number' ? `each item of ${field}` : field;
    throw faultAt(offsetOf(document, path), `${what} must be ${message}`);
  }

  const entry = <Fields>(name: string | null | undefined, fields: Fields, ...path: Path): Entry<Fields> => ({
    name: name ?? '',
    fields,
    pathOf: (named) => resolve(dirname(file), named),
    fault: (why, ...field) => faultAt(offsetOf(document, [...path, ...field]), why),
  });
  const { clusters, users, contexts, 'current-context': currentContext } = parsed.output ?? {};
  return {
    file,
    currentContext: currentContext || undefined,
    clusters: (clusters ?? []).map(({ name, cluster }, at) => entry(name, cluster ?? {}, 'clusters', at, 'cluster')),
    users: (users ?? []).map(({ name, user }, at) => entry(name, user ?? {}, 'users', at, 'user')),
    contexts: (contexts ?? []).map(({ name, context }, at) => entry(name, context ?? {}, 'contexts', at, 'context')),
  };
}

function valueOf(document: Document, faultAt: (offset: number | undefined, why: string) => InputError): unknown {
  // kubectl reads the first document and ignores the rest.
  const [fault] = [
    ...document.errors.filter(({ code }) => code !== 'MULTIPLE_DOCS'),
    ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ];
  if (fault) throw faultAt(startOf(document, fault), SYNTAX_FAULTS[fault.code] ?? 'it is not valid YAML');
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch {
    visit(document, {
      Alias(_, alias) {
        if (!alias.resolve(document)) throw faultAt(alias.range?.[0], 'a value that starts with * needs quotes');
      },
    });
    throw faultAt(undefined, 'its aliases cannot be expanded');
  }
}

/** A quote that is never closed is noticed only at the end of all that it swallowed. */
function startOf(document: Document, { code, pos: [offset] }: YAMLError): number {
  let start = offset;
  visit(document, {
    Scalar(_, { type, range }) {
      if (code === 'MISSING_CHAR' && type?.startsWith('QUOTE') && range?.[1] === offset) start = range[0];
    },
  });
  return start;
}

/** Where the field's key is or, if it is absent, the nearest thing that holds it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const holder = document.getIn(path.slice(0, -1), true);
  const node = isMap(holder)
    ? holder.items.findLast(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
