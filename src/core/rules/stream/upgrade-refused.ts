import { ingressAnnotations, remediesFor, type Remedies } from '../../stream/remedies';
import { streamRule } from './stream-rule';

const REMEDIES: Remedies = {
  nginx: {
    title: 'pass the Upgrade headers on',
    detail: 'In the location block that proxies the API server.',
    settings:
      'proxy_http_version 1.1;\nproxy_set_header Upgrade $http_upgrade;\nproxy_set_header Connection $http_connection;',
  },
  'cloud load balancer': { title: 'use a TCP listener, or turn WebSockets on' },
  HAProxy: {
    title: 'pass TCP through',
    detail: 'Or remove any rule that deletes the Upgrade header.',
    settings: 'mode tcp',
  },
  'ingress-nginx': ingressAnnotations('speak HTTP/1.1 to the backend', { 'proxy-http-version': '1.1' }),
  Envoy: {
    title: 'allow upgrades',
    detail: 'In the HTTP connection manager.',
    settings: 'upgrade_configs:\n  - upgrade_type: websocket\n  - upgrade_type: spdy/3.1',
  },
};

/** A proxy strips Upgrade. A WebSocket watch shows it with no more rights than any watch. */
export const upgradeRefused = streamRule({ cause: 'stream.upgrade-refused', precedence: 8 }, ({ probe, route }) => {
  const check = probe?.checks.find(({ name, status = 0 }) => name === 'upgrade' && [200, 400, 426].includes(status));
  if (!check || !route) return undefined;
  return {
    severity: 'warning',
    certainty: check.status === 200 ? 'confirmed' : 'likely',
    brief: 'exec and port-forward cannot work',
    summary: 'A proxy does not pass Upgrade requests on, so kubectl exec, attach, cp and port-forward fail.',
    evidence: [
      {
        text: `A WebSocket watch was answered with ${check.status}, not 101`,
        origin: { type: 'request', url: route.server },
      },
    ],
    fixes: [
      ...remediesFor(route, REMEDIES),
      { title: 'On the client: use a context that reaches the API server directly' },
    ],
  };
});
