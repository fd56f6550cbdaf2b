import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { probeStage } from '../harness/probing';
import { soundNginx } from '../harness/routes';
import { startHaproxy } from '../harness/lab/routes';

const RUNS = 20;
const SPIN = 'for (const end = Date.now() + 900e3; Date.now() < end; );';

test(`healthy routes give no finding in ${RUNS} runs, with twice as many busy processes as cores`, async () => {
  const lab = attachLab();
  const stage = await probeStage(lab, 'soak-healthy');
  const proxies = [await soundNginx(lab), await startHaproxy(lab, { mode: 'tcp', settings: '' })];
  const kubeconfigs = [stage.direct, ...proxies.map(stage.kubeconfigFor)];
  const load = Array.from({ length: 2 * availableParallelism() }, () => spawn(process.execPath, ['-e', SPIN]));
  const outcomes = [];
  try {
    for (let run = 0; run < RUNS; run++) {
      const probes = kubeconfigs.map((file) =>
        watchglass(['probe', '--kubeconfig', file, '--duration', '4s', '--json']),
      );
      for (const { stdout } of await Promise.all(probes)) {
        const { findings, probes: measured } = JSON.parse(stdout);
        outcomes.push([findings.map(({ summary }: any) => summary), measured[0].healthyUpToSeconds]);
      }
    }
  } finally {
    for (const child of load) child.kill();
    await stage.stop();
    await lab.deleteNamespace('soak-healthy');
  }
  expect(outcomes).toEqual(Array.from({ length: RUNS * kubeconfigs.length }, () => [[], 4]));
});
