// What proxies and ingress controllers say of a Service that they cannot route to.
import { activeMatches } from './active-matches';
import type { Address } from './calls/connection-errors';
import type { Message } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { messagePattern } from '../patterns/message-pattern';
import type { World } from '../world/world';

const EMPTY_BACKEND = messagePattern([
  ['API server', /no endpoints available for service \\?"/, 'no endpoints available for service "till"'],
  ['ingress-nginx', /" does not have any active Endpoint/, 'Service "shop/till" does not have any active Endpoint.'],
  ['Traefik', /Skipping service: no endpoints found/, 'level=error msg="Skipping service: no endpoints found"'],
  [
    'Traefik',
    /Cannot create service(?:: | error=")(?:subset|endpoints) not found/,
    'level=error msg="Cannot create service: subset not found"',
  ],
  [
    'Traefik',
    /(?:error|msg)(?:="|":")(?:subset not|endpoints not|no servers) found for \S{1,63}\//,
    'ERR error="no servers found for shop/till"',
  ],
  [
    'Traefik',
    /msg="Endpoints not (?:available|found) for /,
    'level=warning msg="Endpoints not available for shop/till"',
  ],
  [
    'Istio',
    /" 503 UH .{0,600} outbound\|\d{1,5}\|/,
    '"GET / HTTP/1.1" 503 UH no_healthy_upstream - "-" outbound|80||till.shop.svc.cluster.local',
  ],
]);

const NAME = String.raw`[a-z\d-]{1,63}`;
const NAMINGS = [
  String.raw`for service \\?"(?:https?:)?(?<name>${NAME})`,
  String.raw`(?:[Ss]ervice "|(?:found|available) for |not found: )(?<namespace>${NAME})/(?<name>${NAME})`,
  String.raw`(?:endpoints|services|Service) "(?<name>${NAME})" not found`,
  String.raw`\bserviceName(?:=|":")(?<name>${NAME})`,
  String.raw`outbound\|\d{1,5}\|[\w-]{0,63}\|(?<name>${NAME})\.(?<namespace>${NAME})\.svc\b`,
].map((source) => new RegExp(source));
const NAMESPACE_FIELD = new RegExp(String.raw`\bnamespace(?:=|":")(${NAME})`);
const UPSTREAM =
  /(?:upstream: "\w{1,8}:\/\/|(?:Gateway|Timeout).{1,15}dial tcp |upstream_host": ?"|" "(?=\d))([\w.-]{1,253}):(\d{1,5})/;

export function serviceIn(text: string): ObjectRef | undefined {
  const { name, namespace = NAMESPACE_FIELD.exec(text)?.[1] } =
    NAMINGS.map((naming) => naming.exec(text)?.groups).find(Boolean) ?? {};
  return name ? { kind: 'Service', namespace, name } : undefined;
}

export function emptyBackends(world: World): { message: Message; service: ObjectRef }[] {
  return activeMatches(world, EMPTY_BACKEND).flatMap(({ message }) => {
    const service = serviceIn(message.text);
    return service ? { message, service } : [];
  });
}

/** The backend that nginx, Traefik or Envoy tried. */
export function upstreamIn(text: string): Address | undefined {
  const [, host, port] = UPSTREAM.exec(text) ?? [];
  return host ? { host, port: Number(port) } : undefined;
}
