import { spawnSync } from 'node:child_process';
import { closeSync, fstatSync, openSync, statSync } from 'node:fs';

/**
 * Locks a folder and gives the descriptor that holds the lock, or nothing if the folder is locked or gone.
 * The kernel frees the lock when the last holder of the descriptor dies, so unlike a pid file it is never stale.
 */
export function tryLock(folder: string): number | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(folder, 'r');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  const { status, error } = spawnSync('flock', ['--nonblock', '3'], {
    stdio: ['ignore', 'ignore', 'ignore', descriptor],
  });
  // The previous holder may have removed the folder just before letting go.
  if (status === 0 && statSync(folder, { throwIfNoEntry: false })?.ino === fstatSync(descriptor).ino) return descriptor;
  closeSync(descriptor);
  if (error) throw error;
  return undefined;
}
