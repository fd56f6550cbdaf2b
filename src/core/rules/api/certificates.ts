// How clients word a certificate that they refuse.
import { activeMatches, captured } from '../../analysis/active-matches';
import { peerOf } from '../../analysis/calls/peer';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

export const OUT_OF_DATE = messagePattern(
  /(?:x509|problem|failed|Error): certificate (?:has expired|is not yet valid)|CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|CertificateExpiredException|CertificateNotYetValidException|validity check failed|tls: expired certificate|alert certificate expired|ALERT_CERTIFICATE_EXPIRED|alert: certificate_expired|CertExpired|peer certificate: (?:Expired|certificate expired)|NotTimeValid|verify failed \(certificate has expired|Certificate has expired\.|client certificate (?:in \S{1,200} )?is expired/,
);

export const OTHER_NAME = messagePattern(
  /certificate is valid for |certificate is not valid for any names|doesn't contain any IP SANs|relies on legacy Common Name|certificate's altnames|in the cert's (?:altnames|list)|ERR_TLS_CERT_ALTNAME_INVALID|hostname u?'[^']{1,253}' doesn't match|(?:Hostname|IP address) mismatch, certificate|Hostname \S{1,253} not verified|No subject alternative (?:DNS )?names?|no alternative certificate subject name|does not match the server(?:'s)? certificate|NotValidForName|certificate not valid for name|RemoteCertificateNameMismatch|Certificate did not match expected hostname/,
);

export const UNKNOWN_ISSUER = messagePattern(
  /certificate signed by (?:an )?unknown authority|certificate is not (?:trusted|standards compliant)|unable to verify the first certificate|unable to get (?:local )?issuer certificate|(?:Error|problem|failed|reason): self[- ]signed certificate|SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|certificate verify failed|PKIX path (?:building|validation) failed|unable to find valid certification path|UnknownIssuer|UntrustedRoot|PartialChain|RemoteCertificateChainErrors|remote certificate (?:is invalid according|was rejected by)|Certificate issuer is not recognized|issuer has been marked as not trusted/,
);

/** The API server's own word on a client's credentials. */
export const NOT_AUTHENTICATED = messagePattern(/Unable to authenticate the request/);

/** What `curl -v` prints of the server's certificate. */
const CURL_FIELD = messagePattern(/^\*\s{1,8}(?:issuer: |expire date: )/);

export interface RefusedCertificate {
  message: Message;
  /** To spread over the detection: less weight where the message does not say whose certificate it is. */
  doubt: Partial<Detection>;
}

export function refusedCertificates(world: World, wording: MessagePattern): RefusedCertificate[] {
  const all = activeMatches(world, wording).map(({ message }) => ({ message, peer: peerOf(world, message) }));
  // A line that names no peer is most likely about the one that its neighbours name.
  const named = new Set(all.flatMap(({ message, peer }) => (peer === 'unknown' ? [] : [message.section])));
  const toSettle = 'The line does not say which server it was. Check that the request went to the Kubernetes API.';
  return all.flatMap(({ message, peer }): RefusedCertificate[] => {
    if (peer === 'said') return [{ message, doubt: {} }];
    if (peer === 'nearby') return [{ message, doubt: { certainty: 'likely', toSettle } }];
    if (peer === 'other' || named.has(message.section)) return [];
    return [{ message, doubt: { certainty: 'possible', severity: 'warning', tier: 'aside', toSettle } }];
  });
}

export function curlField(world: World, { section }: Message, field: RegExp): string | undefined {
  return world
    .matching(CURL_FIELD)
    .map(({ message }) => (message.section === section ? captured(field, message.text) : undefined))
    .find(Boolean);
}

export function whoseCertificate({ certainty }: Partial<Detection>): string {
  return certainty === 'possible' ? 'A server’s certificate' : 'The API server’s certificate';
}
