// The files that some paths stand for. A chart or a kustomization stands for all of its own.
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { InputText } from '../../core/engine/check/manifests';
import { fieldAt, pathsIn } from '../../core/engine/check/planned';
import { InputError, messageOf } from '../../core/model/input-error';
import { readYaml } from '../../core/parse/manifests';
import { textOf, textOfFile, wholeText } from '../text/file-text';

export interface SourceOptions {
  /** Files and folders, or `-`. */
  paths: readonly string[];
  /** Texts that stand in for files. */
  unsaved?: Readonly<Record<string, string>>;
}

export interface Package {
  tool: 'helm' | 'kubectl';
  /** Its Chart.yaml or kustomization.yaml. */
  file: string;
}

export interface Sources {
  texts: InputText[];
  packages: Package[];
  gaps: string[];
}

export const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const MAX_FILES = 5000;
/** How far above a file its chart or its kustomization may be. */
const MAX_LEVELS = 4;

export async function findSources({ paths, unsaved = {} }: SourceOptions): Promise<Sources> {
  const sources: Sources = { texts: [], packages: [], gaps: [] };
  const files = new Set<string>();
  const walk = async (folder: string): Promise<void> => {
    const own = packageIn(folder);
    if (own) return void sources.packages.push(own);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      sources.gaps.push(`Cannot read ${folder}: ${messageOf(error)}`);
      return [];
    });
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) await walk(join(folder, entry.name));
      else if (/\.(?:ya?ml|json)$/i.test(entry.name)) files.add(join(folder, entry.name));
      if (files.size > MAX_FILES)
        throw new InputError(`There are more than ${MAX_FILES} files to check. Name a smaller folder`);
    }
  };
  for (const path of new Set(paths)) {
    if (path === '-')
      sources.texts.push({ file: 'stdin', text: await wholeText(textOf(process.stdin, 'The input'), 'The input') });
    else if (Object.hasOwn(unsaved, path) && !existsSync(path))
      sources.texts.push({ file: path, text: unsaved[path] ?? '' });
    else {
      const found = await stat(path).catch(() => undefined);
      if (!found) throw new InputError(`Cannot read ${path}: no such file or directory`);
      const owner = await packageAbove(path, found.isDirectory());
      if (owner) sources.packages.push(owner);
      else if (found.isDirectory()) await walk(path);
      else files.add(path);
    }
  }
  const packages = [...new Map(sources.packages.map((each) => [resolve(each.file), each])).values()];
  // A base or a patch is checked as part of the overlay that names it.
  const named = new Set((await Promise.all(packages.map(namedBy))).flat());
  sources.packages = packages.filter(({ file }) => !named.has(resolve(dirname(file))));
  for (const file of [...files].filter((each) => !named.has(resolve(each)))) {
    try {
      sources.texts.push({ file, text: unsaved[file] ?? (await wholeText(textOfFile(file), file)) });
    } catch (error) {
      if (!(error instanceof InputError) || paths.includes(file)) throw error;
      sources.gaps.push(error.message);
    }
  }
  return sources;
}

function packageIn(folder: string): Package | undefined {
  const file = ['Chart.yaml', ...KUSTOMIZATIONS].map((name) => join(folder, name)).find(existsSync);
  return file ? { tool: file.endsWith('Chart.yaml') ? 'helm' : 'kubectl', file } : undefined;
}

async function packageAbove(path: string, isFolder: boolean): Promise<Package | undefined> {
  const target = resolve(path);
  let folder = isFolder ? path : dirname(path);
  for (let level = 0; level < MAX_LEVELS; level++, folder = join(folder, '..')) {
    const found = packageIn(folder);
    if (!found) continue;
    const own = resolve(folder);
    const isPart =
      found.tool === 'helm'
        ? /^(?:[\\/](?:templates|crds)(?:[\\/].*)?|[\\/](?:Chart|values.*)\.ya?ml)?$/.test(target.slice(own.length))
        : [own, resolve(found.file), ...(await namedBy(found))].includes(target);
    if (isPart) return found;
  }
  return undefined;
}

/** Whatever in a kustomization may be a path. */
async function namedBy({ tool, file }: Package): Promise<string[]> {
  const text = tool === 'kubectl' ? await wholeText(textOfFile(file), file).catch(() => '') : '';
  const value = readYaml(text).documents[0]?.value;
  const paths = pathsIn(value).flatMap((path) => {
    const item = fieldAt(value, path);
    return typeof item === 'string' ? resolve(dirname(file), item) : [];
  });
  return paths.filter((path) => path !== resolve(dirname(file)));
}
