import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE = /credential plugin (\S+) failed/;

/** The kubeconfig's exec plugin is missing or fails. */
export const credentialPlugin: Rule = {
  cause: 'api.credential-plugin',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, ([, plugin]) => ({
      brief: 'login plugin failed',
      summary: `The credential plugin ${plugin} gave no credentials.`,
      fixes: [{ title: `Run ${plugin} in a terminal: it may be missing, or want you to log in` }],
    })),
};
