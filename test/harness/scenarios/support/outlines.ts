export const stalling = (cause: string, name: string, kind = 'Deployment') => [
  `error ${cause} ${kind}/${name}`,
  `→ error rollout.stalled ${kind}/${name}`,
];

export const crashOf = (name: string, depth: number) => [
  `${'→ '.repeat(depth)}error container.crash Deployment/${name}`,
  `${'→ '.repeat(depth + 1)}error rollout.stalled Deployment/${name}`,
];
