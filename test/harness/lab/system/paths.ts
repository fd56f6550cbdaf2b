import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = resolve(fileURLToPath(import.meta.url), '../../../../..');

/** Processes inside a lab have another HOME, so they are handed the cache by name. */
export const cacheDir = resolve(
  process.env.WATCHGLASS_LAB_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'watchglass-lab'),
);

/** The command that runs one of the checkout's TypeScript files, whatever the working directory is. */
export function typescriptCommand(file: string): string[] {
  return [process.execPath, '--require', join(checkout, 'node_modules/tsx/dist/cjs/index.cjs'), join(checkout, file)];
}

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))))
    .find(isExecutable);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
