// Tests that run nothing in the cluster: through the API server's proxy to a pod, and by port-forward.
import { resourcePath } from '../../cluster/collection';
import { RequestError } from '../../cluster/http/errors';
import { before } from '../../cluster/pause';
import type { PodStreams } from '../../cluster/pod-streams/pod-streams';
import type { Outcome } from '../../core/analysis/request-path/results';
import { PODS } from '../../core/kinds/pod';
import { messageOf } from '../../core/model/input-error';
import type { ObjectRef } from '../../core/model/ref';
import { requirePermissions, toOpen, type Permission, type PodAccess } from '../pods/access';
import { connectionOver, OUT_OF_TIME, type Vantage } from './vantage';

const FROM = 'the API server';
const WAIT_MS = 3000;
/** A port that takes the connection may stay silent, and the runtime tells of a refusal well within this. */
const SILENCE_MS = 2500;
const PROXY_ERROR = 'error trying to reach service: ';

export class FromApiServer implements Vantage {
  private readonly streams: PodStreams;
  private readonly permissions = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly access: PodAccess,
    private readonly signal: AbortSignal,
  ) {
    this.streams = access.streams;
  }

  /** The proxy speaks only HTTP, so any answer at all shows that the connection was made. */
  connect: Vantage['connect'] = async ({ pod, port }) => {
    if (!pod) return undefined;
    const lacking = await this.lacks('proxy', pod.ref);
    if (lacking) return { type: 'unknown', detail: lacking };
    const connects: Outcome = { type: 'ok', from: FROM, detail: 'TCP connects' };
    const path = `${resourcePath(PODS, pod.ref.namespace, pod.ref.name)}:${port}/proxy/`;
    let isFromApiServer = false;
    const onReply = ({ headers }: { headers: object }): boolean => (isFromApiServer = 'audit-id' in headers);
    try {
      const settings = {
        signal: this.signal,
        answerWithinMs: WAIT_MS,
        isProxied: true,
        ownConnection: true,
        skipsQueue: true,
      };
      (await this.streams.client.open(path, { ...settings, onReply })).destroy();
      return connects;
    } catch (thrown) {
      const { status, message } = RequestError.from('', thrown);
      const [, reason] = message.split(PROXY_ERROR);
      if (reason && /connection refused/.test(reason) && reason.includes(`:${port}`))
        return { type: 'refused', from: FROM, detail: 'TCP is refused' };
      const isOwnError = /^HTTP \d+: (?:pods "|Unauthorized$|address not allowed|no .{1,40} available)/.test(message);
      if (reason ? /malformed HTTP|EOF|reset by peer/.test(reason) : status && isFromApiServer && !isOwnError)
        return connects;
      // Many clusters keep the API server from their pods, so this says nothing of other callers.
      return {
        type: 'unknown',
        detail: this.signal.aborted ? OUT_OF_TIME : `the API server’s proxy gave no verdict: ${message}`,
      };
    }
  };

  dial: Vantage['dial'] = ({ pod, port }) =>
    pod &&
    connectionOver(`inside pod ${pod.ref.name}, by port-forward`, this.signal, async (ends) => {
      const message = await this.lacks('portforward', pod.ref);
      return message ? { type: 'failed', message } : this.streams.forward(pod.ref, port, ends);
    });

  /** A port-forward goes to the pod's own loopback. */
  async connectInside(pod: ObjectRef, port: number): Promise<Outcome> {
    const from = `inside pod ${pod.name}, by port-forward`;
    const lacking = await this.lacks('portforward', pod);
    if (lacking) return { type: 'unknown', detail: lacking };
    return new Promise<Outcome>((resolve) => {
      const end = (outcome: Outcome): void => {
        resolve(outcome);
        connection.destroy();
      };
      const connects = (): void => end({ type: 'ok', from, detail: 'TCP connects' });
      const onOpen = (): void => void setTimeout(connects, SILENCE_MS).unref();
      const connection = connectionOver(from, this.signal, (ends) =>
        this.streams.forward(pod, port, { ...ends, onOpen }),
      );
      connection.on('data', connects).on('end', connects);
      connection.on('error', ({ message }) =>
        end(
          /connection refused/i.test(message)
            ? { type: 'refused', from, detail: 'TCP is refused' }
            : { type: 'unknown', detail: message },
        ),
      );
      // The request that asks least of a server, so that one need not be waited for.
      connection.write('OPTIONS * HTTP/1.0\r\n\r\n');
    });
  }

  /** The permissions that are missing, in words. It asks once for each namespace. */
  private lacks(subresource: 'proxy' | 'portforward', pod: ObjectRef): Promise<string | undefined> {
    const key = `${subresource} ${pod.namespace}`;
    const needed: Permission[] = subresource === 'proxy' ? [['get', subresource]] : toOpen(subresource);
    const answer =
      this.permissions.get(key) ??
      before(this.signal, requirePermissions(this.access.writer, pod, needed)).then(() => undefined, messageOf);
    this.permissions.set(key, answer);
    return answer;
  }
}
