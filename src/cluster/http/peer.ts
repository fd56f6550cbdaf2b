import { TLSSocket } from 'node:tls';
import type { Route } from '../../core/model/stream';
import { objectOf, stringOf } from '../../core/util/json';
import type { Reply } from './request';

/** Only these are kept: others may hold a session's cookie. */
const TELLING_HEADERS = ['server', 'via', 'x-api-cattle-auth', 'x-envoy-upstream-service-time'];

/** Who gave a reply, as far as it shows. */
export function peerOf({ headers, socket }: Reply): Pick<Route, 'address' | 'headers' | 'tlsVersion' | 'certificate'> {
  const told = TELLING_HEADERS.flatMap((name) =>
    headers[name] ? [[name, String(headers[name]).slice(0, 100)] as const] : [],
  );
  const seen = { address: socket?.remoteAddress, headers: Object.fromEntries(told) };
  if (!(socket instanceof TLSSocket)) return seen;
  const { subject, issuer, valid_to: expires } = socket.getPeerCertificate();
  const nameIn = (party: unknown): string => stringOf(objectOf(party).CN) ?? stringOf(objectOf(party).O) ?? 'unnamed';
  const certificate = expires ? { subject: nameIn(subject), issuer: nameIn(issuer), expires } : undefined;
  return { ...seen, tlsVersion: socket.getProtocol() ?? undefined, certificate };
}
