import type { Step } from './support/plan';
import { runSteps } from './support/run-steps';

const steps: Step[] = [
  { name: 'lint', kind: 'script' },
  { name: 'typecheck', kind: 'script' },
  { name: 'build', kind: 'script' },
  { name: 'unit', kind: 'tier' },
  { name: 'api', kind: 'tier', needs: 'control-plane' },
  { name: 'e2e', kind: 'tier', needs: 'full' },
  { name: 'editor', kind: 'tier', needs: 'control-plane', prefersPods: true, needsEditor: true },
];

export async function main(names: string[]): Promise<number> {
  const unknown = names.find((name) => !steps.some((step) => step.name === name));
  if (unknown !== undefined) {
    console.error(`There is no step "${unknown}". Usage: npm test -- [${steps.map(({ name }) => name).join('] [')}]`);
    return 2;
  }
  const chosen = steps.filter(({ name }) => names.length === 0 || names.includes(name));
  // Tests in a lab run what is in dist/, which must not be stale.
  const needsBuild = chosen.some((step) => step.needs);
  return runSteps(steps.filter((step) => chosen.includes(step) || (needsBuild && step.name === 'build')));
}
