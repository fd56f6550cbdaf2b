// Under cgroup v2, a cgroup has a controller only if each one above it enables that for its children. And only the
// machine's root may both enable controllers and hold processes.
import { closeSync, existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { waitFor } from '../wait';
import { cgroupRoot, createCgroup, moveProcesses } from './cgroups';
import { tryLock } from './lock';

/** Those whose files the kubelet and runc write. */
const CONTROLLERS = ['cpu', 'cpuset', 'memory', 'pids'];

/**
 * A child cgroup with this prefix lists the controllers that labs enabled in its parent, and holds the parent's
 * processes meanwhile. Any lab can thus undo what another did, even one that was killed.
 */
const MARKER = 'watchglass-enabled.';

/** The controllers that a lab needs and that this file does not list. */
export function missingControllers(file: string): string[] {
  const listed = readFileSync(file, 'utf8').split(/\s/);
  return CONTROLLERS.filter((name) => !listed.includes(name));
}

/** Whether the top cgroup would have to be emptied, and holds a process of another PID namespace, which reads as 0. */
export function hasUnmovableProcess(): boolean {
  return !isMachineRoot(cgroupRoot) && /^0$/m.test(readFileSync(join(cgroupRoot, 'cgroup.procs'), 'utf8'));
}

/** Beside the caller's cgroup, which holds processes. Below it if it is the top one, as in a container. */
export function parentForLabs(own: string): string {
  return own === cgroupRoot ? own : dirname(own);
}

/** Creates a cgroup whose children have the controllers, and enables those above it where they are off. */
export function createWithControllers(folder: string, weight: number): Promise<void> {
  return whileLocked(async () => {
    for (const ancestor of ancestorsOf(folder).reverse()) {
      // A process that starts or ends during the move fails it.
      await waitFor(`controllers in ${ancestor}`, () => enableMissing(ancestor), { timeoutMs: 10_000 });
    }
    createCgroup(folder, weight);
    // From here on, the kernel lets nobody disable them above: neither systemd nor a lab that ends.
    switchControllers(folder, '+', CONTROLLERS);
  });
}

/** Undoes what labs changed above a removed cgroup, as far up as nothing else needs the controllers. */
export function restoreAbove(folder: string): Promise<void> {
  return whileLocked(async () => {
    for (const ancestor of ancestorsOf(folder).filter((path) => existsSync(path))) {
      await waitFor(`${ancestor} to be as it was`, () => restore(ancestor), { timeoutMs: 10_000 });
    }
  });
}

const isMachineRoot = (folder: string) => !existsSync(join(folder, 'cgroup.type'));

function enableMissing(folder: string): true {
  const missing = missingControllers(join(folder, 'cgroup.subtree_control'));
  if (missing.length === 0) return true;
  const marker = join(folder, MARKER + missing.join('.'));
  mkdirSync(marker, { recursive: true });
  if (!isMachineRoot(folder)) moveProcesses(folder, marker);
  switchControllers(folder, '+', missing);
  return true;
}

function restore(folder: string): true {
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(MARKER))) {
    try {
      switchControllers(folder, '-', name.slice(MARKER.length).split('.'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EBUSY') continue;
      throw error;
    }
    moveProcesses(join(folder, name), folder);
    rmdirSync(join(folder, name));
  }
  return true;
}

function switchControllers(folder: string, sign: '+' | '-', names: string[]): void {
  writeFileSync(join(folder, 'cgroup.subtree_control'), names.map((name) => sign + name).join(' '));
}

/** The nearest first. */
function ancestorsOf(folder: string): string[] {
  return folder.startsWith(`${cgroupRoot}/`) ? [dirname(folder), ...ancestorsOf(dirname(folder))] : [];
}

async function whileLocked(change: () => Promise<void>): Promise<void> {
  const lock = await waitFor(`another lab to unlock ${cgroupRoot}`, () => tryLock(cgroupRoot));
  await change().finally(() => closeSync(lock));
}
