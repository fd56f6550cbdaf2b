import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { EditorSettings } from '../../core/model/login';
import type { LoginFiles } from './files';

/** Where a thread runs. It is the same for every context. */
export interface HostEnvironment {
  editor?: EditorSettings;
  /** Plugins may print to it and, if it is one, read from it. */
  readonly hasTerminal?: boolean;
  readonly files: LoginFiles;
}

export const TRUST_ADVICE = 'this workspace is not trusted. Trust it, or use one from elsewhere';

/** The extension host's own folder is wherever the editor happened to be started. */
export function absolutePath(path: string, { editor }: HostEnvironment): string {
  if (!editor) return resolve(path);
  return resolve(editor.folders[0] ?? homedir(), path.replace(/^~(?=[/\\])/, homedir));
}

/** Whether an untrusted workspace decides what is at this absolute path. One that holds the home folder does not count. */
export function isUntrusted(path: string, { editor }: HostEnvironment): boolean {
  if (!editor || editor.isTrusted) return false;
  const holds = (folder: string, inner: string): boolean =>
    isInside(folder, inner) || isInside(realPath(folder), realPath(inner));
  return editor.folders.some((folder) => holds(folder, path) && !holds(folder, homedir()));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
