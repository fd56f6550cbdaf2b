import type { LoginHost } from '../../cluster/auth/host';
import type { Diagnosis } from '../../core/engine/diagnose';
import { reportMarkdown } from '../../core/report/markdown';
import type { ProberEvent, ProbeSpec } from '../../protocol/prober';
import { timingView } from '../views/timing';
import { probe } from './probe';

/** Runs a probe for the editor, and draws it as it goes. */
export async function probeForEditor(
  spec: ProbeSpec,
  logins: LoginHost,
  signal: AbortSignal,
  emit: (event: ProberEvent) => void,
): Promise<void> {
  const draw = (diagnosis: Diagnosis, hasEnded = false): void => {
    const { probes } = diagnosis.world.observations;
    const contexts = probes.map(({ context }) => context);
    emit({
      type: 'timing',
      view: timingView(diagnosis, contexts.length > 0 ? contexts : ['no cluster'], true),
      markdown: reportMarkdown(diagnosis.world, {}, diagnosis.report({})),
      probes: hasEnded ? probes : undefined,
    });
  };
  draw(await probe(spec, signal, draw, logins), true);
}
