import { waitFor } from '../../lab/wait';
import type { Stage } from '../support/stage';

export const stalling = (cause: string, name: string) => [
  `error ${cause} Deployment/${name}`,
  `→ error rollout.stalled Deployment/${name}`,
];

/** YAML has no clock, so only its events show for how long a probe has failed. */
export function awaitFailedProbes(stage: Stage, seconds: number) {
  const hasLasted = ({ reason, firstTimestamp, lastTimestamp }: any) =>
    reason === 'Unhealthy' && Date.parse(lastTimestamp) - Date.parse(firstTimestamp) >= seconds * 1000;
  return waitFor(`${seconds} s of failed probes`, async () => (await stage.get('events')).items.some(hasLasted), {
    timeoutMs: 150_000,
    intervalMs: 3000,
  });
}
