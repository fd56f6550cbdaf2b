import { expect, test } from 'vitest';
import { LiveSource } from '../../src/app/live-source';
import { Assessment } from '../../src/app/views/assessment';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { attachLab } from '../harness/lab/lab';
import { probeStage } from '../harness/probing';
import { soundNginx } from '../harness/routes';

test('through two turns of the watches, nginx’s default 60 s is found unasked, and a direct route stays silent', async () => {
  const lab = attachLab();
  const stage = await probeStage(lab, 'soak-passive', ['*']);
  const sources = [stage.kubeconfigFor(await soundNginx(lab)), stage.direct].map(
    (kubeconfig) => new LiveSource(resolveEndpoint({ kubeconfig }), ['soak-passive'], () => {}),
  );
  const faults = (source: LiveSource) =>
    new Assessment(source).diagnosis.findings.flatMap(({ route, cause, measured }) =>
      route ? [[cause, Math.round(measured?.seconds ?? 0)]] : [],
    );
  try {
    await expect
      .poll(() => faults(sources[0]), { timeout: 240_000, interval: 1000 })
      .toEqual([['stream.idle-timeout', 60]]);
    expect([faults(sources[1]), ...sources.map((source) => source.contact().state)]).toEqual([[], 'live', 'live']);
  } finally {
    for (const source of sources) source.close();
    await stage.stop();
    await lab.deleteNamespace('soak-passive');
  }
});
