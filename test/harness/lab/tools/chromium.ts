import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDir, findOnPath, isExecutable } from '../system/paths';
import { run } from '../system/run';
import { machineSources, privateLists } from './apt';
import { chromiumPackages } from './packages';

export function findChromium(): string | undefined {
  const chosen = process.env.WATCHGLASS_CHROMIUM;
  if (chosen) return isExecutable(chosen) ? chosen : undefined;
  return findOnPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable');
}

/** Why there will be no browser, and what to do. Changes nothing. */
export function chromiumObstacle(): string | undefined {
  if (findChromium()) return undefined;
  if (process.env.WATCHGLASS_CHROMIUM) return 'WATCHGLASS_CHROMIUM does not name a program. Correct it or unset it.';
  if (process.getuid?.() === 0 && machineSources().length > 0) return undefined;
  return 'No Chromium or Chrome is on PATH. Install one, or name it in WATCHGLASS_CHROMIUM.';
}

/** The only thing ever installed on the system: a browser needs too much of it to run from a cache. */
export async function installChromium(): Promise<void> {
  if (findChromium()) return;
  const obstacle = chromiumObstacle();
  if (obstacle) throw new Error(obstacle);
  console.error(`No browser found. Installing SYSTEM packages with apt-get: ${chromiumPackages.join(', ')}`);
  const scratch = join(cacheDir, 'chromium-lists');
  try {
    const options = await privateLists(scratch, machineSources());
    await run('apt-get', [...options, 'install', '--yes', '--no-remove', ...chromiumPackages], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
