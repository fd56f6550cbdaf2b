// TLS and HTTP, over a connection that a vantage has made.
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { checkServerIdentity, connect, type TLSSocket } from 'node:tls';
import type { Target } from '../../core/analysis/request-path/layout';
import type { Outcome } from '../../core/analysis/request-path/results';
import { messageOf } from '../../core/model/input-error';
import type { Connection } from './vantage';

const WAIT_MS = 4000;

/** `host` is a name that the certificate must cover. Who has signed it is not judged: each caller trusts its own. */
export function testTls(connection: Connection, host: string | undefined, now: number): Promise<Outcome> {
  const { from } = connection;
  return within(connection, async (signal) => {
    const socket = secured(connection, host);
    try {
      await once(socket, 'secureConnect', { signal });
    } catch (error) {
      if (!/wrong version number|packet length too long/.test(messageOf(error))) throw error;
      return { type: 'refused', from, detail: 'answers without TLS' };
    }
    const certificate = socket.getPeerCertificate();
    const expires = new Date(certificate.valid_to);
    const day = expires.toISOString().slice(0, 10);
    if (expires.getTime() < now) return { type: 'failed', from, detail: `has a certificate that expired on ${day}` };
    if (host && checkServerIdentity(host, certificate))
      return { type: 'failed', from, detail: `has a certificate that is not for ${host}` };
    return { type: 'ok', from, detail: `${socket.getProtocol()}, with a certificate that expires on ${day}` };
  });
}

/** As the kubelet's probe, it takes any status below 400. The body is not read. */
export function testReadiness(
  connection: Connection,
  ip: string,
  { port, path, isTls }: NonNullable<Target['readiness']>,
): Promise<Outcome & { status?: number }> {
  return within(connection, async (signal) => {
    const createConnection = (): Socket => (isTls ? secured(connection) : (connection as unknown as Socket));
    const headers = { 'user-agent': 'watchglass', accept: '*/*' };
    const sent = request({ host: ip, port, path: path.replace(/^\/?/, '/'), headers, createConnection });
    const [{ statusCode: status = 0 }] = (await once(sent.on('error', () => {}).end(), 'response', { signal })) as [
      IncomingMessage,
    ];
    const detail = `GET :${port}${path.replace(/\?.*/, '')} answers ${status}`;
    return { type: status < 400 ? 'ok' : 'failed', from: connection.from, detail, status };
  });
}

function secured(socket: Connection, host?: string): TLSSocket {
  const servername = host && !isIP(host) ? host : undefined;
  return connect({ socket, servername, rejectUnauthorized: false }).on('error', () => {});
}

async function within<T extends Outcome>(
  connection: Connection,
  test: (signal: AbortSignal) => Promise<T>,
): Promise<T | Outcome> {
  const signal = AbortSignal.timeout(WAIT_MS);
  try {
    return await test(signal);
  } catch (error) {
    if (signal.aborted) return { type: 'unknown', from: connection.from, detail: `no answer in ${WAIT_MS / 1000} s` };
    return { type: 'unknown', from: connection.from, detail: messageOf(connection.errored ?? error) };
  } finally {
    connection.destroy();
  }
}
