import { numberOf, parseObject } from '../../core/util/json';
import type { Credential, ProviderSpec } from './credential-spec';

const SUCCESSORS: Record<string, string> = { gcp: 'gke-gcloud-auth-plugin', azure: 'kubelogin' };

/**
 * The `auth-provider` of older kubeconfigs. Renewing is left to kubectl, which saves the result: many issuers take a
 * refresh token only once, so spending it here would log kubectl out.
 */
export function providerCredential({ program, idToken }: ProviderSpec): Credential {
  const successor = SUCCESSORS[program];
  if (successor) throw new Error(`The ${program} auth plugin has been removed from kubectl. Use ${successor} instead`);
  if (program !== 'oidc') throw new Error(`no Auth Provider found for name "${program}"`);
  if (!idToken) throw new Error('it has no id-token yet. Run kubectl to get one');
  const expiry = numberOf(parseObject(Buffer.from(idToken.split('.')[1] ?? '', 'base64url').toString())?.exp);
  const expiresAt = expiry === undefined ? undefined : expiry * 1000;
  if ((expiresAt ?? Infinity) <= Date.now()) throw new Error('its id-token has expired. Run kubectl to renew it');
  return { token: idToken, expiresAt };
}
