import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const WAYS: readonly [RegExp, string, string][] = [
  [/ENOTFOUND|EAI_AGAIN/, 'name does not resolve', 'its name does not resolve'],
  [/ECONNREFUSED/, 'connection refused', 'the connection is refused'],
  [/E(?:TIMEDOUT|HOSTUNREACH|NETUNREACH)|no answer within/, 'no answer', 'it does not answer'],
];

/** The API server cannot be read. Takes every client error that no other rule names, so that none passes for health. */
export const unreachable: Rule = {
  cause: 'api.unreachable',
  precedence: -2,
  detect: (world) =>
    clientErrors(world, /^/, ({ input }) => {
      const [, brief = 'requests fail', how = 'requests to it fail'] = WAYS.find(([sign]) => sign.test(input)) ?? [];
      return {
        brief,
        summary: `The API server cannot be read: ${how}.`,
        fixes: [{ title: 'Check the VPN or tunnel, the server address, and that the cluster is up' }],
      };
    }),
};
