import http from 'node:http';
import https from 'node:https';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { messageOf } from '../../core/model/input-error';
import type { Cluster } from '../auth/cluster';
import type { LoginFiles } from '../auth/files';
import { systemAuthorities } from './authorities';
import { codedError, firstFailure, type Phase } from './request';
import { isForwarded, openTunnel } from './tunnel';
import { addressOf } from './urls';

export interface KeyPair {
  cert: string;
  key: string;
}

export interface Dialling {
  /** Gives up a connection that is not yet made. Its reason is the error. */
  signal: AbortSignal;
  onPhase?: (phase: Phase) => void;
  protocols?: string[];
}

/** An agent hands a request's options on to `createConnection`. */
export type DiallingOptions = http.RequestOptions & { dialling: Dialling };

/** Makes connections to one server with one client certificate, through its proxy if it has one. */
export class Transport {
  /** Parsing the certificates again for each connection costs more than its handshake. */
  private readonly secureContext?: tls.SecureContext;

  constructor(
    readonly cluster: Cluster,
    files: LoginFiles,
    readonly keyPair?: KeyPair,
  ) {
    const { server, proxy, authority, isInsecure } = cluster;
    if (server.protocol !== 'https:' && proxy?.url.protocol !== 'https:') return;
    this.secureContext = secureContextOf(keyPair, authority ?? (isInsecure ? undefined : systemAuthorities(files)));
  }

  /** Ready for a request. No TLS session is resumed, so each connection shows the server's certificate. */
  async connect({ signal, onPhase, protocols }: Dialling): Promise<Socket> {
    const { server, proxy, serverName } = this.cluster;
    const first = addressOf(proxy?.url ?? server);
    signal.throwIfAborted();
    let socket = net.connect({ ...first, noDelay: true }).once('lookup', () => onPhase?.('dns'));
    const giveUp = (): void => void socket.destroy(signal.reason as Error);
    signal.addEventListener('abort', giveUp);
    try {
      try {
        await reached(socket, 'connect');
        if (proxy?.url.protocol === 'https:')
          await reached((socket = this.secure(socket, first.host)), 'secureConnect');
        if (proxy && !isForwarded(this.cluster)) await openTunnel(socket, proxy.url, server);
      } catch (error) {
        throw proxy ? this.proxyError(signal.aborted ? signal.reason : error) : error;
      }
      onPhase?.('connect');
      if (server.protocol !== 'https:') return socket;
      await reached((socket = this.secure(socket, serverName ?? addressOf(server).host, protocols)), 'secureConnect');
      onPhase?.('tls');
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    } finally {
      signal.removeEventListener('abort', giveUp);
    }
  }

  /** For requests that carry `DiallingOptions`. */
  newAgent(options?: http.AgentOptions): http.Agent {
    const agent = new (this.cluster.server.protocol === 'https:' ? https : http).Agent(options);
    return Object.assign(agent, {
      createConnection: ({ dialling }: DiallingOptions, done: (error: unknown, socket?: Socket) => void): void =>
        void this.connect(dialling).then((socket) => done(null, socket), done),
    });
  }

  private secure(socket: Socket, name: string, ALPNProtocols?: string[]): tls.TLSSocket {
    return tls.connect({
      socket,
      // The certificate is checked against this. An address may not be sent as the server's name.
      host: name,
      servername: net.isIP(name) ? undefined : name,
      secureContext: this.secureContext,
      rejectUnauthorized: !this.cluster.isInsecure,
      ALPNProtocols,
    });
  }

  private proxyError(error: unknown): Error {
    const { url, source } = this.cluster.proxy ?? {};
    const cause = firstFailure(error);
    const message = `proxy ${url?.protocol}//${url?.host}, set by ${source}: ${messageOf(cause)}`;
    return codedError(message, (cause as NodeJS.ErrnoException).code);
  }
}

export function secureContextOf(keyPair: KeyPair | undefined, ca?: string | string[]): tls.SecureContext {
  try {
    // Go takes any listed certificate as an anchor, and not only a root.
    return tls.createSecureContext({ ca, ...keyPair, allowPartialTrustChain: true });
  } catch (error) {
    throw new Error(`the client certificate and its key cannot be used: ${messageOf(error)}`);
  }
}

/** Its error listener stays, since an error may come before the socket's next owner listens. */
function reached(socket: Socket, event: 'connect' | 'secureConnect'): Promise<void> {
  return new Promise((resolve, reject) => socket.once(event, resolve).on('error', reject));
}
