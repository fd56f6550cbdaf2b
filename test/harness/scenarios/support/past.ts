// For faults that end by themselves, or are rolled back.
import { HTTP_PROBE, SERVE, type PodOptions } from '../../manifests';
import { waitFor } from '../../lab/wait';
import type { Stage } from './stage';

/** Text has no span, so kubectl's views show nothing of such a fault. */
export const LOOKS_BACK = { sinceMs: 1_800_000, pasted: { describe: [], yaml: [], json: [] } };

/** Runs `failure` in the first runs of each pod, and `then` in later ones. */
export const failsAtFirst = (runs: number, failure: string, container: object = {}, then = SERVE): PodOptions => ({
  run: `echo >> /state/runs; if [ $(wc -l < /state/runs) -le ${runs} ]; then ${failure}; fi; ${then}`,
  container: { readinessProbe: HTTP_PROBE, volumeMounts: [{ name: 'state', mountPath: '/state' }], ...container },
  pod: { volumes: [{ name: 'state', emptyDir: {} }] },
});

export function awaitEvent(stage: Stage, text: RegExp): Promise<unknown> {
  const find = async () => (await stage.get('events')).items.find(({ message }: any) => text.test(message));
  return waitFor(`an event like ${text}`, find, { timeoutMs: 150_000, intervalMs: 1000 });
}

/** Pasted YAML has no clock, so only a late readiness shows that the last run has outlived the failed one. */
export const SERVE_LATE = `sleep 16; ${SERVE}`;
