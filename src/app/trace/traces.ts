import { randomUUID } from 'node:crypto';
import { InputError } from '../../core/model/input-error';
import { isTraced, traceVerdict } from '../../core/report/hops';
import type { Consent, TraceCalls, TraceRequest, TraceView } from '../../protocol/pods';
import { accessTo, type PodPorts } from '../pods/access';
import { findingView } from '../views/finding';
import { fixViews } from '../views/fixes';
import { planTrace, type TracePlan } from './trace';

/** The editor's traces. Only the last that was planned can be run, and only once. */
export class Traces implements TraceCalls {
  private planned?: TracePlan & { id: string; streams: unknown };
  private stopped = new AbortController();

  constructor(private readonly ports: PodPorts) {}

  stopAll(): void {
    this.planned = undefined;
    this.stopped.abort();
    this.stopped = new AbortController();
  }

  async planTrace(request: TraceRequest, readOnly: readonly string[]): Promise<{ id: string; consent?: Consent }> {
    const access = await accessTo(this.ports, readOnly);
    const { id, consent } = (this.planned = {
      ...(await planTrace(access, request)),
      id: randomUUID(),
      streams: access.streams,
    });
    return { id, consent };
  }

  async runTrace(id: string, readOnly: readonly string[]): Promise<TraceView> {
    const { streams, writer } = await accessTo(this.ports, readOnly);
    const { planned } = this;
    if (planned?.id !== id || planned.streams !== streams)
      throw new InputError('That trace is out of date. Start it again.');
    this.planned = undefined;
    const { title, report } = await planned.run(this.stopped.signal);
    const { hops, findings, gaps } = report;
    return {
      title,
      source: writer.place.context,
      health: findings.length > 0 ? 'error' : isTraced(hops) ? 'healthy' : 'unknown',
      verdict: traceVerdict(hops, findings),
      hops,
      chains: findings.map((finding) => [findingView(finding, () => false)]),
      fixes: findings.flatMap((finding) => fixViews(finding)),
      gaps,
    };
  }
}
