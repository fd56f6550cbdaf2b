import { expect, test } from 'vitest';
import { FABRIC8, PODS, python } from '../../harness/rules/api';
import { explain, testWordings } from '../../harness/rules/text';

testWordings('error api.tls-untrusted', {
  kubectl:
    'Unable to connect to the server: tls: failed to verify certificate: x509: certificate signed by unknown authority',
  macOS: 'Unable to connect to the server: x509: “kube-apiserver” certificate is not trusted',
  'in a pod': `Get "https://10.96.0.1:443${PODS}": x509: certificate signed by unknown authority`,
  Python: python(
    '192.0.2.7',
    443,
    `SSLError(SSLError(1, '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed (_ssl.c:777)'))`,
  ),
  Java: `${FABRIC8}\nCaused by: javax.net.ssl.SSLHandshakeException: PKIX path building failed: unable to find valid certification path to requested target`,
  Node: `FetchError: request to https://cp.example${PODS} failed, reason: unable to verify the first certificate`,
  Rust: 'ERROR kube_client::client::builder: failed with error error trying to connect: invalid peer certificate: UnknownIssuer',
  '.NET':
    'System.Security.Authentication.AuthenticationException: The remote certificate is invalid according to the validation procedure.\n   at k8s.Kubernetes.SendRequestRaw(String requestContent)',
  curl: '$ curl https://cp.example:6443/version\ncurl: (60) SSL certificate problem: unable to get local issuer certificate',
});

test('a TLS error that names no server is only possible', () => {
  const { findings, outline } = explain('(node:12) Warning: Error: unable to get local issuer certificate');
  expect(outline).toEqual(['warning api.tls-untrusted']);
  expect(findings[0]?.certainty).toBe('possible');
});

test.each([
  [
    'Unable to connect to the server: x509: certificate signed by unknown authority (possibly because of "crypto/rsa: verification error" while trying to verify candidate authority certificate "kubernetes")',
    'The API server’s certificate is signed by another authority named "kubernetes" than the one that the client trusts.',
  ],
])('gives the specifics of %s', (text, summary) => {
  expect(explain(text).findings.map((finding) => finding.summary)).toEqual([summary]);
});
