import { beforeAll, type TestContext } from 'vitest';
import type { Lab } from '../lab/lab';
import type { FiledScenario } from './all';
import { Stage } from './support/stage';

/** Sets the exclusive scenarios up before any test, and gives the way for a test to get its scenario's stage. */
export function cast(lab: Lab, scenarios: FiledScenario[]) {
  beforeAll(async () => {
    for (const each of scenarios) if (each.exclusive) await each.setUp(await Stage.create(lab, each.name));
  });
  return async (scenario: FiledScenario, { onTestFinished }: TestContext): Promise<Stage> => {
    const stage = await Stage.forTest(lab, scenario.name, onTestFinished);
    onTestFinished(() => scenario.tearDown?.(stage));
    if (!scenario.exclusive) await scenario.setUp(stage);
    return stage;
  };
}
