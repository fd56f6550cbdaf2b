import { createHash } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from '../system/lock';
import { cacheDir, findOnPath } from '../system/paths';
import { run } from '../system/run';
import { waitFor } from '../wait';
import { aptObstacle } from './apt';
import { unpackDebian } from './debian';
import type { Bundle, CondaBundle } from './packages';

const toolsDir = join(cacheDir, 'tools');

export function bundleDir(bundle: Bundle): string {
  // Installed files hold absolute paths, so a cache that was moved does not count as installed.
  const digest = createHash('sha256')
    .update(JSON.stringify([bundle, toolsDir]))
    .digest('hex');
  return join(toolsDir, `${bundle.name}-${digest.slice(0, 8)}`);
}

export function programPath(bundle: Bundle, name: string): string {
  return join(bundleDir(bundle), 'bin', name);
}

/** Written last, so an interrupted install never looks complete. */
const completionMark = (bundle: Bundle) => join(bundleDir(bundle), '.complete');

export function isInstalled(bundle: Bundle): boolean {
  return existsSync(completionMark(bundle));
}

export function describeBundle(bundle: Bundle): string {
  return 'conda' in bundle
    ? `${bundle.conda.join(', ')} (conda-forge)`
    : `${bundle.debian.join(', ')} (Debian ${bundle.suite})`;
}

/** Why the bundle cannot be had here, and what to do. Changes nothing. */
export function installObstacle(bundle: Bundle): string | undefined {
  if (isInstalled(bundle)) return undefined;
  if ('debian' in bundle) return aptObstacle();
  return findOnPath('micromamba') ? undefined : 'micromamba is not on PATH. Install it; it needs no root.';
}

export async function install(bundles: Bundle[]): Promise<void> {
  if (bundles.every(isInstalled)) return;
  mkdirSync(toolsDir, { recursive: true });
  // Systems without flock run no lab, and only ever install the editor.
  const lock = findOnPath('flock')
    ? await waitFor(`another run to finish installing in ${toolsDir}`, () => tryLock(toolsDir), { timeoutMs: 900_000 })
    : undefined;
  try {
    for (const bundle of bundles) if (!isInstalled(bundle)) await installAfresh(bundle);
  } finally {
    if (lock !== undefined) closeSync(lock);
  }
}

async function installAfresh(bundle: Bundle): Promise<void> {
  const obstacle = installObstacle(bundle);
  if (obstacle) throw new Error(obstacle);
  const folder = bundleDir(bundle);
  console.error(`Unpacking ${describeBundle(bundle)} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  await ('conda' in bundle ? unpackConda(bundle, folder) : unpackDebian(bundle, folder));
  writeFileSync(completionMark(bundle), '');
}

async function unpackConda(bundle: CondaBundle, folder: string): Promise<void> {
  const root = join(cacheDir, 'micromamba');
  const channel = ['--override-channels', '-c', 'conda-forge'];
  await run('micromamba', ['create', '--yes', '--quiet', '-r', root, '-p', folder, ...channel, ...bundle.conda], {
    // Keeps the downloads in our cache too.
    env: { ...process.env, CONDA_PKGS_DIRS: join(root, 'pkgs') },
  });
}
