import http from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isObject, objectOf, type JsonObject } from '../core/objects/json';
import { Credentials } from './credentials';
import { RequestError } from './errors';
import type { Endpoint } from './kubeconfig';

const ANSWER_WITHIN_MS = 15_000;
const MAX_REPLY_BYTES = 256 * 2 ** 20;
const MAX_ERROR_BYTES = 2 ** 20;
/** The Date header has whole seconds, so less than this is noise. */
const MIN_CLOCK_SKEW_MS = 3000;

export interface RequestSettings {
  signal?: AbortSignal;
  accept?: string;
  /** How long the headers, and then each chunk of a whole reply, may take. */
  answerWithinMs?: number;
  onPhase?: (phase: 'connect' | 'tls') => void;
}

/** GET requests to one API server, over connections of its own. It has no way to write. */
export class ApiClient {
  private readonly agent: http.Agent;
  private clockSkewMs = 0;

  constructor(
    readonly endpoint: Endpoint,
    private readonly credentials = new Credentials(endpoint),
  ) {
    // TCP keep-alives hold a NAT's entry open under a quiet watch.
    const pooling = { keepAlive: true, keepAliveMsecs: 15_000, maxFreeSockets: 4 };
    this.agent = endpoint.server.protocol === 'https:' ? new https.Agent(pooling) : new http.Agent(pooling);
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

  /** Resolves at the headers of a 2xx reply, with its body. */
  async open(path: string, settings: RequestSettings = {}): Promise<Readable> {
    const url = this.urlOf(path);
    try {
      const response = await this.send(path, await this.credentials.get(), settings);
      this.noteClock(response.headers.date);
      const body =
        response.headers['content-encoding'] === 'gzip' ? pipeline(response, createGunzip(), () => {}) : response;
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return body;
      throw RequestError.ofStatus(url, status, await readAll(body, MAX_ERROR_BYTES, settings).catch(() => ''));
    } catch (error) {
      throw RequestError.from(url, error);
    }
  }

  async text(path: string, settings: RequestSettings = {}): Promise<string> {
    const body = await this.open(path, settings);
    return readAll(body, MAX_REPLY_BYTES, settings).catch((error: unknown) => {
      throw RequestError.from(this.urlOf(path), error);
    });
  }

  async json(path: string, settings: RequestSettings = {}): Promise<JsonObject> {
    const reply = parseObject(await this.text(path, settings));
    if (!reply) throw new RequestError(this.urlOf(path), 'the reply is not JSON; is this a Kubernetes API server?');
    return reply;
  }

  /** Drops every connection. The client can still be used. */
  disconnect(): void {
    this.agent.destroy();
  }

  private fullPath(path: string): string {
    return this.endpoint.server.pathname.replace(/\/$/, '') + path;
  }

  private send(path: string, login: https.RequestOptions, settings: RequestSettings): Promise<http.IncomingMessage> {
    const { server, config } = this.endpoint;
    const { signal, accept = 'application/json', answerWithinMs = ANSWER_WITHIN_MS, onPhase } = settings;
    return new Promise((resolve, reject) => {
      const request = (server.protocol === 'https:' ? https : http).get(server, {
        ...login,
        path: this.fullPath(path),
        agent: config.getCurrentCluster()?.proxyUrl ? login.agent : this.agent,
        headers: {
          ...(login.headers as http.OutgoingHttpHeaders),
          accept,
          'user-agent': 'watchglass',
          ...compression(path),
        },
        signal,
      });
      const timer = setTimeout(() => request.destroy(silenceError(answerWithinMs)), answerWithinMs);
      let answered = false;
      request.on('socket', (socket) => {
        if (!socket.connecting || !onPhase) return;
        socket.once('connect', () => onPhase('connect')).once('secureConnect', () => onPhase('tls'));
      });
      request.on('response', (response) => {
        answered = true;
        clearTimeout(timer);
        // Only the request hears of a TCP reset; the response would report a mere "aborted".
        request.on('error', (error) => response.destroy(error));
        resolve(response);
      });
      request.on('error', (error) => {
        clearTimeout(timer);
        if (answered) return;
        // The server may close an idle connection just as we reuse it.
        if (request.reusedSocket && objectOf(error).code === 'ECONNRESET') resolve(this.send(path, login, settings));
        else reject(error);
      });
    });
  }

  private noteClock(date: string | undefined): void {
    const skew = Date.parse(date ?? '') + 500 - Date.now();
    if (Number.isFinite(skew)) this.clockSkewMs = Math.abs(skew) < MIN_CLOCK_SKEW_MS ? 0 : skew;
  }
}

/** A proxy that compresses a watch holds its events back. */
function compression(path: string): http.OutgoingHttpHeaders {
  return path.includes('watch=true') ? {} : { 'accept-encoding': 'gzip' };
}

function silenceError(ms: number): Error {
  return new Error(`no answer within ${ms / 1000} s`);
}

async function readAll(body: Readable, maxBytes: number, settings: RequestSettings): Promise<string> {
  const { answerWithinMs = ANSWER_WITHIN_MS } = settings;
  const timer = setTimeout(() => body.destroy(silenceError(answerWithinMs)), answerWithinMs);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      timer.refresh();
      size += chunk.length;
      if (size > maxBytes) throw new Error(`the reply is larger than ${maxBytes / 2 ** 20} MiB`);
      chunks.push(chunk);
    }
  } finally {
    clearTimeout(timer);
  }
  return Buffer.concat(chunks).toString();
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
