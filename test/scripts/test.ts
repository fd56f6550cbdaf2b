import { LAB_TIERS } from './support/plan';
import { runChosen } from './support/run-steps';

export const main = (names: string[]) =>
  runChosen('npm test', names, [
    { name: 'lint', kind: 'script' },
    { name: 'typecheck', kind: 'script' },
    { name: 'build', kind: 'script' },
    { name: 'unit', kind: 'tier' },
    ...LAB_TIERS,
  ]);
