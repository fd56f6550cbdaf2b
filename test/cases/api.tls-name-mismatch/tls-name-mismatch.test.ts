import { expect, test } from 'vitest';
import { FABRIC8, NODE_FRAME, python } from '../../harness/rules/api';
import { explain, testWordings } from '../../harness/rules/text';

testWordings('error api.tls-name-mismatch', {
  kubectl: 'Unable to connect to the server: x509: certificate is valid for 10.96.0.1, 192.0.2.7, not 203.0.113.9',
  Python: python(
    'cp.example',
    443,
    `SSLError(SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: Hostname mismatch, certificate is not valid for 'cp.example'."))`,
  ),
  Java: `${FABRIC8}\nCaused by: javax.net.ssl.SSLPeerUnverifiedException: Hostname cp.example not verified:`,
  Node: `Error [ERR_TLS_CERT_ALTNAME_INVALID]: Hostname/IP does not match certificate's altnames: IP: 203.0.113.9 is not in the cert's list: 10.96.0.1\n${NODE_FRAME}`,
});

test.each([
  [
    'Unable to connect to the server: x509: certificate is valid for 10.96.0.1, 192.0.2.7, not 203.0.113.9',
    'The API server’s certificate is for 10.96.0.1, 192.0.2.7, and not for 203.0.113.9.',
  ],
  [
    `Error [ERR_TLS_CERT_ALTNAME_INVALID]: Hostname/IP does not match certificate's altnames: IP: 203.0.113.9 is not in the cert's list: 10.96.0.1\n${NODE_FRAME}`,
    'The API server’s certificate is for 10.96.0.1, and not for 203.0.113.9.',
  ],
])('gives the specifics of %s', (text, summary) => {
  expect(explain(text).findings.map((finding) => finding.summary)).toEqual([summary]);
});
