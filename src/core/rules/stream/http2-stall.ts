import { endsWithPing, holdsIn } from '../../analysis/disconnects/holds';
import { lateExits, silentWaits } from '../../analysis/disconnects/rollout-waits';
import { sampleEvidence, seconds } from '../../analysis/streams/describe';
import type { StreamSet } from '../../analysis/streams/measure';
import { POLL_INSTEAD, remediesFor, type Remedies } from '../../analysis/streams/remedies';
import type { Detection } from '../../model/detection';
import type { Fix } from '../../model/finding';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { lineEvidence, PROBE, textDetection } from './from-text';
import { deliveriesOn } from './held';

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

const SPEAK_HTTP1: Fix = {
  title: 'On the client: make kubectl speak HTTP/1.1',
  detail: 'Set this in its environment.',
  settings: 'DISABLE_HTTP2=1',
};

/** A proxy holds headers or events back on HTTP/2 only, which is what kubectl speaks. */
export const http2Stall = streamRule(
  {
    cause: 'stream.http2-stall',
    about: {
      when: 'Headers or events are held on HTTP/2 only. In text: a watch’s headers, or the exit of a finished `rollout status`, wait for kubectl’s PING at 30 s. A `rollout status` with no output beside a proxy’s configuration is only an `info` lead.',
    },
    tier: 'watch-stalled',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet): StreamFault | undefined {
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
    fixes: [...remediesFor(set.route, REMEDIES), SPEAK_HTTP1, POLL_INSTEAD],
  };
}

function inText(world: World): Detection[] {
  const held = holdsIn(world).filter(({ cause }) => cause === 'http2-stall');
  const stalls = held.length > 0 ? held : lateExits(world);
  if (stalls.length === 0) return leads(world);
  return stalls.map(({ line, ms }) =>
    textDetection(
      world,
      { line },
      {
        certainty: held.length > 0 && endsWithPing(ms) ? 'likely' : 'possible',
        brief: `the watch stalled for ${seconds(ms)}`,
        summary: `The client waited ${seconds(ms)} for an answer that a server sends at once, as it does behind a proxy that holds watches back on HTTP/2.`,
        evidence: [
          lineEvidence(line),
          ...(endsWithPing(ms)
            ? [{ text: 'kubectl sends a PING after 30 s, and its answer flushes what nginx holds' }]
            : []),
        ],
        toSettle: `A proxy that buffers HTTP/1.1 too would look much the same. ${PROBE}`,
        measured: { seconds: Math.round(ms / 1000) },
        fixes: [...remediesFor(undefined, REMEDIES), SPEAK_HTTP1, POLL_INSTEAD],
      },
    ),
  );
}

function leads(world: World): Detection[] {
  return silentWaits(world).map(({ command, proxyConfig }) => ({
    subject: null,
    severity: 'info',
    certainty: 'possible',
    brief: 'if this hangs, a proxy may stall HTTP/2',
    summary:
      'This text proves nothing, but a rollout status that hangs behind a proxy may be a watch that is held back on HTTP/2.',
    evidence: [lineEvidence(command), lineEvidence(proxyConfig, 'a proxy’s configuration')],
    toSettle: PROBE,
    fixes: [{ title: 'Probe the watch streams', detail: PROBE }, SPEAK_HTTP1, POLL_INSTEAD],
  }));
}
