import { captured, POD_EFFECTS } from '../../analysis/active-matches';
import { dialled } from '../../analysis/calls/peer';
import type { Detection } from '../../model/detection';
import { wordingPattern } from '../../patterns/message-pattern';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { OTHER_NAME, refusedCertificates, whoseCertificate, type RefusedCertificate } from './certificates';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { apiDetection } from './detection';

const COVERED =
  /is valid for (.{1,1500}?), not |doesn't match (?:either of )?(u?'[^")]{1,1500})|is not in the cert's (?:altnames|list): ([^"]{1,1500})/;
const ASKED = wordingPattern([
  ['Go', /, not ([\w.:-]{0,252}\w)/, 'x509: certificate is valid for kubernetes, not api.example'],
  [
    'urllib3',
    /expected hostname: (\S{1,253})\. /,
    'Certificate did not match expected hostname: api.example. Certificate:',
  ],
  ['Go', /wanted to match ([\w.-]{1,253})/, 'certificate is not valid for any names, but wanted to match api.example'],
  ['Go', /validate certificate for (\S{1,253})/, 'x509: cannot validate certificate for 192.0.2.1 because'],
  [
    'Python, OkHttp',
    /[Hh]ostname u?['"]?([\w.:-]{1,253})['"]? (?:doesn't|does not|not verified)/,
    "hostname 'api.example' doesn't match",
  ],
  ['Python, rustls', /not valid for (?:name )?['"]([^'"]{1,253})/, "certificate is not valid for 'api.example'"],
  ['Node.js', /(?:Host|IP): (\S{1,253}?)\.? is not/, "Host: api.example. is not in the cert's altnames"],
  ['curl', /host ?name '([^']{1,253})'/, "matches target host name 'api.example'"],
  ['Java', /matching (?:IP address )?(\S{1,253}) found/, 'No subject alternative DNS name matching api.example found'],
]);
const USE_A_NAME = { title: 'Use one of the certificate’s names, or set tls-server-name to one' };

export const tlsNameMismatch: Rule = {
  cause: 'api.tls-name-mismatch',
  about: {
    when: 'The API server’s certificate does not cover the name or address by which the client called it.',
    notFor: 'The certificate of a registry, a database, a webhook or a kubelet.',
  },
  explains: POD_EFFECTS,
  tier: 'own-connection',
  detect: (world) => [
    ...clientErrors(world, OWN_ERRORS.tlsNameMismatch, () => ({
      brief: 'certificate is for another name',
      summary: 'The server’s certificate does not cover the address in the kubeconfig.',
      fixes: [USE_A_NAME],
    })),
    ...refusedCertificates(world, OTHER_NAME).map((each) => tell(world, each)),
  ],
};

function tell(world: World, { message, doubt }: RefusedCertificate): Detection {
  const covered = captured(COVERED, message.text)?.replace(/\bu'|'|DNS:|IP Address:/g, '');
  const asked = captured(ASKED, message.text) ?? dialled(message)?.host ?? 'the address that the client uses';
  return apiDetection(world, message, {
    brief: 'certificate is for another name',
    summary: `${whoseCertificate(doubt)} ${covered ? `is for ${clipped(covered.trim(), 200)}, and not for` : 'does not cover'} ${asked}.`,
    fixes: [
      USE_A_NAME,
      {
        title: `Issue the certificate again with ${asked}`,
        detail: 'kubeadm: apiServer.certSANs. k3s and RKE2: tls-san.',
      },
    ],
    ...doubt,
  });
}
