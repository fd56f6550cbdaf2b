import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { network } from '../description';
import { cgroupRoot, isCgroupV2, ownHierarchies } from '../system/cgroups';
import { run } from '../system/run';

/** The kubelet, containerd and CNI write to fixed paths in these, so the node gets empty ones of its own. */
export const hiddenFolders = ['/run', '/var/log', '/var/lib'];

/** Machine-wide settings that the kubelet overwrites unless they already read like this. */
export const kubeletSysctls = {
  'vm/overcommit_memory': 1,
  'vm/panic_on_oom': 0,
  'kernel/panic': 10,
  'kernel/panic_on_oops': 1,
  'kernel/keys/root_maxkeys': 1_000_000,
  'kernel/keys/root_maxbytes': 25_000_000,
};

const mount = (...args: string[]) => run('mount', ['--no-mtab', ...args]);

/** The node's address is on a cable whose other end is also inside. There is no default route. */
export async function sealNetwork(): Promise<void> {
  const commands = [
    'link set lo up',
    'link add uplink type veth peer name dead-end',
    `address add ${network.nodeIp}/24 dev uplink`,
    'link set uplink up',
    'link set dead-end up',
    // A packet needs some route before kube-proxy's rules get to redirect it.
    `route add ${network.serviceCidr} dev uplink`,
  ];
  await run('ip', ['-batch', '-'], { input: `${commands.join('\n')}\n` });
}

export async function sealNode(): Promise<void> {
  await mount('--make-rprivate', '/');
  // These three belong to the lab's own UTS and network namespaces.
  writeFileSync('/proc/sys/kernel/hostname', network.nodeName);
  writeFileSync('/proc/sys/net/ipv4/ip_forward', '1');
  writeFileSync('/proc/sys/net/bridge/bridge-nf-call-iptables', '1');
  await mountOwnCgroups();
  for (const folder of hiddenFolders) await mount('-t', 'tmpfs', '-o', 'mode=755', 'lab', folder);
  await shieldSysctls();
  // Pods' volumes need shared mounts. Having been made private first, these are shared with nothing outside.
  await mount('--make-rshared', '/');
}

/** Mounted from inside the cgroup namespace, each hierarchy shows only the lab's own subtree. */
async function mountOwnCgroups(): Promise<void> {
  const hierarchies = ownHierarchies();
  const isV2 = isCgroupV2();
  // Left mounted underneath, the host's hierarchies would still be listed, and runc takes the first it finds.
  await run('umount', ['--no-mtab', '--lazy', cgroupRoot]);
  if (isV2) {
    await mount('-t', 'cgroup2', 'cgroup2', cgroupRoot);
    return;
  }
  await mount('-t', 'tmpfs', '-o', 'mode=755', 'lab', cgroupRoot);
  for (const { controllers } of hierarchies) {
    const name = controllers.replace('name=', '');
    const folder = join(cgroupRoot, name);
    mkdirSync(folder);
    await mount('-t', 'cgroup', '-o', name === controllers ? name : `none,${controllers}`, 'cgroup', folder);
    if (name.includes(',')) for (const alias of name.split(',')) symlinkSync(name, join(cgroupRoot, alias));
  }
}

async function shieldSysctls(): Promise<void> {
  for (const folder of ['/proc/sys/vm', '/proc/sys/kernel', '/proc/sys/fs']) {
    await mount('--bind', '-o', 'ro', folder, folder);
  }
  mkdirSync('/run/sysctl');
  for (const [name, value] of Object.entries(kubeletSysctls)) {
    const standIn = join('/run/sysctl', name.replaceAll('/', '.'));
    writeFileSync(standIn, `${value}\n`);
    if (existsSync(`/proc/sys/${name}`)) await mount('--bind', standIn, `/proc/sys/${name}`);
  }
}
