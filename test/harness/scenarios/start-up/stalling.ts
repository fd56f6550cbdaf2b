export const stalling = (cause: string, name: string, kind = 'Deployment') => [
  `error ${cause} ${kind}/${name}`,
  `→ error rollout.stalled ${kind}/${name}`,
];
