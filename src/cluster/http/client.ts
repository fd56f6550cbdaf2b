import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { parseObject, type JsonObject } from '../../core/util/json';
import { Credentials, type Login } from '../auth/credentials';
import type { ResolvedContext } from '../auth/kubeconfig';
import { BodyReader, readErrorBody } from './body';
import { Connections } from './connections';
import { RequestError } from './errors';
import { requestOverHttp1, type Outgoing } from './http1';
import { getOverHttp2 } from './http2';
import type { Phase, Reply, RequestSettings } from './request';
import { retryAfterMs, Throttle } from './throttle';
import { basePath } from './urls';

const HEADERS = { accept: 'application/json', 'accept-encoding': 'gzip', 'user-agent': 'watchglass' };
/** Each chunk is a trip to the thread pool and back. */
const UNPACKED_CHUNK_BYTES = 256 * 1024;
export const ANSWER_WITHIN_MS = 15_000;
/** The Date header has whole seconds, so less than this is noise. */
const MIN_CLOCK_SKEW_MS = 3000;
/** A shorter one would match the words of the error. */
const MIN_MASKED_TOKEN_LENGTH = 6;

interface Settings extends RequestSettings {
  /** In place of a plain request, as for a WebSocket's handshake. */
  send?: (outgoing: Outgoing, settings: RequestSettings & { answerWithinMs: number }) => Promise<Reply>;
}

/** Requests to one API server, over connections of its own. */
export class ApiClient {
  private readonly connections = new Connections();
  private readonly throttle = new Throttle();
  private readonly bodies = new BodyReader();
  private clockSkewMs = 0;

  constructor(
    readonly endpoint: ResolvedContext,
    readonly credentials = new Credentials(endpoint),
  ) {}

  /** Plain HTTP has no way to agree on HTTP/2. */
  get canUseHttp2(): boolean {
    return this.endpoint.server.protocol === 'https:';
  }

  /** The same login, on other connections. */
  sibling(): ApiClient {
    return new ApiClient(this.endpoint, this.credentials);
  }

  /** The time by the cluster's clock, which stamped everything that rules compare it with. */
  now(): number {
    return Date.now() + this.clockSkewMs;
  }

  /** Without its query, for messages. */
  urlOf(path: string): string {
    return this.endpoint.server.origin + this.fullPath(path.replace(/\?.*/, ''));
  }

  /** Resolves at the headers of a 2xx reply, with its body. A stream counts as in flight only while it connects. */
  open(path: string, settings: Settings = {}): Promise<Readable> {
    return this.inTurn(path, { ...settings, isSentOnce: true }, (leave) => {
      const onPhase = (phase: Phase): void => {
        if (phase === 'sent') leave();
        settings.onPhase?.(phase);
      };
      return this.bodyOf(path, { ...settings, onPhase });
    });
  }

  text(path: string, settings: RequestSettings = {}): Promise<string> {
    return this.inTurn(path, settings, async () => {
      const body = await this.open(path, { ...settings, skipsQueue: true });
      return this.bodies.read(this.urlOf(path), body, this.limitOf(settings));
    });
  }

  async json(path: string, settings: RequestSettings = {}): Promise<JsonObject> {
    const reply = parseObject(await this.text(path, settings));
    if (!reply) throw new RequestError(this.urlOf(path), 'the reply is not JSON; is this a Kubernetes API server?');
    return reply;
  }

  /** For an error that came inside a stream, and may ask for a pause as a status does. */
  heed(error: RequestError): void {
    this.throttle.hold(error);
  }

  /** Drops the connections that are kept for reuse. The client can still be used. */
  disconnect(): void {
    this.connections.close();
  }

  private async inTurn<T>(
    path: string,
    settings: RequestSettings,
    request: (leave: () => void) => Promise<T>,
  ): Promise<T> {
    const { signal, write, skipsQueue, isSentOnce } = settings;
    const url = this.urlOf(path);
    try {
      if (write || skipsQueue) return await request(() => {});
      return await this.throttle.send(url, { signal, mayResend: !isSentOnce }, request);
    } catch (error) {
      throw RequestError.from(url, error);
    }
  }

  private async bodyOf(path: string, settings: RequestSettings): Promise<Readable> {
    const reply = await this.sendLoggedIn(path, settings);
    const { status, headers } = reply;
    if (!settings.isProxied) this.noteClock(headers.date);
    settings.onReply?.(reply);
    const gunzip = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: UNPACKED_CHUNK_BYTES };
    const body =
      headers['content-encoding'] === 'gzip' ? pipeline(reply.body, createGunzip(gunzip), () => {}) : reply.body;
    if (status === 101) return Readable.from([]);
    if (status >= 200 && status < 300) return body;
    const pauseMs = retryAfterMs(headers['retry-after'], this.now());
    const { token } = this.endpoint.user;
    const whole = await readErrorBody(body);
    // A gateway may quote the token that it refuses, which need not have a shape that is masked.
    const said = token && token.length >= MIN_MASKED_TOKEN_LENGTH ? whole.replaceAll(token, '[redacted]') : whole;
    // The query of a login page may hold a secret.
    const target = status < 400 && headers.location?.replace(/[?#].*/s, '');
    const detail = target ? `a redirect, which is not followed, to ${target}` : said;
    throw RequestError.ofStatus(this.urlOf(path), status, detail, pauseMs);
  }

  private limitOf({ answerWithinMs }: RequestSettings): number {
    return answerWithinMs ?? this.endpoint.requests?.answerWithinMs ?? ANSWER_WITHIN_MS;
  }

  private fullPath(path: string): string {
    return basePath(this.endpoint.server) + path;
  }

  /** A 401 renews the login, and a read is then sent once more. */
  private async sendLoggedIn(path: string, settings: RequestSettings): Promise<Reply> {
    const login = await this.credentials.get(settings.signal);
    const reply = await this.send(path, login, settings);
    if (reply.status !== 401 || settings.isProxied) return reply;
    if (settings.write) {
      this.credentials.renew(login).catch(() => {});
      return reply;
    }
    settings.onResend?.();
    const renewed = await this.credentials.renew(login, settings.signal).catch((error: unknown) => {
      reply.body.destroy();
      throw error;
    });
    if (!renewed) return reply;
    reply.body.destroy();
    return this.send(path, renewed, settings);
  }

  private async send(path: string, login: Login, settings: Settings): Promise<Reply> {
    const { transport } = login;
    const outgoing = {
      transport,
      path: this.fullPath(path),
      headers: { ...HEADERS, ...login.headers, ...settings.headers },
    };
    const timed = { ...settings, answerWithinMs: this.limitOf(settings) };
    const send = settings.send ?? (settings.protocol === 'h2' ? getOverHttp2 : undefined);
    const startedAt = performance.now();
    const log = (outcome: string): void =>
      this.endpoint.requests?.log?.(
        `${settings.write?.method ?? 'GET'} ${this.endpoint.server.origin}${outgoing.path} ${outcome} in ${Math.round(performance.now() - startedAt)} ms`,
      );
    const sent = send
      ? send(outgoing, timed)
      : requestOverHttp1({ ...outgoing, agent: this.connections.agentFor(transport, settings.ownConnection) }, timed);
    const reply = await sent.catch((error: unknown) => {
      if (!settings.signal?.aborted) log(`failed (${RequestError.from('', error).message})`);
      throw error;
    });
    log(`${reply.status}`);
    if (reply.status < 300) this.credentials.noteAccepted(login);
    return reply;
  }

  private noteClock(date: string | undefined): void {
    const skew = Date.parse(date ?? '') + 500 - Date.now();
    if (Number.isFinite(skew)) this.clockSkewMs = Math.abs(skew) < MIN_CLOCK_SKEW_MS ? 0 : skew;
  }
}
