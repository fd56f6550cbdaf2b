import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { checkout } from '../../harness/lab/system/paths';
import { run } from '../../harness/lab/system/run';
import { interrupted, supervise } from './shutdown';

/** npm tells its scripts where it is. Running that file needs no shell, which `npm.cmd` on Windows would. */
function npm(args: string[]): [string, string[]] {
  const cli = process.env.npm_execpath;
  return cli?.endsWith('npm-cli.js') ? [process.execPath, [cli, ...args]] : ['npm', args];
}

export function runScript(name: string): Promise<number> {
  return runOnHost(...npm(['run', '--silent', name]));
}

export function runOnHost(program: string, args: string[]): Promise<number> {
  interrupted.throwIfAborted();
  return supervise(spawn(program, args, { cwd: checkout, stdio: 'inherit' }));
}

/** Builds the extension and packages it into the folder. */
export async function packageInto(folder: string): Promise<string> {
  const vsix = join(folder, 'watchglass.vsix');
  await run(...npm(['run', 'package', '--', '--out', vsix]), { cwd: checkout });
  return vsix;
}
