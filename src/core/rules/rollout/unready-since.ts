// Since when a pod has not been ready.
import type { PodFacts } from '../../model/facts';

/** Probes count a start from the container's, which a pull and init containers put off. */
export function startingSince(pod: PodFacts): number | undefined {
  const starts = pod.containers.flatMap(({ role, state, restarts, probes }) =>
    role === 'app' && state?.type === 'running' && restarts === 0 && Object.values(probes).some(Boolean)
      ? (state.startedAt ?? [])
      : [],
  );
  const since = unreadySince(pod);
  return since && Math.max(since, ...starts);
}

export function unreadySince({ readyChangedAt, createdAt }: PodFacts): number | undefined {
  return readyChangedAt ?? createdAt;
}

/** A table and `describe` do not say when a running pod stopped being ready. */
export function isUnreadinessDated({ readyChangedAt, phase }: PodFacts): boolean {
  return readyChangedAt !== undefined || phase === 'Pending';
}
