import { sampleEvidence } from '../../stream/describe';
import { ingressAnnotations, POLL_INSTEAD, remediesFor, type Remedies } from '../../stream/remedies';
import { deliveriesOn } from './held';
import { streamRule } from './stream-rule';

const unbufferedIngress = ingressAnnotations('turn buffering off', { 'proxy-buffering': 'off' });
const REMEDIES: Remedies = {
  nginx: {
    title: 'turn buffering off',
    detail: 'In the location block that proxies the API server.',
    settings: 'proxy_http_version 1.1;\nproxy_buffering off;',
  },
  'ingress-nginx': unbufferedIngress,
  Rancher: unbufferedIngress,
  HAProxy: {
    title: 'do not compress this backend',
    detail: 'Remove its compression lines, or pass TCP through.',
    settings: 'mode tcp',
  },
  Envoy: { title: 'take the compressor and any filter that reads response bodies off this route' },
  'cloud load balancer': {
    title: 'use a TCP listener',
    detail: 'HTTP gateways and firewalls that inspect responses buffer them.',
  },
};

/** A proxy holds a watch's headers or events back, on HTTP/1.1 too. */
export const buffered = streamRule({ cause: 'stream.buffered', precedence: 3 }, (set) => {
  const { held, holdsEvents } = deliveriesOn(set, 'http/1.1');
  if (held.length < (set.probe ? 1 : 2)) return undefined;
  return {
    severity: 'error',
    certainty: held.length > 1 ? 'confirmed' : 'likely',
    brief: 'a proxy buffers watches',
    summary: `A proxy holds ${holdsEvents ? 'updates' : 'the answer to a watch'} back until its buffer fills or the stream ends, so watches seem to hang.`,
    evidence: sampleEvidence(set, [...held, ...deliveriesOn(set, 'h2').held]),
    fixes: [...remediesFor(set.route, REMEDIES), POLL_INSTEAD],
  };
});
