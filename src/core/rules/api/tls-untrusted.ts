import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE =
  /self[- ]signed certificate|unable to (?:verify the first|get (?:local )?issuer) certificate|certificate signature failure/i;

/** The server's certificate is not signed by an authority that the client trusts. */
export const tlsUntrusted: Rule = {
  cause: 'api.tls-untrusted',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, () => ({
      brief: 'certificate not trusted',
      summary: 'The server’s certificate is not signed by the authority in the kubeconfig.',
      fixes: [{ title: 'Fetch a new kubeconfig, or add the authority of the proxy in between' }],
    })),
};
