import { lstatSync, readdirSync, readFileSync, type Dirent, type Stats } from 'node:fs';
import type { ObjectRef } from '../../core/model/ref';
import { isYamlFile } from '../../core/model/workspace';
import { Redactor } from '../../core/redact/redactor';
import { FileIndex } from '../../core/workspace/file-index';
import { declaredIn } from '../../core/workspace/manifest-health';
import { folderOf } from '../../core/workspace/paths';
import type { Annotations, Faults, Namesake, Sources, WorkspaceCalls } from '../../protocol/workspace';
import { annotationsOf, sourcesOf } from './views';

const MAX_FILE_BYTES = 2 ** 20;
const SKIPPED = /\/(?:\.git|node_modules)(?:\/|$)/;

/** The workspace's YAML files. It has a thread to itself, and so reads them the quick way, without waiting. */
export class WorkspaceService implements WorkspaceCalls {
  private roots: readonly string[] = [];
  private readonly folders = new Set<string>();
  private readonly unsaved = new Map<string, string>();
  private index = new FileIndex(() => undefined);

  open(folders: readonly string[]): number {
    this.roots = folders.map((folder) => folder.replace(/\/$/, ''));
    this.folders.clear();
    this.index = new FileIndex((file) => this.read(file));
    for (const root of this.roots) this.walk(root);
    return this.index.size;
  }

  refresh(paths: readonly string[]): boolean {
    const { version } = this.index;
    for (const path of paths) this.refreshOne(path);
    return this.index.version !== version;
  }

  setText(file: string, text: string | undefined): void {
    if (text === undefined) this.unsaved.delete(file);
    else this.unsaved.set(file, text);
    this.refreshOne(file);
  }

  sourcesOf(faults: Faults): Sources {
    return sourcesOf(this.index, faults);
  }

  declaredIn(file: string): ObjectRef[] {
    return declaredIn(this.index, file);
  }

  annotate(file: string, namesakes: readonly Namesake[]): Annotations {
    return annotationsOf(this.index, file, namesakes);
  }

  masked(text: string): string {
    return new Redactor().text(text);
  }

  private refreshOne(path: string): void {
    const root = this.roots.find((each) => path.startsWith(`${each}/`));
    if (root === undefined || SKIPPED.test(path.slice(root.length))) return;
    // A file's event may come before its folder's. Going from the top also keeps links from being followed.
    if (!this.folders.has(folderOf(path))) return this.refreshOne(folderOf(path));
    // A folder that is moved or deleted has one event, and its files have none.
    if (this.folders.has(path)) {
      for (const folder of this.folders) if (`${folder}/`.startsWith(`${path}/`)) this.folders.delete(folder);
      for (const file of this.index.files()) if (file.startsWith(`${path}/`)) this.index.remove(file);
    }
    if (statOf(path)?.isDirectory()) this.walk(path);
    else if (isYamlFile(path)) this.index.update(path);
  }

  private walk(folder: string): void {
    this.folders.add(folder);
    for (const entry of entriesOf(folder)) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory() && !SKIPPED.test(`/${entry.name}`)) this.walk(path);
      else if (entry.isFile() && isYamlFile(path)) this.index.update(path);
    }
  }

  private read(file: string): string | undefined {
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    try {
      return this.unsaved.get(file) ?? readFileSync(file, 'utf8');
    } catch {
      return undefined;
    }
  }
}

// What cannot be read, or has gone since it was listed, declares nothing.

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(`${folder}/`, { withFileTypes: true });
  } catch {
    return [];
  }
}
