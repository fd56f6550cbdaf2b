// `npm run bench -- kinds`: the cluster of 10,000 pods, with 300 custom kinds, of which a tenth have objects.
import { join } from 'node:path';
import { customObject, installKinds, type CustomKind } from '../harness/custom-kinds';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { placeOf, startLargeCluster } from '../harness/large-cluster';
import { runToEnd } from '../scripts/support/shutdown';
import { commandLines, measureProcess, median, OF_KUBECTL } from './scale-processes';

const RUNS = 5;
const PODS = 10_000;
const KINDS = Array.from({ length: 300 }, (_, index): CustomKind => ({
  group: `vendor-${index % 30}.example.com`,
  kind: `Widget${index}`,
}));

async function main(): Promise<number> {
  const cluster = await startLargeCluster(attachLab(), { pods: PODS });
  const { lab } = cluster;
  const { namespace, name } = placeOf(0);
  const diagnose = (...args: string[]) =>
    measureProcess(process.execPath, [join(checkout, 'dist/cli.js'), 'diagnose', ...args], lab.kubeconfig);
  const seconds = async (...args: string[]) => {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push((await diagnose(...args)).seconds);
    return median(runs);
  };
  try {
    for (let from = 0; from < KINDS.length; from += 50) await installKinds(lab, ...KINDS.slice(from, from + 50));
    const objects = KINDS.slice(0, 30).flatMap((kind) => [0, 1, 2].map((index) => customObject(kind, `w${index}`)));
    await lab.apply(...objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } })));
    // The server opens a kind's storage at its first list, which a cluster's garbage collector makes long before us.
    await diagnose('-A');
    await diagnose('-A');
    const { watchglass, kubectl } = await commandLines(lab, PODS, RUNS);
    const { output } = await diagnose('-A');
    if (output.includes('Not read:')) throw new Error(`Not every kind was read: ${output}`);
    console.log(`one namespace, with every kind: ${await seconds('-n', namespace)} s`);
    const figures: [string, number, number][] = [
      ['diagnose -A, of kubectl’s time', watchglass.seconds / kubectl.seconds, OF_KUBECTL.time],
      ['diagnose -A, of kubectl’s memory', watchglass.mebibytes / kubectl.mebibytes, OF_KUBECTL.memory],
      ['one rollout, s', await seconds(`deploy/${name}`, '-n', namespace), 1],
    ];
    for (const [figure, value, limit] of figures)
      console.log(`${value <= limit ? 'met   ' : 'MISSED'} ${figure}: ${value.toFixed(2)} (at most ${limit})`);
    return figures.every(([, value, limit]) => value <= limit) ? 0 : 1;
  } finally {
    await cluster.stop();
  }
}

void runToEnd(main);
