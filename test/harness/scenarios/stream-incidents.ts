import { PROBE_SECONDS, type ProbeRecord } from '../../../src/core/model/stream';
import type { Lab } from '../lab/lab';
import { probeStage } from '../probing';
import { startControlPlane, startHaproxy } from '../lab/routes';
import { soundNginx, stallingNginx } from '../routes';

/** What the demo's probes find, by the name that each route gets there. `lab` is the route of its rollouts. */
export const STREAM_INCIDENTS = {
  'via-nginx': 'error stream.idle-timeout',
  'via-load-balancer': 'warning stream.backend-restart',
  lab: 'error stream.http2-stall',
};

/** A watch that dies at 60 s, an API server that dies behind a load balancer, and a hang on HTTP/2. */
export async function probeIncidents(lab: Lab): Promise<ProbeRecord[]> {
  const plane = await startControlPlane(lab, { servers: 2 });
  const stage = await probeStage(plane.lab, 'shop');
  try {
    const balancer = await startHaproxy(plane.lab, { mode: 'tcp', settings: '', upstreams: plane.urls });
    const restart = await stage.run(balancer, PROBE_SECONDS.usual, () => plane.kill(1));
    const [idle, stall] = await Promise.all([
      stage.run(soundNginx(plane.lab), PROBE_SECONDS.usual),
      stage.run(stallingNginx(plane.lab), 10),
    ]);
    return Object.entries(STREAM_INCIDENTS).map(([context, expected], index) => {
      const { record, causes } = [idle, restart, stall][index];
      if (causes.join() !== expected.split(' ')[1]) throw new Error(`${context} gave ${causes.join() || 'nothing'}`);
      return { ...record, context };
    });
  } finally {
    await stage.stop();
    await plane.stop();
  }
}
