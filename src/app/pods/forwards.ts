import { debugListenerOf, secondsUntilKilled } from '../../core/analysis/debug-ports';
import { containerIn } from '../../core/fixes/debug-pods';
import { InputError } from '../../core/model/input-error';
import { fullName, sameRef, type ObjectRef } from '../../core/model/ref';
import { stringOf } from '../../core/util/json';
import { podsBehind } from '../../core/world/address';
import { podsOfTarget } from '../../core/world/target-pods';
import type { DebugTarget, ForwardCalls, ForwardRequest, ForwardView } from '../../protocol/pods';
import { accessTo, requirePermissions, toOpen, type PodAccess, type PodPorts } from './access';
import { containerOf } from './choice';
import { Forward } from './forward';

/** The ports that are forwarded to one cluster. */
export class Forwards implements ForwardCalls {
  private readonly running = new Map<string, { forward: Forward; access: PodAccess }>();
  private closings = 0;

  constructor(private readonly ports: PodPorts) {}

  /** A workload's own, and then those of the Services in front of it, which have no row while they are healthy. */
  async portsOf(target: ObjectRef): Promise<{ target: ObjectRef; port: number; name?: string }[]> {
    const { world } = await this.ports.loaded();
    const [pod] = target.kind === 'Service' ? [] : podsOfTarget(world, target);
    const services = world.services.filter(
      ({ ref }) =>
        sameRef(ref, target) || (pod && pod.ref.namespace === ref.namespace && podsBehind(world, ref).includes(pod)),
    );
    return [
      ...(pod?.containers ?? []).flatMap(({ ports }) => ports.map((port) => ({ ...port, target }))),
      ...services.flatMap(({ ref, ports }) => ports.map((port) => ({ ...port, target: ref }))),
    ].flatMap(({ protocol, target: to, port, name }) => (protocol === 'TCP' ? { target: to, port, name } : []));
  }

  async startForward(request: ForwardRequest, readOnly: readonly string[]): Promise<ForwardView & { isNew?: boolean }> {
    const { target, port, localPort } = request;
    const { closings } = this;
    if (![port, localPort ?? 1].every((each) => Number.isInteger(each) && each > 0 && each < 65_536))
      throw new InputError('A port is a number from 1 to 65535.');
    const access = await accessTo(this.ports, readOnly);
    const same = this.views().find(
      (each) => sameRef(each.target, target) && each.port === port && each.localPort === (localPort ?? each.localPort),
    );
    if (same) return same;
    const { world } = await this.ports.loaded();
    if (world.service(target)?.ports.every((each) => each.port !== port || each.protocol !== 'TCP'))
      throw new InputError(`${fullName(target)} has no TCP port ${port}.`);
    const [pod] = podsOfTarget(world, target);
    if (!pod) throw new InputError(`${fullName(target)} has no pod.`);
    await requirePermissions(access.writer, pod.ref, toOpen('portforward'));
    const forward = new Forward({ target, port, localPort: localPort ?? 0 }, this.ports, () => this.publish());
    await forward.listen();
    if (closings !== this.closings) {
      forward.stop();
      throw new InputError('The cluster is no longer open.');
    }
    this.running.set(forward.view.id, { forward, access });
    access.log(`forwarding ${wordsOf(forward.view)}`);
    this.publish();
    return { ...forward.view, isNew: true };
  }

  stopForward(id: string): void {
    const { forward, access } = this.running.get(id) ?? {};
    if (!forward) return;
    this.running.delete(id);
    forward.stop();
    access?.log(`stopped forwarding ${wordsOf(forward.view)}`);
    this.publish();
  }

  async debugTargetOf(pod: ObjectRef, name: string, readOnly: readonly string[]): Promise<DebugTarget> {
    const { writer } = await accessTo(this.ports, readOnly);
    const { container } = containerOf((await this.ports.loaded()).world, pod, name);
    if (container.state?.type !== 'running') throw new InputError(`Container ${name} is not running.`);
    return {
      listener: debugListenerOf(container),
      workingDir: stringOf(containerIn((await writer.read(pod)) ?? {}, name).workingDir),
      killedAfterSeconds: secondsUntilKilled(container),
    };
  }

  closeAll(): void {
    this.closings++;
    for (const id of this.running.keys()) this.stopForward(id);
  }

  private views(): ForwardView[] {
    return [...this.running.values()].map(({ forward }) => ({ ...forward.view }));
  }

  private publish(): void {
    this.ports.emit({ type: 'forwards', forwards: this.views() });
  }
}

function wordsOf({ localPort, target, port }: ForwardView): string {
  return `127.0.0.1:${localPort} to port ${port} of ${fullName(target)}`;
}
