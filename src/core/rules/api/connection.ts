import { activeMatches } from '../../analysis/active-matches';
import {
  isFallbackAddress,
  isServiceAddress,
  NOT_CONNECTED,
  wayOf,
  type Address,
  type Way,
} from '../../analysis/calls/connection-errors';
import { dialled, peerOf } from '../../analysis/calls/peer';
import type { Message } from '../../model/facts';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';

export interface FailedConnection {
  message: Message;
  to: 'fallback' | 'service' | 'server';
  address?: Address;
  way?: Way;
  /** The message itself says that the API server was meant. */
  isSure: boolean;
}

/** The connection was made, and another rule names what went wrong on it. */
const GOT_THROUGH =
  /x509: |tls: |SSL(?:Error|CertVerif| connection could not)|ertificate|provide credentials|Unauthorized|(?<!connect to the server: (?:Tunnel or SSL )?)[Ff]orbidden|invalid configuration|JWS signed token|no such file|does not exist|loading config|refresh token|oauth2: |status code|operation was canceled|connection lost|GOAWAY/;
/** These say that the server was not reached even where they do not say how. */
const GAVE_UP =
  /Unable to connect to the server: |cluster unreachable|Failed (?:to )?connect to|Cannot connect to|\(Connect\)|get CA certs|cluster agent to connect|upstream connection error|Unable to register node|\/leases\/\S{1,300}: EOF/;
/** A watch that the client's own deadline ended had connected. */
const OWN_DEADLINE = /curl: \(28\) Operation timed out|while reading body/;

const everyFailure = onceForEachWorld(read);

/** Attempts to reach the API server that failed, by where they went. */
export function failedConnections(world: World, to: FailedConnection['to']): FailedConnection[] {
  const all = everyFailure(world);
  const addressed = new Set(all.flatMap(({ message, address }) => (address ? [message.section] : [])));
  // A stack trace gives the address on one of its lines only.
  return all.filter((each) => each.to === to && (each.address || !addressed.has(each.message.section)));
}

function read(world: World): FailedConnection[] {
  return activeMatches(world, NOT_CONNECTED).flatMap(({ message }) => {
    const { text } = message;
    const way = wayOf(text);
    if (GOT_THROUGH.test(text.replace(/\/\S{1,400}|\*v\d\S{1,80}/g, '')) || OWN_DEADLINE.test(text)) return [];
    if (!way && !GAVE_UP.test(text)) return [];
    const peer = peerOf(world, message);
    if (peer !== 'named' && peer !== 'nearby') return [];
    const address = dialled(message);
    return { message, address, way, to: destinationOf(world, message, address), isSure: peer === 'named' };
  });
}

function destinationOf(world: World, { section, text }: Message, address?: Address): FailedConnection['to'] {
  // Rancher names the address that its agent would dial.
  if (!address || text.includes('cluster agent')) return 'server';
  const wasTyped = !section?.isLog && /localhost|127\.0\.0\.1/.test(section?.command ?? '');
  if (isFallbackAddress(address) && !wasTyped) return 'fallback';
  return isServiceAddress(world, address) ? 'service' : 'server';
}
