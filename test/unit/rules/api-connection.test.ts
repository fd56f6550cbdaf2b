// Wordings are those of the clients named, with addresses and names of our own.
import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

const PODS = '/api/v1/namespaces/shop/pods';
const python = (host: string, port: number, cause: string, path = PODS) =>
  `urllib3.exceptions.MaxRetryError: HTTPSConnectionPool(host='${host}', port=${port}): Max retries exceeded with url: ${path} (Caused by ${cause})`;
const REFUSED = `NewConnectionError('<urllib3.connection.HTTPSConnection object at 0x7f>: Failed to establish a new connection: [Errno 111] Connection refused')`;
const FABRIC8 =
  'io.fabric8.kubernetes.client.KubernetesClientException: Operation: [list]  for kind: [Pod]  with name: [null]  in namespace: [shop]  failed.';
const NODE_FRAME =
  '    at Request.callback (/app/node_modules/@kubernetes/client-node/dist/gen/api/coreV1Api.js:91:21)';

const HITS: Record<string, Record<string, string>> = {
  'no-kubeconfig': {
    kubectl: 'The connection to the server localhost:8080 was refused - did you specify the right host or port?',
    'kubectl on Windows':
      'Unable to connect to the server: dial tcp [::1]:8080: connectex: No connection could be made because the target machine actively refused it.',
    Helm: 'Error: Kubernetes cluster unreachable: Get "http://localhost:8080/version": dial tcp 127.0.0.1:8080: connect: connection refused',
    Terraform: 'Error: Get "http://localhost/api/v1/namespaces/shop": dial tcp [::1]:80: connect: connection refused',
    'Terraform’s Helm':
      'Error: Kubernetes cluster unreachable: invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable',
    Python: 'kubernetes.config.config_exception.ConfigException: Invalid kube-config file. No configuration found.',
    'Python with nothing loaded': python('localhost', 80, REFUSED, '/version'),
    Go: 'Error: unable to load in-cluster configuration, KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT must be defined',
    Node: `Error: connect ECONNREFUSED 127.0.0.1:8080\n${NODE_FRAME}`,
    'Helm with a wrong context': 'Error: Kubernetes cluster unreachable: context "prod" does not exist',
    k3s: 'error: error loading config file "/etc/rancher/k3s/k3s.yaml": open /etc/rancher/k3s/k3s.yaml: permission denied',
  },
  unreachable: {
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
  },
  'service-ip-unreachable': {
    Go: `F0301 10:00:00.000000       1 main.go:40] Get "https://10.96.0.1:443${PODS}": dial tcp 10.96.0.1:443: i/o timeout`,
    'an unusual range':
      'E0301 10:00:00.000000       1 main.go:40] Get https://10.71.8.1:443/api/v1/nodes: dial tcp 10.71.8.1:443: getsockopt: no route to host',
    IPv6: 'Get "https://[fd00:10:96::1]:443/api?timeout=32s": dial tcp [fd00:10:96::1]:443: connect: network is unreachable',
    Calico:
      'plugin type="calico" failed (add): error getting ClusterInformation: Get "https://[10.43.0.1]:443/apis/crd.projectcalico.org/v1/clusterinformations/default": dial tcp 10.43.0.1:443: connect: connection refused',
    Python: python('172.20.0.1', 443, REFUSED),
    Java: 'java.net.ConnectException: Failed to connect to kubernetes.default.svc/10.0.0.1:443',
    nc: 'nc: connect to 10.96.0.1 port 443 (tcp) failed: Connection timed out',
  },
  'tls-untrusted': {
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
  },
  'tls-name-mismatch': {
    kubectl: 'Unable to connect to the server: x509: certificate is valid for 10.96.0.1, 192.0.2.7, not 203.0.113.9',
    Python: python(
      'cp.example',
      443,
      `SSLError(SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: Hostname mismatch, certificate is not valid for 'cp.example'."))`,
    ),
    Java: `${FABRIC8}\nCaused by: javax.net.ssl.SSLPeerUnverifiedException: Hostname cp.example not verified:`,
    Node: `Error [ERR_TLS_CERT_ALTNAME_INVALID]: Hostname/IP does not match certificate's altnames: IP: 203.0.113.9 is not in the cert's list: 10.96.0.1\n${NODE_FRAME}`,
  },
  'cert-expired': {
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
  },
};

describe.each(Object.entries(HITS))('api.%s', (cause, wordings) => {
  test.each(Object.entries(wordings))('%s', (_, text) => {
    expect(explain(text).outline).toEqual([`error api.${cause}`]);
  });
});

test.each([
  ['a database', 'dial tcp 10.96.4.20:5432: connect: connection refused'],
  [
    'an application on 8080',
    'Get "http://localhost:8080/api/v1/orders": dial tcp 127.0.0.1:8080: connect: connection refused',
  ],
  ['Node, with no client in sight', 'Error: connect ECONNREFUSED 127.0.0.1:8080'],
  ['Redis beside a Kubernetes client', `Error: connect ECONNREFUSED 10.0.3.4:6379\n${NODE_FRAME}`],
  [
    'a probe of the API server',
    'Liveness probe failed: Get "https://192.0.2.7:6443/livez": dial tcp 192.0.2.7:6443: connect: connection refused',
  ],
  [
    'a registry',
    'Failed to pull image "reg.example/app:1": Get "https://reg.example/v2/": x509: certificate signed by unknown authority',
  ],
  ['a payment service', 'Post "https://pay.example/charge": x509: certificate has expired or is not yet valid'],
  [
    'a database’s certificate',
    'Error: self signed certificate in certificate chain\n    at Client.connect (/app/node_modules/postgres/index.js:3:1)',
  ],
  ['curl to a website', '$ curl https://shop.example\ncurl: (60) SSL certificate problem: self-signed certificate'],
  [
    'a fallback',
    'W0301 10:00:00.000000       1 main.go:9] unable to load in-cluster configuration, trying the kubeconfig',
  ],
  ['prose', 'I keep getting x509: certificate signed by unknown authority from the Kubernetes API.'],
  ['a question', 'Why does dial tcp 10.96.0.1:443 time out?'],
])('says nothing of the API for %s', (_, text) => {
  expect(explain(text).outline.filter((line) => line.includes(' api.'))).toEqual([]);
});

test('a TLS error that names no server is only possible', () => {
  const { findings, outline } = explain('(node:12) Warning: Error: unable to get local issuer certificate');
  expect(outline).toEqual(['warning api.tls-untrusted']);
  expect(findings[0]?.certainty).toBe('possible');
});

test('a refusal that the log outlives is history', () => {
  const { outline } = explain(
    'E0301 10:00:00.000000     812 reflector.go:138] Failed to list *v1.Node: Get "https://192.0.2.7:6443/api/v1/nodes": dial tcp 192.0.2.7:6443: connect: connection refused',
    'I0301 10:00:09.000000     812 kubelet_node_status.go:73] "Successfully registered node" node="n1"',
  );
  expect(outline).toEqual(['info api.unreachable']);
});

test.each([
  [HITS.unreachable?.Java, 'The API server at 192.0.2.7:8443 cannot be reached.'],
  [
    HITS['tls-name-mismatch']?.kubectl,
    'The API server’s certificate is for 10.96.0.1, 192.0.2.7, and not for 203.0.113.9.',
  ],
  [HITS['tls-name-mismatch']?.Node, 'The API server’s certificate is for 10.96.0.1, and not for 203.0.113.9.'],
  [HITS['cert-expired']?.['the API server'], 'A client’s certificate expired on 2026-02-27T08:00:00Z.'],
  [
    'Unable to connect to the server: x509: certificate has expired or is not yet valid: current time 2026-03-01T10:00:00Z is before 2026-03-01T11:00:00Z',
    'The API server’s certificate is not valid until 2026-03-01T11:00:00Z, so a clock is probably wrong.',
  ],
  [
    'Unable to connect to the server: x509: certificate signed by unknown authority (possibly because of "crypto/rsa: verification error" while trying to verify candidate authority certificate "kubernetes")',
    'The API server’s certificate is signed by another authority named "kubernetes" than the one that the client trusts.',
  ],
])('gives the specifics of %s', (text = '', summary) => {
  expect(explain(text).findings.map((finding) => finding.summary)).toEqual([summary]);
});
