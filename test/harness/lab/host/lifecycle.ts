import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type LabDescription, type LabMode, readDescription, stateFiles } from '../description';
import { joining } from '../system/cgroups';
import { tryLock } from '../system/lock';
import { typescriptCommand } from '../system/paths';
import { freePorts } from '../system/ports';
import { exitCode } from '../system/run';
import { install } from '../tools/install';
import { labBundles } from '../tools/packages';
import { waitFor } from '../wait';
import { createCgroups, describeCgroups } from './cgroups';
import { reaper } from './enter';
import { labEnvironment } from './environment';
import { bestIsolation, labObstacles, unshareOptions } from './machine';
import { claimState, removeState, saveDescription, stateDirOf, sweepDeadLabs } from './state';

export interface StartOptions {
  name: string;
  mode: LabMode;
  /** Whether the lab outlives this process, until `stopLab`. */
  persistent?: boolean;
  /** Aborting ends a lab that is still starting. */
  signal?: AbortSignal;
}

export interface RunningLab {
  description: LabDescription;
  /** Ends every process of the lab, and removes its cgroups and folders. */
  stop(): Promise<void>;
}

export async function startLab({ name, mode, persistent = false, signal }: StartOptions): Promise<RunningLab> {
  const obstacles = labObstacles(mode);
  if (obstacles.length > 0) throw new Error(`A ${mode} lab cannot run here.\n  ${obstacles.join('\n  ')}`);
  await install(labBundles[mode]);
  await sweepDeadLabs();
  const lab = await describeLab(name, mode);
  const files = stateFiles(lab.stateDir);
  const lock = await claimState(name);
  let child: ChildProcess | undefined;
  let ended: Promise<unknown> | undefined;
  let stopping: Promise<void> | undefined;
  const stop = () =>
    (stopping ??= (async () => {
      writeFileSync(files.stop, '');
      const impatience = setTimeout(() => child?.kill('SIGKILL'), 10_000);
      await ended;
      clearTimeout(impatience);
      await removeState(lab.stateDir, lock);
    })());

  try {
    // Recorded before they exist, so that a sweep finds them whenever this process dies.
    saveDescription(lab);
    for (const folder of [lab.tempDir, files.home, files.logs]) mkdirSync(folder, { mode: 0o700 });
    await createCgroups(lab);
    child = spawnInit(lab, lock, persistent);
    ended = exitCode(child).catch(() => {});
    lab.pid = child.pid;
    saveDescription(lab);
    // The lab bounds each step of its start, and ends when one fails.
    while (!existsSync(files.ready)) {
      signal?.throwIfAborted();
      if (child.exitCode !== null || child.signalCode !== null) {
        throw new Error(`The lab did not start.\n${readFileSync(join(files.logs, 'init.log'), 'utf8')}`);
      }
      await sleep(100);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  if (persistent) child.unref();
  return { description: lab, stop };
}

async function describeLab(name: string, mode: LabMode): Promise<LabDescription> {
  const isolation = bestIsolation();
  const id = randomBytes(4).toString('hex');
  const [api = 6443, etcd = 2379, etcdPeer = 2380] = isolation === 'loopback' ? await freePorts(3) : [];
  return {
    name,
    mode,
    isolation,
    stateDir: stateDirOf(name),
    tempDir: join(tmpdir(), `wg-${id}`),
    ...(mode === 'full' ? describeCgroups(`watchglass-${name}-${id}`) : { cgroups: [] }),
    ports: { api, etcd, etcdPeer },
  };
}

function spawnInit(lab: LabDescription, lock: number, persistent: boolean): ChildProcess {
  const init = [...typescriptCommand('test/harness/lab/inside/init.ts'), ...(persistent ? [] : ['--end-with-stdin'])];
  const [program = '', ...args] =
    lab.isolation === 'loopback'
      ? // With no PID namespace, the process group stands in for one.
        ['sh', '-c', '"$@"; kill -s KILL 0', 'watchglass-lab', ...init]
      : [...inNamespaces(lab, unshareOptions[lab.isolation]), ...reaper, ...init];
  const log = openSync(join(stateFiles(lab.stateDir).logs, 'init.log'), 'a');
  const child = spawn(program, args, {
    cwd: lab.stateDir,
    env: labEnvironment(lab),
    // Its own session: Ctrl-C reaches only the owner, which then ends the lab in order.
    detached: true,
    stdio: [persistent ? 'ignore' : 'pipe', log, log, lock],
  });
  closeSync(log);
  return child;
}

/** A cgroup namespace is rooted where its creator is, so the cluster's cgroups are joined first. */
function inNamespaces({ cgroups, serversCgroup }: LabDescription, options: string[]): string[] {
  const unshare = serversCgroup
    ? ['unshare', '--cgroup', ...joining([serversCgroup]), 'unshare', ...options]
    : ['unshare', ...options, '--cgroup'];
  return [...joining(cgroups), ...unshare];
}

/** A lab that an earlier command started. */
export async function findLab(name: string): Promise<LabDescription> {
  await sweepDeadLabs();
  const stateDir = stateDirOf(name);
  if (!existsSync(stateFiles(stateDir).ready)) {
    throw new Error(`No lab named ${name} is up. Start it: npm run lab -- up --name ${name}`);
  }
  return readDescription(stateDir);
}

/** Ends a lab that an earlier command started, and says whether there was one. */
export async function stopLab(name: string): Promise<boolean> {
  await sweepDeadLabs();
  const stateDir = stateDirOf(name);
  if (!existsSync(stateDir)) return false;
  writeFileSync(stateFiles(stateDir).stop, '');
  const lock = await waitFor(`lab ${name} to end`, () => (existsSync(stateDir) ? tryLock(stateDir) : 'removed'));
  if (lock !== 'removed') await removeState(stateDir, lock);
  return true;
}
