// The cures for faults that both a watch and a shell can meet.
import { ingressAnnotations, type Remedies } from './remedies';

export const UPGRADE_REMEDIES: Remedies = {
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

// The API server ends a watch within an hour by itself.
const patientIngress = ingressAnnotations('raise the timeouts', {
  'proxy-read-timeout': '3600',
  'proxy-send-timeout': '3600',
});
export const IDLE_REMEDIES: Remedies = {
  nginx: {
    title: 'raise the read timeout',
    detail: 'In the location block that proxies the API server.',
    settings: 'proxy_read_timeout 1h;\nproxy_send_timeout 1h;',
  },
  HAProxy: {
    title: 'raise the timeouts',
    detail: 'In the sections that serve the API. Where a tunnel timeout is set, it overrides the other two.',
    settings: 'timeout client 1h\ntimeout server 1h\ntimeout tunnel 1h',
  },
  'ingress-nginx': patientIngress,
  Rancher: patientIngress,
  Envoy: {
    title: 'raise the idle timeout',
    detail: 'In the route’s action.',
    settings: 'idle_timeout: 3600s\ntimeout: 0s',
  },
  'cloud load balancer': {
    title: 'raise the idle timeout',
    detail: 'These are the attributes on AWS (ALB, then NLB) and Azure.',
    settings: 'idle_timeout.timeout_seconds=3600\ntcp.idle_timeout.seconds=3600\nidleTimeoutInMinutes=30',
  },
};
