import { realpath } from 'node:fs/promises';
import { sep } from 'node:path';
import * as vscode from 'vscode';
import { closestFiles, fileNameOf, type StackFrame } from '../../core/model/stack-frame';
import { append } from '../../core/util/collections';
import { visitInSlices } from './slices';

/** A followed log asks again with each update. */
const KEPT_MS = 30_000;
const MAX_NAMES = 200;
const MAX_FILES = 20_000;
/** A name goes into a glob. */
const PLAIN_NAME = /^[\p{L}\p{N}_$@+. -]+$/u;

/** The workspace's files that frames name. A frame's own path is never opened, but only compared. */
export class SourceFiles {
  private byName = new Map<string, Promise<vscode.Uri[]>>();
  private since = 0;

  /** For each frame, the files that fit it best. */
  async find(frames: readonly StackFrame[]): Promise<vscode.Uri[][]> {
    if (performance.now() - this.since > KEPT_MS)
      [this.byName, this.since] = [new Map<string, Promise<vscode.Uri[]>>(), performance.now()];
    const { byName } = this;
    const names = [...new Set(frames.map(fileNameOf))].filter((name) => PLAIN_NAME.test(name)).slice(-MAX_NAMES);
    const unknown = names.filter((name) => !byName.has(name));
    if (unknown.length > 0) {
      const search = Promise.resolve(
        vscode.workspace.findFiles(`**/{${unknown.join()}}`, '**/{node_modules,.git}/**', MAX_FILES),
      ).then((found) => byFileName(found));
      for (const name of unknown)
        byName.set(
          name,
          search.then((found) => found.get(name) ?? []),
        );
    }
    const namesakes = await Promise.all(frames.map(async (frame) => (await byName.get(fileNameOf(frame))) ?? []));
    // A log repeats its frames, and a name such as index.js may be that of thousands of files.
    const byPath = new Map<string, vscode.Uri[]>();
    await visitInSlices(frames.entries(), ([index, frame]) => {
      if (!byPath.has(frame.path)) byPath.set(frame.path, closestFiles(frame, namesakes[index] ?? []));
    });
    return frames.map(({ path }) => byPath.get(path) ?? []);
  }
}

function byFileName(files: readonly vscode.Uri[]): Map<string, vscode.Uri[]> {
  const byName = new Map<string, vscode.Uri[]>();
  for (const uri of files) append(byName, fileNameOf(uri), uri);
  return byName;
}

/** A link in the workspace may lead out of it. */
export async function isInWorkspace({ fsPath }: vscode.Uri): Promise<boolean> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const [file, ...roots] = await Promise.all([realpath(fsPath), ...folders.map(({ uri }) => realpath(uri.fsPath))]);
  return roots.some((root) => file.startsWith(root.endsWith(sep) ? root : root + sep));
}
