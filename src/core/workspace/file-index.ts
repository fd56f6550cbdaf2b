// What each YAML file may declare. Parsing thousands takes seconds, so a file is only skimmed until it is asked for.
import type { FileRole } from '../model/workspace';
import { readYaml, type YamlFile } from '../parse/manifests';
import type { Declaration } from './fields';
import { baseName } from './paths';

export interface Summary {
  kinds: readonly string[];
  names: readonly string[];
}

/** A name that only a parser can tell. */
export const ALIAS = '*';

const KIND = /\bkind["']?: *(?:&\S+ +)?["']?([A-Z]\w*)/g;
/** The name of a list's item is that of a container or a variable. */
const NAME = /(?<!- )\bname["']?: *(?:&\S+ +)?["']?(\*|[\w.:-]+)/g;
const MAX_PARSED = 2000;

export class FileIndex {
  /** Goes up with each change. */
  version = 0;
  private readonly summaries = new Map<string, Summary>();
  private readonly parsed = new Map<string, { text: string; yaml?: YamlFile }>();
  private readonly derived = new Map<unknown, unknown>();

  constructor(private readonly read: (file: string) => string | undefined) {}

  get size(): number {
    return this.summaries.size;
  }

  /** Reads the file again, or forgets it if it is gone. */
  update(file: string): void {
    const text = this.read(file);
    if (text === undefined) return this.remove(file);
    // These change how files belong together.
    if (!this.has(file) || isKustomization(file) || baseName(file) === 'Chart.yaml') this.derived.clear();
    this.version++;
    this.parsed.delete(file);
    this.summaries.set(file, { kinds: wordsIn(text, KIND), names: wordsIn(text, NAME) });
  }

  remove(file: string): void {
    if (!this.summaries.delete(file)) return;
    this.version++;
    this.parsed.delete(file);
    this.derived.clear();
  }

  has(file: string): boolean {
    return this.summaries.has(file);
  }

  files(): string[] {
    return [...this.summaries.keys()];
  }

  withKind(kind: string): [file: string, summary: Summary][] {
    return [...this.summaries].filter(([, { kinds }]) => kinds.includes(kind));
  }

  /** As an editor shows it: with no BOM, and one kind of line break. Empty for a file that is not indexed. */
  text(file: string): string {
    return this.entry(file).text;
  }

  declarations(file: string, role: FileRole): Declaration[] {
    const entry = this.entry(file);
    entry.yaml ??= readYaml(entry.text);
    return declarationsIn(file, role, entry.text, readYaml, entry.yaml);
  }

  /** What `derive` makes of the files' names, the charts and kustomizations. It is kept until those change. */
  cached<Value>(derive: (index: FileIndex) => Value): Value {
    if (!this.derived.has(derive)) this.derived.set(derive, derive(this));
    return this.derived.get(derive) as Value;
  }

  private entry(file: string): { text: string; yaml?: YamlFile } {
    const known = this.parsed.get(file);
    if (known) return known;
    const [oldest] = this.parsed.keys();
    if (oldest && this.parsed.size >= MAX_PARSED) this.parsed.delete(oldest);
    const text = (this.has(file) && this.read(file)) || '';
    const entry = { text: text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n') };
    this.parsed.set(file, entry);
    return entry;
  }
}

export function declarationsIn(
  file: string,
  role: FileRole,
  text: string,
  parse: (text: string) => Pick<YamlFile, 'documents'>,
  { documents } = parse(text),
): Declaration[] {
  return documents.map((document, index) => ({
    file,
    role,
    text,
    document,
    reread: (edited) => parse(edited).documents[index]?.value,
  }));
}

export function isKustomization(file: string): boolean {
  return /^kustomization\.ya?ml$/.test(baseName(file));
}

function wordsIn(text: string, pattern: RegExp): string[] {
  const words = new Set<string>();
  for (const [, word = ''] of text.matchAll(pattern)) words.add(word);
  // A slice of a string keeps the whole of it in memory, and these are copies.
  return structuredClone([...words]);
}
