import type { Rule } from '../../engine/rule';
import { clientErrors } from './client-errors';

const SIGNATURE = /certificate (?:has expired|is not yet valid)|alert certificate expired/i;

/** A certificate is outside its dates. */
export const certExpired: Rule = {
  cause: 'api.cert-expired',
  replaces: ['api.unreachable'],
  precedence: -2,
  detect: (world) =>
    clientErrors(world, SIGNATURE, () => ({
      brief: 'certificate expired',
      summary: 'A certificate has expired, or is not valid yet.',
      fixes: [{ title: 'Check this machine’s clock, then renew the certificate' }],
    })),
};
