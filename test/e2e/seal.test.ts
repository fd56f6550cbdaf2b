import { spawn } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { network, readDescription, type LabDescription } from '../harness/lab/description';
import { spawnInLab } from '../harness/lab/host/enter';
import { stateDirOf, sweepDeadLabs } from '../harness/lab/host/state';
import { kubeletSysctls } from '../harness/lab/inside/seal';
import { isCgroupV2, ownHierarchies } from '../harness/lab/system/cgroups';
import { parentForLabs } from '../harness/lab/system/cgroups-v2';
import { checkout } from '../harness/lab/system/paths';
import { exitCode, run } from '../harness/lab/system/run';
import { waitFor } from '../harness/lab/wait';

// Each test starts a second lab beside the one that it runs in, and is that lab's host.

const runPod = `kubectl run tenant --image lab.local/app:1 -- sleep 600 && kubectl wait pod/tenant --for condition=Ready`;

/** Starts a lab as a terminal would, in a process group of its own, and waits until `script` has run inside. */
async function startGuest(options: string[], script: string) {
  const name = `seal-${crypto.randomUUID().slice(0, 8)}`;
  const command = ['sh', '-c', `${script} && echo occupied && read -r line`];
  const args = [
    join(checkout, 'test/scripts/bootstrap.mjs'),
    'lab',
    'run',
    '--name',
    name,
    ...options,
    '--',
    ...command,
  ];
  const owner = spawn(process.execPath, args, { detached: true });
  const ended = exitCode(owner);
  onTestFinished(async () => {
    owner.kill('SIGTERM');
    await ended;
  });
  let output = '';
  for (const stream of [owner.stdout, owner.stderr]) stream.on('data', (chunk: Buffer) => (output += String(chunk)));
  await waitFor('the guest lab', () => output.includes('occupied') || owner.exitCode !== null, { timeoutMs: 180_000 });
  expect(output).toContain('occupied');
  return { owner, ended, lab: readDescription(stateDirOf(name)) };
}

/** Counters, and the links of pods that other tests left terminating, change by themselves. */
const restless = /^(veth|ns_last_pid|stat_refresh|stable_secret|binfmt_misc|perf_event_max_sample_rate)/;

function settingsUnder(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !restless.test(name))
    .map((name) => join(folder, name))
    .flatMap((path) => (statSync(path).isDirectory() ? settingsUnder(path) : [path]))
    .filter((path) => (statSync(path).mode & 0o600) === 0o600);
}

function sysctls(): Record<string, string> {
  const settings = ['vm', 'kernel', 'fs', 'net'].flatMap((area) => settingsUnder(`/proc/sys/${area}`));
  return Object.fromEntries(settings.map((path) => [path, readFileSync(path, 'utf8')]));
}

/** This file has a PID namespace to itself and vitest, so the list holds no strangers. */
function processes(): string[] {
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      try {
        return [`${pid} ${readFileSync(`/proc/${pid}/comm`, 'utf8').trim()}`];
      } catch {
        return []; // It ended while we looked.
      }
    });
}

/** The cgroups next to the labs', where a kubelet that got out would put its pods. */
function cgroups(): string[] {
  return ownHierarchies()
    .map(({ folder }) => (isCgroupV2() ? parentForLabs(folder) : folder))
    .flatMap((folder) => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('watchglass-'))
    .map((entry) => join(entry.parentPath, entry.name));
}

function hostState() {
  return { sysctls: sysctls(), mounts: readFileSync('/proc/self/mountinfo', 'utf8'), cgroups: cgroups() };
}

function remains(lab: LabDescription): string[] {
  return [lab.stateDir, lab.tempDir, ...lab.cgroups, lab.commandsCgroup ?? [], lab.outerCgroup ?? []]
    .flat()
    .filter((path) => existsSync(path));
}

async function expectNoNewProcesses(before: string[]): Promise<void> {
  await expect.poll(() => processes().filter((entry) => !before.includes(entry)), { timeout: 15_000 }).toEqual([]);
}

async function inspectNetwork<T>(lab: LabDescription, query: string): Promise<T[]> {
  const { stdout } = await run('nsenter', [`--target=${lab.pid}`, '--net', 'ip', '-json', ...query.split(' ')]);
  return JSON.parse(stdout) as T[];
}

async function expectNoRouteOut(lab: LabDescription): Promise<void> {
  type Link = { ifname: string; link?: string; master?: string; link_netnsid?: number };
  const links = await inspectNetwork<Link>(lab, 'link');
  // A link whose other end is in another namespace must be a port of the pods' bridge: here, the one pod's.
  expect(links.filter((link) => link.link_netnsid !== undefined).map((link) => link.master)).toEqual(['cni0']);
  expect(links.find((link) => link.ifname === 'uplink')?.link).toBe('dead-end');
  expect(links.find((link) => link.ifname === 'dead-end')?.link).toBe('uplink');

  const routes = await inspectNetwork<{ dst: string; dev: string; gateway?: string }>(lab, 'route show table all');
  expect(routes.map(({ dst }) => dst)).not.toContain('default');
  expect(routes).toContainEqual(expect.objectContaining({ dst: network.podCidr, dev: 'cni0' }));
  expect(routes.filter(({ dev, gateway }) => gateway || !/^(lo|uplink|dead-end|cni0|veth\w+)$/.test(dev))).toEqual([]);
}

test('a lab with a running pod has no way out, a command gets its own share of the processor, and Ctrl-C leaves the host as it was', async () => {
  const before = { state: hostState(), processes: processes() };
  const { owner, ended, lab } = await startGuest([], runPod);
  for (const name of [/kubelet/, /sleep/]) expect(processes().join()).toMatch(name);
  expect(remains(lab)).toHaveLength(isCgroupV2() ? 5 : 3 + ownHierarchies().length);

  await expectNoRouteOut(lab);
  expect(hostState()).toEqual(before.state);
  // A leak in the surrounding lab would have changed the same sysctls already, and the comparison would miss it.
  const seenByKubelet = (name: string) => `/proc/${lab.pid}/root/proc/sys/${name}`;
  for (const name of Object.keys(kubeletSysctls).filter((known) => existsSync(`/proc/sys/${known}`))) {
    expect(statSync(seenByKubelet(name)).dev).not.toBe(statSync(seenByKubelet('vm')).dev);
  }
  expect(() => accessSync(seenByKubelet('vm/swappiness'), constants.W_OK)).toThrow('EROFS');

  const command = spawnInLab(lab, ['sleep', '600'], { stdio: 'ignore' });
  onTestFinished(() => void command.kill('SIGKILL'));
  const members = () => readFileSync(join(lab.commandsCgroup!, 'cgroup.procs'), 'utf8').split('\n');
  await expect.poll(members, { timeout: 15_000 }).toContain(String(command.pid));
  expect(members()).not.toContain(String(lab.pid));

  process.kill(-owner.pid!, 'SIGINT');
  expect(await ended).toBe(130);
  expect(remains(lab)).toEqual([]);
  // The command did not keep the lab from ending.
  expect([command.exitCode, command.signalCode]).toEqual([null, null]);
  command.kill('SIGKILL');
  await expectNoNewProcesses(before.processes);
  expect(hostState()).toEqual(before.state);
});

test('when its owner is killed, a lab dies by itself and the next run sweeps up', { tags: 'slow' }, async () => {
  const before = processes();
  const { owner, lab } = await startGuest([], runPod);
  owner.kill('SIGKILL');
  await expectNoNewProcesses(before);
  await sweepDeadLabs();
  await expect.poll(() => remains(lab), { timeout: 5000 }).toEqual([]);
});

test.for([
  { ending: 'SIGTERM', code: 143 },
  { ending: 'the end of its command', code: 0 },
])('a control-plane lab leaves nothing after $ending', { tags: 'slow' }, async ({ ending, code }) => {
  const before = processes();
  const { owner, ended, lab } = await startGuest(['--control-plane'], 'kubectl get namespace default');
  expect(processes().join()).toContain('etcd');
  if (ending === 'SIGTERM') owner.kill('SIGTERM');
  else owner.stdin.write('\n');
  expect(await ended).toBe(code);
  expect(remains(lab)).toEqual([]);
  await expectNoNewProcesses(before);
});
