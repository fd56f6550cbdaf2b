import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import type { LabDescription } from '../description';
import { joining } from '../system/cgroups';
import { labEnvironment } from './environment';
import { ownProcesses } from './machine';

/** Process 1 has to reap orphans, which a shell does and Node does not. The `exit` stops it replacing itself. */
export const reaper = ['sh', '-c', '"$@"; exit $?', 'watchglass-lab'];

const diesWithParent = ['setpriv', '--pdeathsig', 'KILL'];

/**
 * Runs a command in the lab's network. It gets a PID namespace of its own, so whatever it starts (browsers,
 * editors) ends when it ends, when the child is sent SIGKILL, or when this process dies.
 */
export function spawnInLab(lab: LabDescription, command: string[], options: SpawnOptions = {}): ChildProcess {
  const asUser = lab.isolation === 'user' ? ['--user', '--preserve-credentials'] : [];
  const enter = ['nsenter', `--target=${lab.pid}`, ...asUser, '--net'];
  // Outside a cgroup, each thread of a test may get as much processor time as the whole cluster.
  const share = lab.commandsCgroup ? joining([lab.commandsCgroup]) : [];
  const [program = '', ...args] =
    lab.isolation === 'loopback'
      ? [...diesWithParent, ...command]
      : [...share, ...enter, ...diesWithParent, 'unshare', ...ownProcesses, ...reaper, ...command];
  return spawn(program, args, { stdio: 'inherit', ...options, env: { ...labEnvironment(lab), ...options.env } });
}
