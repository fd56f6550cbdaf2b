// Time, memory and processor use of whole programs, from /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { shellQuote } from '../harness/lab/system/run';
import { programPath } from '../harness/lab/tools/install';
import { k9s, kubernetes } from '../harness/lab/tools/packages';
import { waitFor } from '../harness/lab/wait';

/** The targets of `diagnose -A`. */
export const OF_KUBECTL = { time: 0.5, memory: 0.35 };
const K9S_IDLE_MS = 20_000;

export const median = (values: number[]) => Number(values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(2));

function peakMebibytes(pid: number): number {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** Of all its threads. The kernel counts in hundredths of a second. */
function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

export async function measureProcess(program: string, args: string[], kubeconfig: string) {
  const start = performance.now();
  const child = spawn(program, args, { env: { ...process.env, KUBECONFIG: kubeconfig } });
  let [output, mebibytes] = ['', 0];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const sampler = setInterval(() => (mebibytes = Math.max(mebibytes, peakMebibytes(child.pid!))), 10);
  await once(child, 'close');
  clearInterval(sampler);
  return { seconds: (performance.now() - start) / 1000, mebibytes, output };
}

/** `diagnose -A` and `kubectl get pods -A`, in turn. */
export async function commandLines({ kubeconfig }: Lab, pods: number, runs: number) {
  const ours = [];
  const theirs = [];
  for (let run = 0; run < runs; run++) {
    theirs.push(await measureProcess(programPath(kubernetes, 'kubectl'), ['get', 'pods', '-A'], kubeconfig));
    ours.push(await measureProcess(process.execPath, [join(checkout, 'dist/cli.js'), 'diagnose', '-A'], kubeconfig));
  }
  if (
    !ours.every(({ output }) => output.includes(`${pods} pods`)) ||
    !theirs.every(({ output }) => output.split('\n').length > pods)
  )
    throw new Error(`Not every pod was read: ${ours[0].output}`);
  const figures = (all: typeof ours) => ({
    seconds: median(all.map(({ seconds }) => seconds)),
    mebibytes: median(all.map(({ mebibytes }) => mebibytes)),
  });
  const table = { watchglass: figures(ours), kubectl: figures(theirs) };
  console.table(table);
  return table;
}

/** In a terminal that util-linux's `script` lends it, until it shows its first pod. */
export async function measureK9s(kubeconfig: string) {
  const home = mkdtempSync(join(tmpdir(), 'k9s-'));
  mkdirSync(join(home, 'k9s'));
  writeFileSync(join(home, 'k9s/config.yaml'), 'k9s:\n  skipLatestRevCheck: true\n');
  const command = `stty cols 200 rows 50; echo pid $$; exec ${shellQuote(programPath(k9s, 'k9s'))} -A --readonly --splashless -c pods`;
  const env = { ...process.env, KUBECONFIG: kubeconfig, K9S_CONFIG_DIR: join(home, 'k9s'), TERM: 'xterm' };
  const start = performance.now();
  const terminal = spawn('script', ['-qfc', command, '/dev/null'], { env });
  let screen = '';
  terminal.stdout.on('data', (chunk) => (screen += chunk));
  const pid = Number(await waitFor('k9s to start', () => /pid (\d+)/.exec(screen)?.[1]));
  try {
    await waitFor('k9s to list the pods', () => screen.includes('Running'), { timeoutMs: 120_000, intervalMs: 100 });
    const seconds = Math.round((performance.now() - start) / 100) / 10;
    const before = cpuMs(pid);
    await sleep(K9S_IDLE_MS);
    const idlePercent = Math.round((100 * (cpuMs(pid) - before)) / K9S_IDLE_MS);
    return { seconds, mebibytes: Math.round(peakMebibytes(pid)), idlePercent };
  } finally {
    process.kill(pid, 'SIGKILL');
    await once(terminal, 'close');
  }
}
