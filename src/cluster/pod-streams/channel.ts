import type { Readable, Writable } from 'node:stream';
import type { WebSocketInterface } from '@kubernetes/client-node/dist/web-socket-handler.js';
import type WebSocket from 'ws';
import type { Cut } from '../../core/analysis/streams/session-faults';
import type { Route } from '../../core/model/stream';
import type { ApiClient } from '../http/client';
import { peerOf } from '../http/peer';
import { requestOverWebSocket } from '../http/websocket';

const MAX_UNSENT_BYTES = 1 << 20;
const DEAD_AFTER_MS = 60_000;
/** With more input than a terminal takes unread, the server stops reading, and so answers no ping. */
const MAY_BLOCK_BYTES = 4096;
const CLOSE_STREAM = 255;
const NO_CLOSE_FRAME = 1006;

export interface ChannelEnds {
  input?: Readable;
  output: Writable;
  /** Closes it. */
  signal: AbortSignal;
}

/** One WebSocket for client-node's Exec, Attach or PortForward. It adds the back-pressure and the pings that they lack. */
export class Channel implements WebSocketInterface {
  /** Whoever answered the handshake. */
  route?: Route;
  private socket?: WebSocket;

  constructor(
    private readonly client: ApiClient,
    private readonly protocols: string[],
    private readonly ends: ChannelEnds,
  ) {}

  async connect(path: string, _: unknown, onFrame: (stream: number, data: Buffer) => boolean): Promise<WebSocket> {
    const body = await this.client.open(path, {
      signal: this.ends.signal,
      skipsQueue: true,
      // The kubelet answers 406 to a port-forward that asks for JSON.
      headers: { accept: '*/*' },
      send: async (outgoing, settings) => {
        const reply = await requestOverWebSocket(outgoing, settings, this.protocols);
        this.route = { server: this.client.urlOf(''), roundTripMs: 0, protocols: [], ...peerOf(reply) };
        this.socket = reply.webSocket;
        return reply;
      },
    });
    body.destroy();
    const { socket } = this;
    if (!socket) throw new Error('Upgrade was not granted');
    return socket.on('message', (frame: Buffer) => {
      const [stream] = frame;
      if (stream === undefined || stream === CLOSE_STREAM || this.ends.output.writableEnded) return;
      try {
        if (!onFrame(stream, frame.subarray(1))) socket.close();
      } catch {
        // A frame that client-node cannot read leaves the rest without meaning.
        socket.terminate();
      }
    });
  }

  /** Lets the data flow. Resolves at the end, with how it was cut if no one closed it in order. */
  carry(socket: WebSocket, pingAfterMs: number): Promise<Cut & { isOrderly: boolean }> {
    const { input, output, signal } = this.ends;
    const openedAt = performance.now();
    let [activeAt, heardAt, longestQuietMs, sentBytes, isSilent] = [openedAt, openedAt, 0, 0, false];
    const onActivity = (): void => {
      longestQuietMs = Math.max(longestQuietMs, performance.now() - activeAt);
      activeAt = performance.now();
      pings.refresh();
    };
    const pings = setInterval(() => {
      if (socket.isPaused) heardAt = performance.now();
      isSilent = performance.now() - heardAt > DEAD_AFTER_MS && sentBytes < MAY_BLOCK_BYTES;
      if (isSilent) socket.terminate();
      else socket.ping();
    }, pingAfterMs);
    const onHeard = (): void => {
      onActivity();
      [heardAt, sentBytes] = [activeAt, 0];
      if (output.writableNeedDrain) socket.pause();
    };
    const onInput = (data: Buffer): void => {
      onActivity();
      sentBytes += data.length;
      if (socket.bufferedAmount < MAX_UNSENT_BYTES) return;
      // The ping is written after all that waits.
      input?.pause();
      socket.ping(undefined, undefined, () => input?.resume());
    };
    const resume = (): void => socket.resume();
    const close = (): void => socket.terminate();
    input?.on('data', onInput);
    output.on('drain', resume).on('finish', resume);
    signal.addEventListener('abort', close);
    socket.on('message', onHeard).on('pong', onHeard).resume();
    if (signal.aborted) close();
    return new Promise((resolve) =>
      socket.on('close', (code) => {
        clearInterval(pings);
        signal.removeEventListener('abort', close);
        const now = performance.now();
        const isOrderly = code !== NO_CLOSE_FRAME;
        resolve({ isOrderly, isSilent, ageMs: now - openedAt, quietMs: now - activeAt, longestQuietMs });
      }),
    );
  }
}
