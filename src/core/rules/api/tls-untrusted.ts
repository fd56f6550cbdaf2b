import { captured, POD_EFFECTS } from '../../analysis/active-matches';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import {
  curlField,
  NOT_AUTHENTICATED,
  OTHER_NAME,
  OUT_OF_DATE,
  refusedCertificates,
  UNKNOWN_ISSUER,
  whoseCertificate,
  type RefusedCertificate,
} from './certificates';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { apiDetection } from './detection';

const FIX = 'Fetch a new kubeconfig, or add the authority of the proxy in between';

export const tlsUntrusted: Rule = {
  cause: 'api.tls-untrusted',
  about: {
    when: 'The API server’s certificate is not signed by an authority that the client trusts. It is only `possible` where the text names no server at all.',
    notFor: 'The certificate of a registry, a database, a webhook or a kubelet.',
  },
  explains: POD_EFFECTS,
  tier: 'own-connection',
  detect: (world) => [
    ...clientErrors(world, OWN_ERRORS.tlsUntrusted, () => ({
      brief: 'certificate not trusted',
      summary: 'The server’s certificate is not signed by the authority in the kubeconfig.',
      fixes: [{ title: FIX }],
    })),
    ...refusedCertificates(world, UNKNOWN_ISSUER)
      .filter(({ message }) => ![OUT_OF_DATE, OTHER_NAME, NOT_AUTHENTICATED].some((each) => each.test(message.text)))
      .map((each) => tell(world, each)),
  ],
};

function tell(world: World, { message, doubt }: RefusedCertificate): Detection {
  const namesake = captured(/candidate authority certificate "([^"]{1,100})"/, message.text);
  const issuer = curlField(world, message, /issuer: (.{1,200})/);
  const whose = whoseCertificate(doubt);
  return apiDetection(world, message, {
    brief: 'certificate not trusted',
    summary: namesake
      ? `${whose} is signed by another authority named "${namesake}" than the one that the client trusts.`
      : `${whose} is signed by an authority${issuer ? ` (${issuer})` : ''} that the client does not trust.`,
    fixes: [
      namesake
        ? { title: 'Fetch a new kubeconfig', detail: 'The cluster was made anew, or its authority was replaced.' }
        : {
            title: FIX,
            detail: 'In a pod, trust /var/run/secrets/kubernetes.io/serviceaccount/ca.crt. Give the whole chain.',
          },
    ],
    ...doubt,
  });
}
