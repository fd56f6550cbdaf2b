import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE =
  /HTTP 403\b(?:.{0,400}?User "([^"]+)" cannot (\w+) resource "([^"]+)"(?: in API group "[^"]*")?(?: in the namespace "([^"]+)")?)?/;

/** The user is known, and lacks a right. */
export const forbidden: Rule = {
  cause: 'api.forbidden',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, ([, user, verb, resource, namespace]) => {
      if (!user)
        return {
          brief: 'forbidden',
          summary: 'The server refuses your requests.',
          fixes: [{ title: 'Ask for access to this cluster' }],
        };
      const where = namespace ? `in ${namespace}` : 'across the cluster';
      return {
        variant: `${resource}/${namespace ?? ''}`,
        brief: `may not ${verb} ${resource}`,
        summary: `User "${user}" may not ${verb} ${resource} ${where}.`,
        fixes: [
          { title: `Choose a namespace that you may read, or ask for get, list and watch on ${resource} ${where}` },
        ],
      };
    }),
};
