// How clients word a certificate that they refuse.
import { activeMatches, captured } from '../../analysis/active-matches';
import { peerOf } from '../../analysis/calls/peer';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

export const OUT_OF_DATE = messagePattern([
  [
    'Go',
    /(?:x509|problem|failed|Error): certificate (?:has expired|is not yet valid)/,
    'x509: certificate has expired or is not yet valid',
  ],
  ['Node.js', /CERT_HAS_EXPIRED/, "code: 'CERT_HAS_EXPIRED'"],
  ['Node.js', /CERT_NOT_YET_VALID/, "code: 'CERT_NOT_YET_VALID'"],
  ['Java', /CertificateExpiredException/, 'java.security.cert.CertificateExpiredException: NotAfter:'],
  ['Java', /CertificateNotYetValidException/, 'java.security.cert.CertificateNotYetValidException: NotBefore:'],
  ['Java', /validity check failed/, 'CertPathValidatorException: validity check failed'],
  ['Go', /tls: expired certificate/, 'remote error: tls: expired certificate'],
  ['OpenSSL', /alert certificate expired/, 'sslv3 alert certificate expired'],
  ['OpenSSL', /ALERT_CERTIFICATE_EXPIRED/, '[SSL: SSLV3_ALERT_CERTIFICATE_EXPIRED]'],
  ['Java', /alert: certificate_expired/, 'Received fatal alert: certificate_expired'],
  ['webpki', /CertExpired/, 'invalid peer certificate: CertExpired'],
  ['rustls', /peer certificate: (?:Expired|certificate expired)/, 'invalid peer certificate: Expired'],
  ['.NET', /NotTimeValid/, 'errors in the certificate chain: NotTimeValid'],
  ['Ruby', /verify failed \(certificate has expired/, 'certificate verify failed (certificate has expired)'],
  ['curl', /Certificate has expired\./, "Peer's Certificate has expired."],
  [
    'kubelet',
    /client certificate (?:in \S{1,200} )?is expired/,
    'part of the existing bootstrap client certificate is expired',
  ],
]);

export const OTHER_NAME = messagePattern([
  ['Go', /certificate is valid for /, 'x509: certificate is valid for 10.96.0.1, not 10.0.0.9'],
  [
    'Go',
    /certificate is not valid for any names/,
    'x509: certificate is not valid for any names, but wanted to match till',
  ],
  [
    'Go',
    /doesn't contain any IP SANs/,
    "x509: cannot validate certificate for 10.0.0.9 because it doesn't contain any IP SANs",
  ],
  ['Go', /relies on legacy Common Name/, 'x509: certificate relies on legacy Common Name field, use SANs instead'],
  ['Node.js', /certificate's altnames/, "Hostname/IP does not match certificate's altnames"],
  ['Node.js', /in the cert's (?:altnames|list)/, "IP: 10.0.0.9 is not in the cert's list: 10.96.0.1"],
  ['Node.js', /ERR_TLS_CERT_ALTNAME_INVALID/, "code: 'ERR_TLS_CERT_ALTNAME_INVALID'"],
  [
    'Python',
    /hostname u?'[^']{1,253}' doesn't match/,
    "hostname '10.0.0.9' doesn't match either of 'kubernetes', '10.96.0.1'",
  ],
  [
    'Python',
    /(?:Hostname|IP address) mismatch, certificate/,
    "IP address mismatch, certificate is not valid for '10.0.0.9'.",
  ],
  ['OkHttp', /Hostname \S{1,253} not verified/, 'Hostname 10.0.0.9 not verified:'],
  ['Java', /No subject alternative (?:DNS )?names?/, 'No subject alternative names matching IP address 10.0.0.9 found'],
  [
    'curl',
    /no alternative certificate subject name/,
    "SSL: no alternative certificate subject name matches target host name 'till'",
  ],
  ['Ruby', /does not match the server(?:'s)? certificate/, 'hostname "till" does not match the server certificate'],
  ['rustls', /NotValidForName/, 'invalid peer certificate: NotValidForName'],
  ['rustls', /certificate not valid for name/, 'invalid peer certificate: certificate not valid for name "till"'],
  ['.NET', /RemoteCertificateNameMismatch/, 'according to the validation procedure: RemoteCertificateNameMismatch'],
  ['urllib3', /Certificate did not match expected hostname/, 'Certificate did not match expected hostname: till'],
]);

export const UNKNOWN_ISSUER = messagePattern([
  ['Go', /certificate signed by (?:an )?unknown authority/, 'x509: certificate signed by unknown authority'],
  [
    'Go on macOS',
    /certificate is not (?:trusted|standards compliant)/,
    'x509: “kube-apiserver” certificate is not trusted',
  ],
  ['Node.js', /unable to verify the first certificate/, 'Error: unable to verify the first certificate'],
  [
    'curl',
    /unable to get (?:local )?issuer certificate/,
    'SSL certificate problem: unable to get local issuer certificate',
  ],
  [
    'Node.js',
    /(?:Error|problem|failed|reason): self[- ]signed certificate/,
    'Error: self-signed certificate in certificate chain',
  ],
  ['Node.js', /SELF_SIGNED_CERT/, "code: 'SELF_SIGNED_CERT_IN_CHAIN'"],
  ['Node.js', /UNABLE_TO_VERIFY_LEAF_SIGNATURE/, "code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'"],
  ['Python', /certificate verify failed/, '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed'],
  ['Java', /PKIX path (?:building|validation) failed/, 'ValidatorException: PKIX path building failed'],
  ['Java', /unable to find valid certification path/, 'unable to find valid certification path to requested target'],
  ['rustls', /UnknownIssuer/, 'invalid peer certificate: UnknownIssuer'],
  ['.NET', /UntrustedRoot/, 'errors in the certificate chain: UntrustedRoot'],
  ['.NET', /PartialChain/, 'errors in the certificate chain: PartialChain'],
  ['.NET', /RemoteCertificateChainErrors/, 'according to the validation procedure: RemoteCertificateChainErrors'],
  [
    '.NET',
    /remote certificate (?:is invalid according|was rejected by)/,
    'The remote certificate is invalid according to the validation procedure.',
  ],
  ['curl', /Certificate issuer is not recognized/, "Peer's Certificate issuer is not recognized."],
  [
    'curl',
    /issuer has been marked as not trusted/,
    "Peer's certificate issuer has been marked as not trusted by the user.",
  ],
]);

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
    if (peer === 'named') return [{ message, doubt: {} }];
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
