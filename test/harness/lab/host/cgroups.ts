import { accessSync, constants, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LabCgroups } from '../description';
import { cgroupRoot, createCgroup, isCgroupV2, moveProcesses, ownHierarchies, removeCgroup } from '../system/cgroups';
import {
  createWithControllers,
  hasUnmovableProcess,
  missingControllers,
  parentForLabs,
  restoreAbove,
} from '../system/cgroups-v2';
import { waitFor } from '../wait';

/** Tests poll while they wait for the cluster, so the cluster goes first. */
const WEIGHTS = { cluster: 4, commands: 2 };

/** Why a node cannot have its cgroups here, and what to do. Changes nothing. */
export function cgroupObstacle(): string | undefined {
  const hasMemory = () => ownHierarchies().some(({ controllers }) => controllers.split(',').includes('memory'));
  const missing = isCgroupV2()
    ? missingControllers(join(cgroupRoot, 'cgroup.controllers'))
    : hasMemory()
      ? []
      : ['memory'];
  if (missing.length > 0) {
    return `Running pods needs cgroup controllers that ${cgroupRoot} lacks: ${missing.join(', ')}. In a container, have its engine run as root and start it with --privileged. Elsewhere, boot without cgroup_disable, or use a virtual machine.`;
  }
  if (ownHierarchies().some(({ folder }) => isReadOnly(folder))) {
    return `Running pods needs new cgroups, and ${cgroupRoot} is read-only. Start the container with --privileged, or use a virtual machine.`;
  }
  if (isCgroupV2() && hasUnmovableProcess()) {
    return `Running pods needs the processes in ${cgroupRoot} moved, and one is outside this PID namespace. Run this from outside that namespace, or use a virtual machine.`;
  }
  return undefined;
}

function isReadOnly(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EROFS';
  }
}

/** As near the caller's own cgroups as they can be, so that pods count against the caller's limits. */
export function describeCgroups(name: string): LabCgroups {
  const hierarchies = ownHierarchies();
  if (isCgroupV2()) {
    const outerCgroup = join(parentForLabs(hierarchies[0]!.folder), name);
    return {
      outerCgroup,
      cgroups: [join(outerCgroup, 'cluster')],
      serversCgroup: join(outerCgroup, 'cluster/servers'),
      commandsCgroup: join(outerCgroup, 'commands'),
    };
  }
  const cpu = hierarchies.find(({ controllers }) => controllers.split(',').includes('cpu'));
  return {
    cgroups: hierarchies.map(({ folder }) => join(folder, name)),
    commandsCgroup: cpu && join(cpu.folder, `${name}-commands`),
  };
}

export async function createCgroups({
  outerCgroup,
  cgroups,
  serversCgroup,
  commandsCgroup,
}: LabCgroups): Promise<void> {
  if (outerCgroup) await createWithControllers(outerCgroup, WEIGHTS.cluster + WEIGHTS.commands);
  for (const folder of cgroups) createCgroup(folder, WEIGHTS.cluster);
  if (serversCgroup) mkdirSync(serversCgroup);
  if (commandsCgroup) createCgroup(commandsCgroup, WEIGHTS.commands);
}

/** Waits for the lab's processes to end. */
export async function removeCgroups({ outerCgroup, cgroups, commandsCgroup }: LabCgroups): Promise<void> {
  await waitFor(`the processes in ${cgroups[0]} to end`, () => {
    cgroups.forEach(removeCgroup);
    if (commandsCgroup) {
      // A command belongs to whoever ran it, and may outlive the lab. The outer cgroup can hold no process.
      moveProcesses(commandsCgroup, outerCgroup ? ownHierarchies()[0]!.folder : dirname(commandsCgroup));
      removeCgroup(commandsCgroup);
    }
    if (outerCgroup) removeCgroup(outerCgroup);
    return true;
  });
  if (outerCgroup) await restoreAbove(outerCgroup);
}
