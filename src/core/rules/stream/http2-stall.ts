import { sampleEvidence } from '../../stream/describe';
import { POLL_INSTEAD, remediesFor, type Remedies } from '../../stream/remedies';
import { deliveriesOn } from './held';
import { streamRule } from './stream-rule';

const ingressWithoutHttp2 = {
  title: 'turn HTTP/2 off',
  detail: 'In the ingress controller’s ConfigMap. It applies to every host.',
  settings: 'use-http2: "false"',
};
const REMEDIES: Remedies = {
  nginx: [
    {
      title: 'turn HTTP/2 off for this server',
      detail: 'Take http2 off every listen line of this port. From nginx 1.25.1, set "http2 off;" too.',
      settings: 'listen 443 ssl;',
    },
    {
      title: 'or keep HTTP/2, and have TLS send at once',
      detail: 'In the server block. nginx leaves the headers in its TLS buffer; this costs throughput on large lists.',
      settings: 'ssl_buffer_size 1;',
    },
  ],
  'ingress-nginx': ingressWithoutHttp2,
  Rancher: ingressWithoutHttp2,
  HAProxy: { title: 'offer only HTTP/1.1', detail: 'On the bind line.', settings: 'alpn http/1.1' },
  Envoy: {
    title: 'offer only HTTP/1.1',
    detail: 'In the listener’s TLS context.',
    settings: 'alpn_protocols: [http/1.1]',
  },
  'cloud load balancer': { title: 'turn HTTP/2 off on the listener, or use a TCP listener' },
};

/** A proxy holds headers or events back on HTTP/2 only, which is what kubectl speaks. */
export const http2Stall = streamRule({ cause: 'stream.http2-stall', precedence: 5 }, (set) => {
  const { held, holdsEvents } = deliveriesOn(set, 'h2');
  const control = deliveriesOn(set, 'http/1.1');
  if (held.length === 0 || control.held.length > 0 || control.isPending) return undefined;
  const sameTests = control.prompt.filter(({ test }) => held.some((stream) => stream.test === test));
  return {
    severity: 'error',
    certainty: sameTests.length > 0 ? 'confirmed' : 'possible',
    brief: 'watches stall on HTTP/2',
    summary: `A proxy holds ${holdsEvents ? 'updates' : 'the answer to a quiet watch'} back on HTTP/2 only, so kubectl hangs although the cluster is done.`,
    evidence: [...sampleEvidence(set, held), ...sampleEvidence(set, sameTests)],
    toSettle: sameTests.length > 0 ? undefined : 'HTTP/1.1 could not be measured. Probe again.',
    fixes: [
      ...remediesFor(set.route, REMEDIES),
      {
        title: 'On the client: make kubectl speak HTTP/1.1',
        detail: 'Set this in its environment.',
        settings: 'DISABLE_HTTP2=1',
      },
      POLL_INSTEAD,
    ],
  };
});
