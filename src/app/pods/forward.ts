import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { failureIn } from '../../cluster/pod-streams/pod-streams';
import { targetPortIn } from '../../core/analysis/request-path/layout';
import type { PodFacts } from '../../core/model/facts';
import { InputError, messageOf } from '../../core/model/input-error';
import { fullName } from '../../core/model/ref';
import { oneLine } from '../../core/util/format';
import { podsOfTarget } from '../../core/world/target-pods';
import type { ForwardRequest, ForwardView } from '../../protocol/pods';
import type { Assessment } from '../views/assessment';
import type { PodPorts } from './access';
import { ForwardedConnection } from './forwarded-connection';

const LOOPBACK = '127.0.0.1';
/** How long a connection waits for a pod to take the place of one that has gone. */
const REPLACEMENT_MS = 30_000;
const RETRY_MS = 300;

/** One local port. Each connection gets a stream and a pod anew, so that no failure outlasts it. */
export class Forward {
  readonly view: ForwardView;
  private readonly server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => void this.serve(socket));
  private readonly sockets = new Set<Socket>();
  private last?: { pod: PodFacts; port: number };

  constructor(
    request: ForwardRequest,
    private readonly ports: Pick<PodPorts, 'loaded'>,
    private readonly onChange: () => void,
  ) {
    this.view = { localPort: 0, ...request, id: randomUUID() };
  }

  /** Not on the pod's own port unless asked: a program that expects its local database there would reach the cluster's. */
  async listen(): Promise<void> {
    const { localPort, port } = this.view;
    const on = (number: number): Promise<unknown> => once(this.server.listen(number, LOOPBACK), 'listening');
    await on(localPort || 20_000 + (port % 10_000)).catch((error: unknown) => {
      if (localPort) throw new InputError(`Cannot listen on port ${localPort}: ${messageOf(error)}`);
      return on(0);
    });
    this.view.localPort = (this.server.address() as AddressInfo).port;
    this.server.on('error', (error) => this.show({ trouble: error.message }));
  }

  stop(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async serve(socket: Socket): Promise<void> {
    const connection = new ForwardedConnection(socket);
    this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
    const trouble = await this.carry(connection).catch(messageOf);
    if (!connection.signal.aborted) this.show({ trouble: trouble && oneLine(trouble) });
    connection.end(!trouble);
  }

  /** Gives what went wrong, if anything did. */
  private async carry(connection: ForwardedConnection): Promise<string | undefined> {
    const deadline = performance.now() + REPLACEMENT_MS;
    const { target, port: asked } = this.view;
    const refusing = new Set<string | undefined>();
    let trouble = `${fullName(target)} has no running pod with port ${asked}.`;
    for (; !connection.signal.aborted && performance.now() < deadline; await sleep(RETRY_MS)) {
      const assessment = await this.ports.loaded();
      const { podStreams, logs } = assessment.source;
      const candidates = this.candidates(assessment);
      const next = candidates.find(({ pod }) => !refusing.has(pod.uid));
      if (!next && candidates.length > 0 && (await this.isStaying(assessment, candidates[0]?.pod))) break;
      if (!next || !podStreams) continue;
      const { pod, port } = (this.last = next);
      this.show({ pod: pod.ref.name, trouble: undefined });
      const ending = await connection.sendTo(podStreams, pod.ref, port);
      if (ending.type !== 'failed') return failureIn(ending);
      trouble = /connection refused/i.test(ending.message)
        ? `Nothing listens on port ${port} in pod ${pod.ref.name}.`
        : (logs?.redact(ending.message, pod.ref.namespace) ?? '');
      if (!ending.mayRetry) break;
      refusing.add(pod.uid);
    }
    return trouble;
  }

  /** The best first: ready, and the one that served last. */
  private candidates(assessment: Assessment): { pod: PodFacts; port: number }[] {
    const { world } = assessment;
    const { target, port } = this.view;
    if (!assessment.reads(target.namespace)) return this.last ? [this.last] : [];
    const servicePort = world.service(target)?.ports.find((each) => each.port === port && each.protocol === 'TCP');
    const running = podsOfTarget(world, target).filter((pod) => pod.phase === 'Running' && pod.deletedAt === undefined);
    const isLast = ({ uid }: PodFacts): number => Number(uid === this.last?.pod.uid);
    return (running.some(({ ready }) => ready) ? running.filter(({ ready }) => ready) : running)
      .sort((a, b) => isLast(b) - isLast(a))
      .flatMap((pod) => {
        const own = target.kind === 'Service' ? servicePort && targetPortIn(pod, servicePort) : port;
        return own ? { pod, port: own } : [];
      });
  }

  /** The watch may not yet show that a pod which refuses is being replaced. */
  private async isStaying({ source }: Assessment, pod: PodFacts | undefined): Promise<boolean> {
    const now = pod && (await source.logs?.pod(pod.ref).catch(() => undefined));
    return !!now && now.uid === pod.uid && now.deletedAt === undefined;
  }

  private show(change: Pick<ForwardView, 'pod' | 'trouble'>): void {
    const before = JSON.stringify(this.view);
    if (JSON.stringify(Object.assign(this.view, change)) !== before) this.onChange();
  }
}
