import { fullImpact } from '../../core/analysis/rollouts/impact';
import { rolloutLine } from '../../core/analysis/rollouts/status-line';
import type { ContainerFacts } from '../../core/model/facts';
import { fullName, sameRef, type ObjectRef } from '../../core/model/ref';
import { clipped } from '../../core/util/format';
import type { Hover } from '../../protocol/tree';
import type { Assessment, Standing } from './assessment';
import { clockTime } from './clock';

/** The cause, the fact that proves it, the next step, the impact, since when, and the last exit. */
export function hoverOf(
  { world, contact }: Assessment,
  ref: ObjectRef,
  { root }: Standing,
  container?: ContainerFacts,
): Hover {
  const workload = world.workload(ref);
  const pod = world.pod(ref);
  const failing =
    container ??
    (pod ?? world.pod(root?.pods[0]))?.containers.find(({ name }) => !root?.container || name === root.container);
  const exit = failing?.state?.type === 'terminated' ? failing.state : failing?.lastTermination;
  const [proof] = root?.evidence ?? [];
  const lines: (Hover['lines'][number] | false | undefined | '')[] = [
    contact.state === 'lost' && {
      label: 'May be out of date',
      text: contact.confirmedAt ? `last confirmed ${clockTime(contact.confirmedAt)}` : 'never confirmed',
    },
    root?.subject && !sameRef(root.subject, world.rolloutOf(ref))
      ? { label: 'Root cause in', text: fullName(root.subject) }
      : undefined,
    root && { text: root.summary },
    proof && !root?.summary.includes(proof.text) && { text: clipped(proof.text, 240), quoted: true },
    root?.fixes[0] && { label: 'Next step', text: root.fixes[0].title },
    workload && { label: root ? 'Impact' : 'State', text: fullImpact(world, workload) },
    workload && !root && { text: rolloutLine(workload) ?? '', quoted: true },
    pod && !container && { label: 'Node', text: [pod.node ?? 'none yet', ...pod.ips].join(' · ') },
    container?.image && { label: 'Image', text: container.image },
    root?.since !== undefined && { label: 'Since', text: clockTime(root.since) },
    exit && {
      label: 'Last exit',
      text: `code ${exit.exitCode} (${exit.reason ?? 'no reason given'})${exit.finishedAt ? ` at ${clockTime(exit.finishedAt)}` : ''}`,
    },
  ];
  return {
    title: container ? `Container ${container.name} of ${ref.name}` : fullName(ref),
    lines: lines.flatMap((line) => (line && line.text ? [line] : [])),
    cause: root?.cause,
  };
}
