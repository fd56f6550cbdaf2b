import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Profile } from '../../harness/editor/profile';
import { waitFor } from '../../harness/lab/wait';
import { atEnd, supervise } from './shutdown';

/** Installs the .vsix into the profile, opens a window on it, and waits for the window to close. */
export async function openDesktop(
  cli: string,
  profile: Profile,
  vsix: string,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const code = (...more: string[]) => {
    const args = [...profile.args, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...more];
    const options = { stdio: 'inherit', env: { ...process.env, ...env } } as const;
    // On Windows `code` is a batch file, which only a shell runs.
    const quoted = [cli, ...args].map((word) => `"${word}"`).join(' ');
    return supervise(
      process.platform === 'win32' ? spawn(quoted, { ...options, shell: true }) : spawn(cli, args, options),
    );
  };
  if ((await code('--install-extension', vsix)) !== 0) throw new Error(`${cli} could not install the extension.`);
  atEnd(() => quit(profile));
  console.log('Opening VS Code with a throwaway profile. Close its window, or press Ctrl-C, to end.');
  return code('--new-window', '--wait');
}

/** `code` only launches the application. That keeps its process ID in the profile for as long as it runs. */
async function quit(profile: Profile): Promise<void> {
  const lockFile = join(profile.folder, 'data/code.lock');
  const pid = existsSync(lockFile) ? Number(readFileSync(lockFile, 'utf8')) : 0;
  const signal = (name: NodeJS.Signals | 0) => {
    try {
      return process.kill(pid, name);
    } catch {
      return false;
    }
  };
  if (pid > 0 && signal('SIGTERM')) await waitFor('VS Code to quit', () => !signal(0), { timeoutMs: 15_000 });
}
