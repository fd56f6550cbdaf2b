import { runSteps } from './support/run-steps';

export function main(): Promise<number> {
  return runSteps([
    { name: 'build', kind: 'script' },
    { name: 'soak', kind: 'tier', needs: 'control-plane', prefersPods: true },
  ]);
}
