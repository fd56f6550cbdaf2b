import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE = /does not match certificate's altnames/;

/** The server's certificate is for other names. */
export const tlsNameMismatch: Rule = {
  cause: 'api.tls-name-mismatch',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, () => ({
      brief: 'certificate is for another name',
      summary: 'The server’s certificate does not cover the address in the kubeconfig.',
      fixes: [{ title: 'Use one of the certificate’s names, or set tls-server-name to one' }],
    })),
};
