import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { variable } from './environment';

/** ~/.kube, where kubectl looks for `config` and `kuberc`. */
export function kubeFolder(): string {
  return join((process.platform === 'win32' && windowsHome()) || homedir(), '.kube');
}

/** In client-go's order. Node knows only USERPROFILE, but Git Bash sets HOME and a domain may set HOMEDRIVE. */
function windowsHome(): string | undefined {
  const [home, profile, drive, path] = ['HOME', 'USERPROFILE', 'HOMEDRIVE', 'HOMEPATH'].map((name) => variable(name));
  const onDrive = drive && path && drive + path;
  const configured = [home, onDrive, profile].find((each) => each && existsSync(join(each, '.kube', 'config')));
  const candidates = [home, profile, onDrive].flatMap((each) => each || []);
  return (
    configured ?? candidates.find(isWritableFolder) ?? candidates.find((each) => existsSync(each)) ?? candidates[0]
  );
}

function isWritableFolder(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isDirectory() && (stats.mode & 0o200) !== 0;
  } catch {
    return false;
  }
}
