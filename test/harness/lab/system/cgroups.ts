import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { shellQuote } from './run';

export const cgroupRoot = '/sys/fs/cgroup';

/** A hybrid machine mounts v2 elsewhere, and counts as v1. */
export const isCgroupV2 = () => existsSync(join(cgroupRoot, 'cgroup.controllers'));

export interface Hierarchy {
  /** As the kernel lists them: `memory`, `cpu,cpuacct`, `name=systemd`. Empty for cgroup v2. */
  controllers: string;
  /** This process's cgroup. */
  folder: string;
}

/** The mounted cgroup v1 hierarchies, or else the one of cgroup v2. */
export function ownHierarchies(): Hierarchy[] {
  const isV2 = isCgroupV2();
  const mounts = readFileSync('/proc/self/mountinfo', 'utf8')
    .split('\n')
    .filter((line) => line.includes(isV2 ? ' - cgroup2 ' : ' - cgroup '))
    .map((line) => line.split(' '))
    .map((fields) => ({ root: fields[3] ?? '', point: fields[4] ?? '', options: fields.at(-1)?.split(',') ?? [] }));
  const memberships = readFileSync('/proc/self/cgroup', 'utf8').matchAll(
    isV2 ? /^0:():(.*)$/gm : /^\d+:([^:]+):(.*)$/gm,
  );
  return [...memberships].flatMap(([, controllers = '', path = '']) => {
    const mount = isV2
      ? mounts.findLast(({ point }) => point === cgroupRoot)
      : mounts.find(({ options }) => controllers.split(',').every((name) => options.includes(name)));
    return mount ? [{ controllers, folder: join(mount.point, relative(mount.root, path)) }] : [];
  });
}

/** When the processor is short, the cgroup gets as much of it as `weight` busy threads or plain cgroups beside it. */
export function createCgroup(folder: string, weight: number): void {
  mkdirSync(folder);
  if (isCgroupV2()) return writeFileSync(join(folder, 'cpu.weight'), String(weight * 100));
  if (existsSync(join(folder, 'cpu.shares'))) writeFileSync(join(folder, 'cpu.shares'), String(weight * 1024));
  // A new cpuset has no CPU and no memory node, and accepts no process until it has.
  for (const file of ['cpuset.cpus', 'cpuset.mems']) {
    if (existsSync(join(folder, file))) writeFileSync(join(folder, file), readFileSync(join(dirname(folder), file)));
  }
}

/** Goes before a command, which then runs in these cgroups. */
export function joining(folders: string[]): string[] {
  const joins = folders.map((folder) => `echo $$ >${shellQuote(join(folder, 'cgroup.procs'))} && `);
  return ['sh', '-c', `${joins.join('')}exec "$@"`, 'watchglass-lab'];
}

/** Moves a cgroup's own processes to another. Throws if one ends meanwhile. */
export function moveProcesses(from: string, to: string): void {
  if (!existsSync(from)) return;
  for (const pid of readFileSync(join(from, 'cgroup.procs'), 'utf8').match(/[1-9]\d*/g) ?? [])
    writeFileSync(join(to, 'cgroup.procs'), pid);
}

/** Removes a cgroup and those below it. Throws while a process is left in any. */
export function removeCgroup(folder: string): void {
  if (!existsSync(folder)) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeCgroup(join(folder, entry.name));
  }
  rmdirSync(folder);
}
