// `npm run bench -- scale`: 10,000 and 50,000 pods on a real API server, beside kubectl and k9s.
// With WATCHGLASS_BENCH_QUICK=1, it leaves out k9s and the 50,000 pods.
import { statSync } from 'node:fs';
import { openEditor } from '../harness/editor/editor';
import { runHostTests } from '../harness/editor/host';
import { packagedVsix } from '../harness/editor/vsix';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { startLargeCluster, type LargeCluster, type Shape } from '../harness/large-cluster';
import { runToEnd } from '../scripts/support/shutdown';
import { commandLines, measureK9s, median, OF_KUBECTL } from './scale-processes';
import { measureSidebar, startChurn } from './scale-sidebar';

const RUNS = 5;
const IS_QUICK = !!process.env.WATCHGLASS_BENCH_QUICK;
/** The rules run about once a minute, so a whole number of minutes counts them fairly. */
const IDLE_SECONDS = 120;
/** A list draws only the rows that are in sight. */
const TALL = { width: 1400, height: 1600 };
const verdicts: boolean[] = [];

function report(figure: string, value: number, limit: number) {
  verdicts.push(value <= limit);
  console.log(`${value <= limit ? 'met   ' : 'MISSED'} ${figure}: ${Number(value.toPrecision(3))} (at most ${limit})`);
}

async function on<T>(shape: Shape, measure: (cluster: LargeCluster) => Promise<T>): Promise<T> {
  console.log(`\n${shape.pods + (shape.failing ?? 0)} pods`);
  const plane = await startLargeCluster(attachLab(), shape);
  return measure(plane).finally(() => plane.stop());
}

/** VS Code's own figure: loading the code, and running `activate`. The peer is built in, and starts on the same event. */
async function activationMs() {
  const editor = await openEditor({ vsix: packagedVsix(), kubeconfig: attachLab().kubeconfig, viewport: TALL });
  try {
    await editor.runCommand('Developer: Show Running Extensions');
    const timeOf = async (name: string) => {
      const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: name });
      return Number(await waitFor(name, async () => /Activation: (\d+)ms/.exec(await row.innerText())?.[1]));
    };
    return { watchglass: await timeOf('Watchglass'), mergeConflict: await timeOf('Merge Conflict') };
  } finally {
    await editor.close();
  }
}

async function fiveTimesThePods(small: { seconds: number; heap: number }) {
  await on({ pods: 50_000 }, async (cluster) => {
    const { lab } = cluster;
    const { watchglass } = await commandLines(lab, 50_000, 1);
    const { firstRowsMs, loadedMs, heapMebibytes } = await measureSidebar(cluster, { idleSeconds: 0, churnSeconds: 0 });
    console.log('sidebar', { firstRowsMs, loadedMs, heapMebibytes });
    report('five times the pods, times the time', watchglass.seconds / small.seconds, 6);
    report('five times the pods, times the heap', heapMebibytes / small.heap, 6);
  });
}

async function main(): Promise<number> {
  const small = await on({ pods: 10_000 }, async (cluster) => {
    const { lab } = cluster;
    const { watchglass, kubectl } = await commandLines(lab, 10_000, RUNS);
    report('diagnose -A, of kubectl’s time', watchglass.seconds / kubectl.seconds, OF_KUBECTL.time);
    report('diagnose -A, of kubectl’s memory', watchglass.mebibytes / kubectl.mebibytes, OF_KUBECTL.memory);
    if (!IS_QUICK) console.log('k9s', await measureK9s(lab.kubeconfig));
    const sidebar = await measureSidebar(cluster, { idleSeconds: IDLE_SECONDS, churnSeconds: 30 });
    console.log('sidebar', sidebar);
    report('first rows, ms', sidebar.firstRowsMs, 1000);
    report('a change reaches its row, ms at p95', sidebar.p95Ms, 500);
    report('idle, % of a core', sidebar.idlePercent, 0.5);
    const churn = startChurn(cluster, 50);
    const inHost = runHostTests({ testsPath: 'test/bench/scale-in-host.ts', kubeconfig: lab.kubeconfig });
    verdicts.push(
      await inHost.then(
        () => true,
        () => false,
      ),
    );
    await churn.stop();
    return { ...watchglass, heap: sidebar.heapMebibytes };
  });
  if (!IS_QUICK) await fiveTimesThePods(small);
  const activations = [await activationMs(), await activationMs(), await activationMs()];
  console.table(activations);
  report('activation, ms', median(activations.map(({ watchglass }) => watchglass)), 100);
  report('the .vsix, MB', statSync(packagedVsix()).size / 1e6, 1.5);
  return verdicts.every(Boolean) ? 0 : 1;
}

void runToEnd(main);
