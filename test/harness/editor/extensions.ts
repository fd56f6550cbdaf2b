import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attachLab } from '../lab/lab';
import { bundleDir } from '../lab/tools/install';
import { codeServer } from '../lab/tools/packages';
import { installExtension, type CodeServerOptions } from './code-server';
import { createProfile, type Profile } from './profile';

const BUILT_INS = join(bundleDir(codeServer), 'share/code-server/lib/vscode/extensions');

/** What the tests and the benchmark rely on. The other eighty, with Git and the language servers, only slow each start. */
const KEPT =
  'log markdown-basics markdown-language-features merge-conflict python theme-defaults theme-seti yaml'.split(' ');

/** Gives a folder with those of VS Code's own extensions that are kept. */
export function linkBuiltIns(profile: Profile, more: string[] = []): string {
  const folder = join(profile.folder, 'built-in');
  mkdirSync(folder);
  for (const name of [...KEPT, ...more]) symlinkSync(join(BUILT_INS, name), join(folder, name));
  return folder;
}

/** The browser would run its own copy of each extension that the server lacks. */
export function serverOnlySettings(): Record<string, unknown> {
  const manifests = readdirSync(BUILT_INS)
    .map((name) => join(BUILT_INS, name, 'package.json'))
    .filter(existsSync);
  const ids = manifests
    .map((file) => JSON.parse(readFileSync(file, 'utf8')))
    .map((each) => `${each.publisher}.${each.name}`);
  return { 'remote.extensionKind': Object.fromEntries(ids.map((id) => [id, ['workspace']])) };
}

/** VS Code installs a .vsix once in each lab, and each profile gets a copy of the result. */
export async function copyInstalled(vsix: string, server: CodeServerOptions): Promise<void> {
  const digest = createHash('sha256').update(readFileSync(vsix)).digest('hex');
  const installed = join(attachLab().stateDir, `extensions-${digest.slice(0, 12)}`);
  if (!existsSync(installed)) {
    const profile = createProfile();
    await installExtension({ ...server, profile }, vsix);
    // Without its index, VS Code takes every extension that it finds in the folder.
    const filter = (path: string) => !path.endsWith('extensions.json');
    cpSync(join(profile.folder, 'extensions'), `${installed}.partial`, { recursive: true, filter });
    renameSync(`${installed}.partial`, installed);
    profile.remove();
  }
  cpSync(installed, join(server.profile.folder, 'extensions'), { recursive: true });
}
