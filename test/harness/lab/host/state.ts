import { closeSync, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type LabDescription, readDescription, stateFiles } from '../description';
import { tryLock } from '../system/lock';
import { cacheDir } from '../system/paths';
import { waitFor } from '../wait';
import { removeCgroups } from './cgroups';

// A lab is alive exactly as long as its state folder is locked.
const labsDir = join(cacheDir, 'labs');

export function stateDirOf(name: string): string {
  if (!/^[a-z0-9][a-z0-9-]{0,39}$/.test(name)) {
    throw new Error(`"${name}" cannot name a lab: use up to 40 lower-case letters, digits and hyphens.`);
  }
  return join(labsDir, name);
}

/** Creates the state folder, and gives the descriptor that locks it. */
export function claimState(name: string): Promise<number> {
  const stateDir = stateDirOf(name);
  // Another run's sweep can take the new folder before we lock it, hence the retries.
  const claim = () => {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    return tryLock(stateDir);
  };
  return waitFor('the lock', claim, { timeoutMs: 2000 }).catch((error: Error) => {
    throw error.cause ?? new Error(`A lab named ${name} is running. End it: npm run lab -- down --name ${name}`);
  });
}

export function saveDescription(lab: LabDescription): void {
  const path = stateFiles(lab.stateDir).description;
  writeFileSync(`${path}.new`, JSON.stringify(lab, undefined, 2));
  renameSync(`${path}.new`, path);
}

/** Removes all that a lab left on the host. The caller holds the lock, which this frees. */
export async function removeState(stateDir: string, lock: number): Promise<void> {
  const everything = { recursive: true, force: true, maxRetries: 5 };
  try {
    if (existsSync(stateFiles(stateDir).description)) {
      const lab = readDescription(stateDir);
      await removeCgroups(lab);
      await rm(lab.tempDir, everything);
    }
    await rm(stateDir, everything);
  } finally {
    closeSync(lock);
  }
}

/** Clears away the labs whose owners were killed before they could. */
export async function sweepDeadLabs(): Promise<void> {
  for (const name of existsSync(labsDir) ? readdirSync(labsDir) : []) {
    const lock = tryLock(join(labsDir, name));
    if (lock !== undefined) await removeState(join(labsDir, name), lock);
  }
}
