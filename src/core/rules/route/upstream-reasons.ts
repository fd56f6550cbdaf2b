// What proxies' reasons mean. Capitals are Envoy's response flags and HAProxy's termination states.
import type { Fix } from '../../model/finding';

type Reason = readonly [words: RegExp, brief: string, fix: Fix];

function annotate(title: string, setting: string): Fix {
  return { title, detail: 'For ingress-nginx, on the Ingress.', settings: `nginx.ingress.kubernetes.io/${setting}` };
}

/** The first that fits counts. */
export const REASONS: readonly Reason[] = [
  [
    /too big header/,
    'the response’s headers exceed its buffer',
    annotate('Raise the proxy’s header buffer, or send smaller cookies', 'proxy-buffer-size: "32k"'),
  ],
  [/too large/, 'the request’s body exceeds its limit', annotate('Raise the limit', 'proxy-body-size: "50m"')],
  [
    /x509|certificate|CERTIFICATE/,
    'it does not accept the backend’s certificate',
    { title: 'Give the proxy the CA and the server name of the backend’s certificate' },
  ],
  [
    /SSL|TLS|tls: |no valid HTTP|invalid header|protocol.error|malformed HTTP|\bUPE\b| PH/,
    'it and the backend speak different protocols',
    annotate('Tell the proxy what that port speaks: HTTP, HTTPS or gRPC', 'backend-protocol: "HTTPS"'),
  ],
  [
    /overflow|\bUO\b| sQ/,
    'its limit on connections to the backend is reached',
    { title: 'Add replicas, or raise the limit, such as a DestinationRule’s connectionPool' },
  ],
  [
    /no live|no healthy|no server|NO_LIVE|pick_backend|Target\.|Health checks|\bUH\b/,
    'no backend passes its health check',
    {
      title:
        'Check that the Service has ready pods, and that the proxy’s health check has a path and port that answer 200',
    },
  ],
  [
    /(?:timed out|timeout).*connecting|dial tcp.*timeout|connection.timeout|[Nn]o route to host|unreachable|error:.11[03]\b| sC/,
    'it cannot reach the backend',
    { title: 'Allow traffic from the proxy to the pods’ port, in NetworkPolicies, security groups and between nodes' },
  ],
  [
    /refused|connect\(\)|connection.failure|connect_to_backend|\bUF\b| SC/,
    'the backend does not take the connection',
    {
      title:
        'Make the Service’s targetPort the port that the pod listens on, at 0.0.0.0, and give the pod a readiness probe',
    },
  ],
  [
    /timed.out|timeout|\bUT\b| sH/i,
    'the backend does not answer in time',
    annotate('Find why the request is slow, or raise the proxy’s timeout', 'proxy-read-timeout: "300"'),
  ],
  [
    /closed|termination|reset by|remote.reset|EOF|[Bb]roken pipe|\bU[CR]\b| SH/i,
    'the backend closes the connection before it answers',
    {
      title: 'Keep the backend’s idle connections open longer than the proxy does',
      detail:
        'If it happens only in rollouts, add a preStop sleep. If on every request, look for a crash or for TLS on that port.',
    },
  ],
];

export const NO_REASON: Reason = [
  /$/,
  'it gets no good answer from the backend',
  { title: 'Read the proxy’s error log at that time, and list the backend’s pods: kubectl get endpointslices' },
];
