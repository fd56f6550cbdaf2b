import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, extname, isAbsolute, join } from 'node:path';
import { variable } from './environment';
import { isUntrusted, TRUST_ADVICE, type HostEnvironment } from './host-environment';

/** PATH without its relative folders, which would let the current folder choose the program. */
function searchedFolders(): string[] {
  return (variable('PATH') ?? '').split(delimiter).flatMap((folder) => {
    const unquoted = folder.replace(/^"(.*)"$/, '$1');
    return isAbsolute(unquoted) ? unquoted : [];
  });
}

/** The PATH for a plugin, which may itself be a script that looks for its interpreter there. */
export function trustedPath(host: HostEnvironment): string {
  return searchedFolders()
    .filter((folder) => !isUntrusted(folder, host))
    .join(delimiter);
}

/** Windows runs `az` as az.cmd, and never the extensionless shell script that lies beside it. */
export function fileNamesOf(program: string, platform = process.platform, pathExt = variable('PATHEXT')): string[] {
  if (platform !== 'win32') return [program];
  const extensions = (pathExt || '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  return [...(extname(program) ? [program] : []), ...extensions.map((extension) => program + extension)];
}

/** The file that a name on PATH, or an absolute path, stands for. */
export function locateProgram(program: string, host: HostEnvironment): string | undefined {
  const names = fileNamesOf(program);
  const found = isAbsolute(program)
    ? names.filter(isFile)
    : searchedFolders()
        .flatMap((folder) => names.map((name) => join(folder, name)))
        .filter((path) => isFile(path) && isExecutable(path));
  return found.find((path) => !isUntrusted(path, host)) ?? found[0];
}

/** The file to run. Undefined if there is none. */
export function findProgram(program: string, args: readonly string[], host: HostEnvironment): string | undefined {
  const file = locateProgram(program, host);
  if (!file) return undefined;
  // An interpreter's script is among its arguments.
  const paths = [file, ...args.map((arg) => arg.replace(/^-[\w-]+=/, ''))].filter((path) => isAbsolute(path));
  const untrusted = paths.find((path) => isUntrusted(path, host));
  if (untrusted) throw new Error(`it was not run, because it uses ${untrusted} and ${TRUST_ADVICE}`);
  return file;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
