/** Worst first. `idle` is finished, suspended or scaled to zero; `unknown` must never look healthy. */
export const HEALTHS = ['error', 'warning', 'unknown', 'progressing', 'healthy', 'idle'] as const;
export type Health = (typeof HEALTHS)[number];

export function isUnhealthy(health: Health): boolean {
  return health === 'error' || health === 'warning';
}
