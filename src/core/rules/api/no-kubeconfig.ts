import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE = /no kubeconfig found|no current context/i;

/** There is no kubeconfig to say where the cluster is. */
export const noKubeconfig: Rule = {
  cause: 'api.no-kubeconfig',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, () => ({
      brief: 'no kubeconfig',
      summary: 'No kubeconfig names a cluster to read.',
      fixes: [{ title: 'Point KUBECONFIG at a kubeconfig, or choose a context' }],
    })),
};
