import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { failedCalls } from '../../analysis/calls/failed-calls';
import { isOfApi } from '../../analysis/calls/peer';
import { isRelayed } from '../../analysis/calls/relayed';
import { namesStreamUrl } from '../../analysis/disconnects/wordings';
import { messageEvidence, quote } from '../../analysis/evidence';
import { emptyBackends, upstreamIn } from '../../analysis/proxy-errors';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped } from '../../util/format';
import { backendsOf, resolveAddress } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { NO_REASON, REASONS } from './upstream-reasons';

/** Each row matches the proxy's reason, which the summary quotes. */
const PROXY_ERROR = messagePattern([
  [
    'nginx',
    /(?<=\*\d{1,12} )[^,]{1,300} while (?:connecting to|SSL handshaking to|reading response header from|sending request to) upstream/,
    '[error] 7#7: *4 connect() failed (111: Connection refused) while connecting to upstream, client: 10.1.0.4',
  ],
  [
    'nginx',
    /upstream (?:sent too big header|prematurely closed connection while reading response|timed out \(\d{1,5}: [\w ]{1,30}\) while reading response)/,
    'upstream sent too big header while reading response header from upstream',
  ],
  ['nginx', /client intended to send too large (?:chunked )?body/, 'client intended to send too large body: 2 bytes'],
  [
    'Envoy',
    /upstream connect error or disconnect\/reset before headers[^"]{0,300}/,
    'upstream connect error or disconnect/reset before headers. reset reason: connection termination',
  ],
  ['Envoy', /(?:^|: ?|= |")(?:no healthy upstream|upstream request timeout)\b/, 'no healthy upstream'],
  [
    'Envoy',
    /HTTP\/[\d.]{1,3}" 50[234] (?:U[A-Z]{1,3}|NC)\b\S{0,20} \S{1,200}/,
    '"GET / HTTP/2" 504 UT response_timeout',
  ],
  ['Envoy', /"response_flags": ?"U[CFHOT]\b[A-Z,]{0,20}"/, '{"response_code":503,"response_flags":"UF,URX"}'],
  [
    'Traefik',
    /(?:502 Bad Gateway|504 Gateway Timeout|500 Internal Server Error)(?:' caused by: | error="|","error":")[^"]{1,300}/,
    'DBG 502 Bad Gateway error="dial tcp 10.1.0.9:80: connect: connection refused"',
  ],
  [
    'HAProxy',
    / 50[234] \d{1,9} - - (?:[sS][CHQ]|PH)[\w-]{2} /,
    'web till/a 0/0/-1/-1/3 503 217 - - SC-- 1/1/0/0/3 0/0',
  ],
  ['HAProxy', /backend '?\S{1,200} has no server available/, "[ALERT] (9) : backend 'till' has no server available!"],
  [
    'Google Cloud',
    /failed_to_(?:pick|connect_to)_backend|backend_connection_closed_before_data|statusDetails\W{1,4}backend_timeout/,
    'statusDetails: "failed_to_pick_backend"',
  ],
  [
    'AWS',
    /Target\.(?:ResponseCodeMismatch|FailedHealthChecks|Timeout)\b|Health checks failed with these codes: \S{1,20}/,
    '"Reason": "Target.ResponseCodeMismatch"',
  ],
  ['Azure', /ERRORINFO_UPSTREAM_[A-Z_]{1,40}/, 'error_info: ERRORINFO_UPSTREAM_NO_LIVE'],
]);
/** These give a status and no reason. */
const BAD_STATUS = messagePattern([
  ['a proxy’s page', /<h1>50[24] (?:Bad Gateway|Gateway Time-?out)|<h1>503 Service Temporarily/, '<h1>502 Bad Gateway'],
  [
    'ingress-nginx',
    /" 50[24] \d{1,9} ".{1,900}" \d{1,9} [\d.]{1,10} \[[\w.-]{1,200}\] \[/,
    '"GET / HTTP/1.1" 502 150 "-" "curl" 80 0.001 [shop-till-80] [] 10.1.0.9:80',
  ],
  ['Traefik', /" 50[24] \d{1,9} .{1,900}@kubernetes/, '"GET / HTTP/1.1" 502 11 "-" "-" 4 "shop-web@kubernetes"'],
]);
/** A registry's or a repository's proxy, or a client that left. */
const OF_OTHERS = /\bpull(?:ing)? |ErrImagePull|probe failed|client disconnected|context canceled/;
/** Any busy proxy logs the odd failure. */
const REPEATS = 3;
const SCRAP_LINES = 15;

export const upstreamError: Rule = {
  cause: 'route.upstream-error',
  about: {
    when: 'nginx, Envoy, Traefik, HAProxy or a cloud’s load balancer answers with an error of its own, such as 502 or 504. Gives the proxy’s reason, and the setting that goes with it.',
    notFor: 'A proxy in front of the API server or a registry, or one 502 in a long access log.',
  },
  explains: POD_EFFECTS,
  replaces: ['container.dependency-unreachable'],
  followsOutage: true,
  detect(world) {
    const reasons = said(world, PROXY_ERROR);
    if (reasons.length > 0) return reasons;
    const statuses = said(world, BAD_STATUS);
    const times = activeMatches(world, BAD_STATUS).reduce((sum, { message }) => sum + (message.count ?? 1), 0);
    return statuses
      .filter(({ output }) => times >= REPEATS || (output?.lines ?? 0) <= SCRAP_LINES)
      .map((each): Detection => ({ ...each, severity: 'warning', tier: 'bare-symptom' }));
  },
};

function said(world: World, pattern: typeof PROXY_ERROR): Detection[] {
  const matches = activeMatches(world, pattern);
  if (matches.length === 0) return [];
  // These are followed to a Service by other rules.
  const placed = new Set([
    ...emptyBackends(world).map(({ message }) => message),
    ...failedCalls(world).flatMap(({ message, service }) => (service ? [message] : [])),
  ]);
  const isOwn = (message: Message): boolean =>
    !placed.has(message) && !isOfApi(world, message) && ![isRelayed, namesStreamUrl].some((is) => is(message.text));
  return matches.flatMap(({ message, match }) =>
    isOwn(message) && !OF_OTHERS.test(message.text)
      ? describe(world, message, pattern === PROXY_ERROR ? match[0] : '')
      : [],
  );
}

function describe(world: World, message: Message, words: string): Detection {
  const [, brief, fix] = REASONS.find(([pattern]) => pattern.test(words)) ?? NO_REASON;
  const address = upstreamIn(message.text);
  const target = address && resolveAddress(world, address.host)?.ref;
  const backend = target ? world.rolloutOf(target).name : address && `${address.host}:${address.port}`;
  const { subject, container, output, severity } = attribute(world, message);
  return {
    subject,
    container,
    output,
    variant: brief,
    severity,
    tier: 'secondary',
    certainty: 'confirmed',
    brief,
    summary: `A proxy fails requests${backend ? ` to ${backend}` : ''}: ${brief}${words && ` (${clipped(quote(words.replace(/^\W+/, '')), 240)})`}.`,
    evidence: [messageEvidence(message)],
    reliesOn: target ? (target.kind === 'Service' ? backendsOf(world, target) : [target]) : [],
    fixes: [fix],
  };
}
