import { RESOLVE, testPullAnswers } from '../../harness/rules/images';

const HEAD = 'Head "https://reg.example/v2/corp/api/manifests/7":';

testPullAnswers('image.registry-unreachable', [
  `${RESOLVE} failed to do request: ${HEAD} dial tcp: lookup reg.example: no such host`,
  `${RESOLVE} failed to authorize: failed to fetch anonymous token: dial tcp 192.0.2.9:443: i/o timeout`,
  `${RESOLVE} ${HEAD} tls: failed to verify certificate: x509: certificate signed by unknown authority`,
  `${RESOLVE} ${HEAD} x509: certificate has expired or is not yet valid`,
  `${RESOLVE} ${HEAD} http: server gave HTTP response to HTTPS client`,
  'pinging container registry reg.example: Get "https://reg.example/v2/": dial tcp 192.0.2.9:443: connect: connection refused',
  'Get https://reg.example/v2/: net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)',
  'rpc error: code = Unknown desc = context deadline exceeded',
]);
