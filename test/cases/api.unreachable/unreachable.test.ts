import { expect, test } from 'vitest';
import { FABRIC8, python, REFUSED } from '../../harness/rules/api';
import { klog } from '../../harness/rules/stream-text';
import { explain, testWordings } from '../../harness/rules/text';

testWordings('error api.unreachable', {
  kubectl: 'The connection to the server 192.0.2.7:6443 was refused - did you specify the right host or port?',
  kind: 'The connection to the server 127.0.0.1:41233 was refused - did you specify the right host or port?',
  proxy: 'Unable to connect to the server: Forbidden',
  k3s: 'level=error msg="failed to get CA certs: Get "https://127.0.0.1:6444/cacerts": EOF"',
  Rancher:
    'Failed to communicate with API server: Get https://10.43.0.1:443/api/v1/nodes: waiting for cluster agent to connect',
  'Fluent Bit': '[2026/03/01 10:00:00] [error] [filter_kube] upstream connection error',
  handshake: 'Unable to connect to the server: net/http: TLS handshake timeout',
  EKS: 'Unable to connect to the server: dial tcp: lookup 0A1B.gr7.eu-west-1.eks.amazonaws.com on 127.0.0.53:53: no such host',
  kubelet:
    'E0301 10:00:00.000000     812 reflector.go:138] k8s.io/client-go/informers/factory.go:134: Failed to watch *v1.CertificateSigningRequest: Get "https://cp.example:8443/apis/certificates.k8s.io/v1/certificatesigningrequests?limit=500": dial tcp 192.0.2.7:8443: connect: no route to host',
  Python: python('192.0.2.7', 443, REFUSED),
  Java: `${FABRIC8}\nCaused by: java.net.ConnectException: Failed to connect to /192.0.2.7:8443`,
  Node: 'Error: connect ETIMEDOUT 192.0.2.7:6443',
  Ruby: 'Kubeclient::HttpError: Timed out connecting to server',
  Rust: 'ERROR kube_client::client::builder: failed with error error trying to connect: tcp connect error: Connection refused (os error 111)',
  '.NET': 'System.Net.Http.HttpRequestException: Connection refused (192.0.2.7:6443)',
  curl: '$ curl https://cp.example:6443/version\ncurl: (7) Failed to connect to cp.example port 6443: Connection refused',
});

test('a refusal that the log outlives is history', () => {
  const { outline } = explain(
    'E0301 10:00:00.000000     812 reflector.go:138] Failed to list *v1.Node: Get "https://192.0.2.7:6443/api/v1/nodes": dial tcp 192.0.2.7:6443: connect: connection refused',
    'I0301 10:00:09.000000     812 kubelet_node_status.go:73] "Successfully registered node" node="n1"',
  );
  expect(outline).toEqual(['info api.unreachable']);
});

test.each([
  [
    `${FABRIC8}\nCaused by: java.net.ConnectException: Failed to connect to /192.0.2.7:8443`,
    'The API server at 192.0.2.7:8443 cannot be reached.',
  ],
])('gives the specifics of %s', (text, summary) => {
  expect(explain(text).findings.map((finding) => finding.summary)).toEqual([summary]);
});

test('a watch that never opened is no fault of streams', () => {
  expect(
    explain(
      klog(
        'reflector.go:307] Failed to watch *v1.Pod: Get "https://k/api/v1/pods?watch=true": dial tcp 10.0.0.1:443: i/o timeout',
      ),
    ).outline,
  ).toEqual(['error api.unreachable']);
});
