import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, shellQuote } from '../system/run';
import { debianMirror, privateLists } from './apt';
import type { DebianBundle } from './packages';

/** These must match the host's dynamic loader, so the host's own are used. */
const hostLibraries = new Set(['libc6', 'libgcc-s1', 'libcrypt1']);

/** Unpacks the packages into `folder`/root, running none of their scripts, and writes launchers into `folder`/bin. */
export async function unpackDebian(bundle: DebianBundle, folder: string): Promise<void> {
  const scratch = join(folder, 'apt');
  const root = join(folder, 'root');
  const options = await privateLists(scratch, [{ mirror: debianMirror() ?? '', suite: bundle.suite }]);
  // With no record of installed packages, apt names every dependency, whatever this machine has.
  writeFileSync(join(scratch, 'status'), '');
  options.push('-o', `Dir::State::status=${join(scratch, 'status')}`);
  const plan = await run('apt-get', [...options, '--simulate', 'install', ...bundle.debian]);
  const libraries = [...plan.stdout.matchAll(/^Inst (\S+)/gm)]
    .map((match) => match[1] ?? '')
    .filter((name) => /^z?lib/.test(name) && !hostLibraries.has(name));
  await run('apt-get', [...options, 'download', ...bundle.debian, ...libraries], { cwd: scratch });
  for (const file of readdirSync(scratch).filter((name) => name.endsWith('.deb'))) {
    await run('dpkg-deb', ['--extract', join(scratch, file), root]);
  }
  rmSync(scratch, { recursive: true });
  writeLaunchers(bundle, root, join(folder, 'bin'));
}

function writeLaunchers(bundle: DebianBundle, root: string, bin: string): void {
  const libraries = join(root, 'usr/lib/x86_64-linux-gnu');
  const environment = [
    `LD_LIBRARY_PATH=${shellQuote(`${libraries}:${join(root, 'lib/x86_64-linux-gnu')}`)}`,
    `XTABLES_LIBDIR=${shellQuote(join(libraries, 'xtables'))}`,
  ].join(' ');
  mkdirSync(bin);
  for (const [name, command] of Object.entries(bundle.programs)) {
    const [path = '', ...args] = command.split(' ');
    if (!existsSync(join(root, path))) throw new Error(`${bundle.debian.join(', ')}: no package holds ${path}`);
    const words = [join(root, path), ...args].map(shellQuote).join(' ');
    writeFileSync(join(bin, name), `#!/bin/sh\nexport ${environment}\nexec ${words} "$@"\n`, { mode: 0o755 });
  }
}
