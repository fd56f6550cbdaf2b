// Probes a real route or server with each fault, and saves the results for test/editor/timing.test.ts to draw.
// A probe that is held up gives no verdict, so run it on an idle machine:
// npm run lab -- run --control-plane -- npx tsx test/harness/editor/record-faults.ts
import { join } from 'node:path';
import { emptyRecording } from '../../../src/app/snapshot';
import { writeRecording } from '../../../src/cluster/recording/recording-file';
import { attachLab } from '../lab/lab';
import * as routes from '../lab/routes';
import { checkout } from '../lab/system/paths';
import { probeStage } from '../probing';
import { soundNginx, stallingNginx, UPGRADE } from '../routes';

const lab = attachLab();

/** The faults that lie in the servers, on a control plane that may be harmed. */
async function serverFaults() {
  const plane = await routes.startControlPlane(lab, { servers: 1 });
  const own = await probeStage(plane.lab, 'timing');
  const lagging = await routes.startLaggingServer(plane.lab);
  try {
    const skew = await own.run(
      routes.startHaproxy(plane.lab, { mode: 'tcp', settings: '', upstreams: [plane.urls[0], lagging.url] }),
      3,
    );
    plane.freezeEtcd();
    return [skew, await own.run(undefined, 3).finally(() => plane.thawEtcd())];
  } finally {
    await Promise.all([own.stop(), lagging.stop()]);
    await plane.stop();
  }
}

async function record() {
  const stage = await probeStage(lab, 'faults');
  const reloading = await soundNginx(lab, { main: 'worker_shutdown_timeout 1s;' });
  const runs = [
    await stage.run(routes.startNginx(lab, { location: `proxy_http_version 1.1; ${UPGRADE}` }), 5),
    await stage.run(stallingNginx(lab), 5),
    await stage.run(routes.startLifetimeRelay(lab, 5), 9),
    await stage.run(routes.startDroppingRoute(lab, { idleSeconds: 5 }), 9),
    await stage.run(reloading, 30, () => reloading.reload()),
    await stage.run(routes.startNginx(lab, { location: 'proxy_buffering off;' }), 5),
  ];
  await stage.stop();
  runs.push(...(await serverFaults()));
  const probes = runs.map(({ record }, index) => ({ ...record, context: `route-${index}` }));
  await writeRecording(join(checkout, 'test/fixtures/probed-faults.json.gz'), { ...emptyRecording({}), probes });
  console.log(runs.map(({ causes }) => causes.join()));
}

void record();
