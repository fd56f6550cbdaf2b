import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDir, findOnPath, isExecutable } from '../lab/system/paths';
import { messageOf } from '../lab/system/run';

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The `code` command, unless it is the one of a remote terminal, which cannot open a profile of ours. */
export function installedDesktopCli(): string | undefined {
  const cli = findOnPath('code');
  return cli && !realpathSync(cli).includes('remote-cli') ? cli : undefined;
}

/** Downloads desktop VS Code into the cache, and gives its executable and its command line tool. */
export async function downloadDesktop(): Promise<{ executable: string; cli: string }> {
  const { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } = await import('@vscode/test-electron');
  const executable = await downloadAndUnzipVSCode({ cachePath: join(cacheDir, 'vscode') });
  return { executable, cli: resolveCliPathFromVSCodeExecutablePath(executable) };
}

/** Whether host tests should try for desktop VS Code. Only a local X display can be reached from inside a lab. */
export function desktopSuitsLab(): boolean {
  return Boolean(process.env.DISPLAY?.startsWith(':')) && !process.env.WATCHGLASS_CODE_SERVER_VERSION;
}

/** Desktop VS Code's executable for `runHostTests`, or nothing. Call it outside the lab: it may download. */
export async function desktopForHostTests(): Promise<string | undefined> {
  if (process.env.WATCHGLASS_VSCODE) return process.env.WATCHGLASS_VSCODE;
  if (!desktopSuitsLab()) return undefined;
  const cli = installedDesktopCli();
  const installed = cli && join(realpathSync(cli), '../../code');
  if (installed && isExecutable(installed)) return installed;
  try {
    return (await downloadDesktop()).executable;
  } catch (error) {
    console.error(`Desktop VS Code cannot be downloaded (${messageOf(error)}). Host tests will use code-server.`);
    return undefined;
  }
}
