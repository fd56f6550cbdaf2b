import type { Socket } from 'node:net';
import { PassThrough, Writable } from 'node:stream';
import type { Ending, PodStreams } from '../../cluster/pod-streams/pod-streams';
import type { ObjectRef } from '../../core/model/ref';

const MAX_REPLAY_BYTES = 64 * 1024;
/** The protocol cannot close one direction, so a client that has finished sending is given this long for its answer. */
const LINGER_MS = 5000;
/** The runtime never reached the port, so nothing that was sent has arrived. */
const NOT_CONNECTED = /connection refused|failed to find sandbox|is not running|network namespace .{0,200} is closed/i;

/** A client's connection, which can be offered to one pod after another until one takes it. */
export class ForwardedConnection {
  /** What the client has sent, while no pod has answered. Undefined once it cannot be sent again. */
  private sent?: Buffer[] = [];
  private readonly closed = new AbortController();
  private wasGivenUp = false;

  constructor(private readonly socket: Socket) {
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.closed.abort());
  }

  get signal(): AbortSignal {
    return this.closed.signal;
  }

  async sendTo(streams: PodStreams, pod: ObjectRef, port: number): Promise<Ending & { mayRetry: boolean }> {
    const { socket, signal } = this;
    const input = new PassThrough();
    for (const chunk of this.sent ?? []) input.write(chunk);
    let size = input.writableLength + input.readableLength;
    const keep = (chunk: Buffer): void => {
      if ((size += chunk.length) > MAX_REPLAY_BYTES) this.sent = undefined;
      this.sent?.push(chunk);
    };
    let linger: NodeJS.Timeout | undefined;
    const giveUp = (): void => {
      if (socket.writableLength > 0 || input.readableLength > 0) return void linger?.refresh();
      this.wasGivenUp = true;
      // The stream then closes in order, after all that was sent.
      input.end();
    };
    const onEnd = (): void => void (linger = setTimeout(giveUp, LINGER_MS));
    const output = new Writable({
      write: (chunk: Buffer, _, done) => {
        if (chunk.length > 0) this.sent = undefined;
        linger?.refresh();
        socket.write(chunk, () => done());
      },
    });
    // The client's data stays in its socket until a stream is there to take it.
    const onOpen = (): void => {
      if (socket.readableEnded) onEnd();
      else socket.on('data', keep).on('end', onEnd).pipe(input, { end: false });
    };
    const ending = await streams.forward(pod, port, { input, output, signal, onOpen });
    socket.unpipe(input).off('data', keep).off('end', onEnd);
    clearTimeout(linger);
    linger = undefined;
    await new Promise((resolve) => output.end(resolve));
    const isUnsent = ending.type === 'failed' && (ending.isBeforeOpen || NOT_CONNECTED.test(ending.message));
    return { ...ending, mayRetry: !!isUnsent && this.sent !== undefined };
  }

  /** A reset tells the client that what it got may be incomplete. */
  end(isOrderly: boolean): void {
    if (isOrderly && !this.wasGivenUp) this.socket.resume().end();
    else if (!this.socket.destroyed) this.socket.resetAndDestroy();
  }
}
