import { waitFor } from '../../lab/wait';
import { HTTP_PROBE } from '../../manifests';
import type { Stage } from './stage';

export const ports = [{ containerPort: 8080 }];

// The kubelet holds back a pod's events after 25, so these probes are slow enough to stay heard.
export const probing = (httpGet: object) => ({ httpGet: { ...HTTP_PROBE.httpGet, ...httpGet }, periodSeconds: 3 });

/** YAML has no clock, so only its events show for how long a probe has failed. */
export function awaitFailedProbes(stage: Stage, seconds: number) {
  const hasLasted = ({ reason, firstTimestamp, lastTimestamp }: any) =>
    reason === 'Unhealthy' && Date.parse(lastTimestamp) - Date.parse(firstTimestamp) >= seconds * 1000;
  return waitFor(`${seconds} s of failed probes`, async () => (await stage.get('events')).items.some(hasLasted), {
    timeoutMs: 150_000,
    intervalMs: 3000,
  });
}
