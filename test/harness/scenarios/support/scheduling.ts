import { deployment } from '../../manifests';
import type { Scenario } from './scenario';

/** A rolling update whose new pod needs the place that the old one has. */
export const heldByOldRevision = (options: object): Pick<Scenario, 'setUp' | 'fixedByCommand'> => ({
  async setUp(stage) {
    await stage.rollOut(deployment('web', options));
    await stage.apply(deployment('web', { ...options, env: { RELEASE: '2' } }));
  },
  fixedByCommand: true,
});

export const apart = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'web' } } };
