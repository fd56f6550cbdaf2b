import { LAB_TIERS } from './support/plan';
import { runChosen } from './support/run-steps';

export const main = (names: string[]) =>
  runChosen('npm run test:soak', names, [
    { name: 'build', kind: 'script' },
    ...LAB_TIERS.map((tier) => ({ ...tier, withSlow: true })),
    { name: 'soak', kind: 'tier', needs: 'control-plane', prefersPods: true, withSlow: true },
  ]);
