import { expect, test } from 'vitest';
import { FABRIC8, python } from '../../harness/rules/api';
import { explain, testWordings } from '../../harness/rules/text';

testWordings('error api.cert-expired', {
  kubectl: 'Unable to connect to the server: x509: certificate has expired or is not yet valid',
  Python: python(
    '192.0.2.7',
    6443,
    `SSLError(SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: certificate has expired (_ssl.c:1131)'))`,
  ),
  Java: `${FABRIC8}\nCaused by: javax.net.ssl.SSLHandshakeException: PKIX path validation failed: java.security.cert.CertPathValidatorException: validity check failed`,
  'the API server':
    'E0301 10:00:00.000000       1 authentication.go:63] "Unable to authenticate the request" err="[x509: certificate has expired or is not yet valid: current time 2026-03-01T10:00:00Z is after 2026-02-27T08:00:00Z]"',
  kubelet:
    'E0301 10:00:00.000000     812 bootstrap.go:265] part of the existing bootstrap client certificate in /etc/kubernetes/kubelet.conf is expired: 2026-02-27 08:00:00 +0000 UTC',
});

test.each([
  [
    'E0301 10:00:00.000000       1 authentication.go:63] "Unable to authenticate the request" err="[x509: certificate has expired or is not yet valid: current time 2026-03-01T10:00:00Z is after 2026-02-27T08:00:00Z]"',
    'A client’s certificate expired on 2026-02-27T08:00:00Z.',
  ],
  [
    'Unable to connect to the server: x509: certificate has expired or is not yet valid: current time 2026-03-01T10:00:00Z is before 2026-03-01T11:00:00Z',
    'The API server’s certificate is not valid until 2026-03-01T11:00:00Z, so a clock is probably wrong.',
  ],
])('gives the specifics of %s', (text, summary) => {
  expect(explain(text).findings.map((finding) => finding.summary)).toEqual([summary]);
});
