import { holdsIn } from '../../analysis/disconnects/holds';
import { sampleEvidence, seconds } from '../../analysis/streams/describe';
import type { StreamSet } from '../../analysis/streams/measure';
import { ingressAnnotations, POLL_INSTEAD, remediesFor, type Remedies } from '../../analysis/streams/remedies';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { lineEvidence, PROBE, textDetection } from './from-text';
import { deliveriesOn } from './held';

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
export const buffered = streamRule(
  {
    cause: 'stream.buffered',
    about: {
      when: 'Headers or events that were due at once are held on HTTP/1.1 too. In text: a trace in which a watch’s headers take 3 s or more.',
      notFor: 'A server that answers every request slowly.',
    },
    tier: 'watch-held',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet): StreamFault | undefined {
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
}

function inText(world: World): Detection[] {
  return holdsIn(world)
    .filter(({ cause }) => cause === 'buffered')
    .map(({ line, ms, isConclusive }) =>
      textDetection(
        world,
        { line },
        {
          certainty: isConclusive ? 'likely' : 'possible',
          brief: `a proxy held the watch for ${seconds(ms)}`,
          summary: `The answer to a watch took ${seconds(ms)} although a server sends it at once, so a proxy buffers watches.`,
          evidence: [lineEvidence(line)],
          toSettle: PROBE,
          measured: { seconds: Math.round(ms / 1000) },
          fixes: [...remediesFor(undefined, REMEDIES), POLL_INSTEAD],
        },
      ),
    );
}
