// What proxies and API servers log of a stream once it is over.
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Disconnect } from './client-errors';
import { isFirstSaying, linesShowing, type Line } from './lines';
import { askedMs, durationMs } from './requests';
import { namesStreamUrl, type DisconnectType } from './wordings';

/** In the data phase, a timeout on the client's or the server's side, or the server's reset. */
const HAPROXY = messagePattern(/(?: cD | sD | SD | cD--| sD--| SD--) ?\d{1,6}\/\d{1,6}\//);
const HAPROXY_TOTAL = /\/\+?(\d{1,9}) (?:\d{3} )?\+?\d{1,12} (?:- - )?[csS]D/;
const API_BACKEND = /kube-?api|api-?server|k8s|kubernetes|openshift-api|control-?plane|6443/i;

const WATCH_SERVED = messagePattern(
  /(?:\?watch=|&watch=)(?:true|1)\S{0,600}(?: HTTP\/[\d.]{1,3}" 200 |: \(|" latency=")/,
);
const ENVOY = /" 200 (SI|UT|DT|UMSDR) \D{0,120}\d+ \d+ (\d+) /;
/** The API server's two forms, and ingress-nginx's. */
const LATENCY = /: \(([\d.hmsµ]{2,30})\) 200|latency="([\d.hmsµ]{2,30})"|" \d{1,9} (\d{1,6}\.\d{3}) \[/;

export function proxyDisconnects(world: World): Disconnect[] {
  const ofHaproxy = linesShowing(world, HAPROXY)
    .filter(({ text }) => (text.includes(' HTTP/') ? namesStreamUrl(text) : API_BACKEND.test(text)))
    .map((line) => ended(line.text.includes(' SD') ? 'cut' : 'idle', line, Number(HAPROXY_TOTAL.exec(line.text)?.[1])));
  const served = linesShowing(world, WATCH_SERVED).filter(({ text }) => namesStreamUrl(text));
  return [...ofHaproxy, ...served.flatMap(ofServed)];
}

function ofServed(line: Line): Disconnect[] {
  const [, flag, total] = ENVOY.exec(line.text) ?? [];
  if (flag) return [ended(flag === 'SI' ? 'idle' : 'lifetime', line, Number(total))];
  const [, ...forms] = LATENCY.exec(line.text) ?? [];
  const latency = forms.find(Boolean);
  const ageMs = latency ? durationMs(latency) : Infinity;
  const isEarly = isFirstSaying(line) && ageMs < (askedMs(line.text) ?? 0) - 2000;
  return isEarly ? [{ how: 'early', line, ageMs }] : [];
}

function ended(how: DisconnectType, line: Line, ageMs: number): Disconnect {
  return { how, line, at: line.at, ageMs: isFirstSaying(line) && ageMs > 0 ? ageMs : undefined };
}
