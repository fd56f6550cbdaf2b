// `npm run bench -- diagnose`: one broken rollout, from the start of the process to its end, beside kubectl describe.
import { watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { checkout } from '../harness/scenarios/crash';
import { Stage } from '../harness/scenarios/support/stage';
import { runToEnd } from '../scripts/support/shutdown';

const RUNS = 11;
const WITHIN_SECONDS = 1;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

function figures(runs: number[]) {
  const sorted = runs.toSorted((a, b) => a - b).map((each) => Number(each.toFixed(2)));
  return { fastest: sorted[0], median: sorted[runs.length >> 1], slowest: sorted[runs.length - 1] };
}

async function main(): Promise<number> {
  const stage = await Stage.create(attachLab(), 'bench');
  await stage.rollOut(checkout('10'));
  await stage.apply(checkout('1O'));
  const diagnose = async () => (await watchglass(['diagnose', 'deploy/checkout', '-n', 'bench'])).stdout;
  await waitFor('the crash to be diagnosed', async () => (await diagnose()).includes('cannot parse "1O"'));

  const ours: number[] = [];
  const theirs: number[] = [];
  const reports: string[] = [];
  for (let run = 0; run < RUNS; run++) {
    ours.push(await seconds(async () => reports.push(await diagnose())));
    theirs.push(await seconds(() => stage.kubectl('describe', 'deploy/checkout')));
  }
  console.log(`\nSeconds for one crashing rollout, in ${RUNS} runs`);
  console.table({ 'watchglass diagnose': figures(ours), 'kubectl describe': figures(theirs) });
  const right = reports.filter((report) => report.includes('POOL_SIZE')).length;
  const isMet = figures(ours).median < WITHIN_SECONDS && right === RUNS;
  console.log(
    `${isMet ? 'met   ' : 'MISSED'} a median under ${WITHIN_SECONDS} s; ${right} of ${RUNS} named the change`,
  );
  return isMet ? 0 : 1;
}

void runToEnd(main);
