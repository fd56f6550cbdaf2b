import type { FindingView } from './finding';

/** What the head of a chain is called. A stalled rollout is no cause, even when none is known. */
export function roleOfFirst({ cause, severity, hasEnded }: FindingView): string {
  if (hasEnded) return 'Ended';
  if (severity === 'info') return 'Note';
  return cause === 'rollout.stalled' ? 'Symptom' : 'Root cause';
}
