import { activeMatches, captured, POD_EFFECTS } from '../../analysis/active-matches';
import { ETCD_DIALLED } from '../../analysis/calls/relayed';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { curlField, NOT_AUTHENTICATED, OUT_OF_DATE, refusedCertificates, whoseCertificate } from './certificates';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { apiDetection, unlessFollowedBy } from './detection';

const ENDED =
  /is after (\d[\w:+-]{9,30})|NotAfter: (.{10,30}? \d{4})|is expired: (\d[\d :-]{9,18})|(\w{3} \d\d, \d{4} \d\d:\d\d UTC)/;
const BEGINS = /is before (\d[\w:+-]{9,30})|NotBefore: (.{10,30}? \d{4})/;
/** A row of `kubeadm certs check-expiration`. */
const LISTED_AS_EXPIRED = messagePattern(
  /^([a-z][a-z.-]{1,40})\s{1,40}(\w{3} \d\d, \d{4} \d\d:\d\d) UTC\s{1,20}<invalid>/,
);
const RENEWED = messagePattern(/^Done renewing certificates/);
const OF_CLIENT = /client certificate|tls: expired certificate|alert:?[ _]certificate[ _]expired/i;

export const certExpired: Rule = {
  cause: 'api.cert-expired',
  about: {
    when: 'The certificate of the API server, of a client of it or of its etcd is outside its dates. A wrong clock looks the same.',
    notFor: 'The certificate of a registry, a database, a webhook or a kubelet’s server.',
  },
  explains: [...POD_EFFECTS, 'api.unauthorized', 'api.unreachable', 'api.etcd-unhealthy'],
  tier: 'own-connection',
  detect: (world) => [
    ...clientErrors(world, OWN_ERRORS.certExpired, () => ({
      brief: 'certificate expired',
      summary: 'A certificate has expired, or is not valid yet.',
      fixes: [{ title: 'Check this machine’s clock, then renew the certificate' }],
    })),
    ...activeMatches(world, OUT_OF_DATE).flatMap(({ message }) => {
      const whose = heldByControlPlane(message);
      return whose ? tell(world, message, whose, {}) : [];
    }),
    ...activeMatches(world, LISTED_AS_EXPIRED).map(({ message, match: [, name] }) =>
      tell(world, message, `The certificate of ${name}`, unlessFollowedBy(world, message, RENEWED)),
    ),
    ...refusedCertificates(world, OUT_OF_DATE)
      .filter(({ message }) => !heldByControlPlane(message))
      .map(({ message, doubt }) =>
        tell(
          world,
          message,
          OF_CLIENT.test(message.text) ? 'The client’s certificate' : whoseCertificate(doubt),
          doubt,
        ),
      ),
  ],
};

function heldByControlPlane({ text }: Message): string | undefined {
  if (NOT_AUTHENTICATED.test(text)) return 'A client’s certificate';
  if (text.includes('bootstrap client certificate')) return 'The kubelet’s client certificate';
  return ETCD_DIALLED.test(text) ? 'A certificate between the API server and etcd' : undefined;
}

function tell(world: World, message: Message, whose: string, doubt: Partial<Detection>): Detection {
  const begins = captured(BEGINS, message.text);
  const ended = captured(ENDED, message.text) ?? curlField(world, message, /expire date: (.{10,30})/);
  const clock = { title: 'Check the clocks of the client and of the control plane' };
  const renew = {
    title: 'Renew the certificate, and fetch a new kubeconfig',
    detail:
      'With kubeadm, renew them (kubeadm certs renew all), then restart the control plane’s pods. k3s and RKE2 renew theirs on a restart.',
  };
  const state = ended ? `expired on ${ended}` : 'has expired, or is not valid yet';
  return apiDetection(world, message, {
    brief: begins ? 'certificate not valid yet' : 'certificate expired',
    summary: `${whose} ${begins ? `is not valid until ${begins}, so a clock is probably wrong` : state}.`,
    fixes: begins ? [clock] : [renew, clock],
    ...doubt,
  });
}
