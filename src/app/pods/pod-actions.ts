import type { Writer } from '../../cluster/writer';
import { isReadOnly } from '../../core/model/read-only';
import type { ObjectRef } from '../../core/model/ref';
import type { PodCalls, WorkloadSummary } from '../../protocol/pods';
import { placeOf } from '../fixes/writable';
import { Traces } from '../trace/traces';
import type { PodPorts } from './access';
import { Forwards } from './forwards';
import { Terminals } from './terminals';

/** All that is open in one cluster's pods. It outlasts a new choice of namespaces, and not another cluster. */
export class PodActions implements PodCalls {
  readonly terminals: Terminals;
  readonly forwards: Forwards;
  readonly traces: Traces;
  private writer?: Writer;

  constructor(private readonly ports: PodPorts) {
    this.terminals = new Terminals(ports);
    this.forwards = new Forwards(ports);
    this.traces = new Traces(ports);
  }

  async workloadOf(target: ObjectRef): Promise<WorkloadSummary> {
    const assessment = await this.ports.loaded();
    const ref = assessment.world.rolloutOf(target);
    const pods = assessment.world
      .podsOf(ref)
      .toSorted((a, b) => Number(!!a.ready) - Number(!!b.ready))
      .map((pod) => ({ ref: pod.ref, description: assessment.of(pod.ref).words }));
    return { ref, replicas: assessment.world.workload(ref)?.desired, pods };
  }

  leavePodsIfReadOnly(readOnly: readonly string[]): void {
    if (this.writer && isReadOnly(this.writer.place.context, readOnly)) void this.leavePods();
  }

  leavePods(): Promise<void> {
    this.traces.stopAll();
    this.forwards.closeAll();
    return this.terminals.closeAll();
  }

  onSource(writer: Writer | undefined): void {
    if (!writer || (this.writer && placeOf(writer) !== placeOf(this.writer))) void this.leavePods();
    this.writer = writer;
  }
}
