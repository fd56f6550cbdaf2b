import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import type { Isolation, LabMode } from '../description';
import { hiddenFolders } from '../inside/seal';
import { cacheDir, checkout, findOnPath } from '../system/paths';
import { installObstacle } from '../tools/install';
import { labBundles } from '../tools/packages';
import { cgroupObstacle } from './cgroups';
import { commandAsRoot } from './sudo';

/** The options of `unshare` that give a process a PID namespace, which ends when `unshare` does. */
export const ownProcesses = ['--pid', '--fork', '--kill-child', '--mount-proc'];

export const unshareOptions = {
  root: ['--net', '--uts', '--ipc', ...ownProcesses],
  user: ['--user', '--map-root-user', '--net', '--uts', '--ipc', ...ownProcesses],
};

/** The strongest isolation that this user gets, found by trying. */
export function bestIsolation(): Isolation {
  const works = (options: string[]) => spawnSync('unshare', [...options, 'true']).status === 0;
  if (process.getuid?.() === 0 && works(unshareOptions.root)) return 'root';
  return works(unshareOptions.user) ? 'user' : 'loopback';
}

/** Why this kind of lab cannot run here, each with what to do. Changes nothing. */
export function labObstacles(mode: LabMode): string[] {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    return [`The lab needs Linux on x64, and this is ${process.platform} on ${process.arch}. Use a virtual machine.`];
  }
  const needed = ['flock', 'unshare', 'nsenter', 'setpriv', 'setsid', ...(mode === 'full' ? ['mount', 'tar'] : [])];
  const missing = needed.filter((name) => !findOnPath(name));
  const obstacles = [
    missing.length > 0 ? `Not on PATH: ${missing.join(', ')}. Install util-linux and tar.` : undefined,
    ...labBundles[mode].map(installObstacle),
    ...(mode === 'full' ? nodeObstacles() : []),
  ];
  return [...new Set(obstacles.filter((obstacle) => obstacle !== undefined))];
}

function nodeObstacles(): (string | undefined)[] {
  const obstacles = [];
  if (process.getuid?.() !== 0) {
    obstacles.push(`Running pods needs root. Type this, best in a virtual machine: ${commandAsRoot()}`);
  } else if (bestIsolation() !== 'root') {
    obstacles.push('Even root may not create namespaces here. Use a virtual machine or a privileged container.');
  }
  obstacles.push(cgroupObstacle());
  if (!existsSync('/proc/sys/net/bridge')) {
    obstacles.push('Pods reach Services through the br_netfilter module. Load it: sudo modprobe br_netfilter');
  }
  for (const path of [checkout, cacheDir, realpathSync(process.execPath)]) {
    const hidden = hiddenFolders.find((folder) => path.startsWith(`${folder}/`));
    if (hidden) obstacles.push(`The lab's node has its own ${hidden}, and would not see ${path}. Move that elsewhere.`);
  }
  return obstacles;
}
