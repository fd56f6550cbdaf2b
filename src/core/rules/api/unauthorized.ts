import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE = /HTTP 401\b/;

/** The API server does not accept the credentials. */
export const unauthorized: Rule = {
  cause: 'api.unauthorized',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, () => ({
      brief: 'not logged in',
      summary: 'The API server does not accept your credentials; they may have expired.',
      fixes: [{ title: 'Log in again, or fetch a new kubeconfig' }],
    })),
};
