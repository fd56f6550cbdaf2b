// Some scenarios of each area, live, each with one way to fix it. test/soak/scenarios.test.ts has them all.
import { describe, test, type TestContext } from 'vitest';
import oomKilled from '../cases/container.oom-killed/oom-killed.scenario';
import { attachLab } from '../harness/lab/lab';
import { scenarios } from '../harness/scenarios/all';
import { cast } from '../harness/scenarios/cast';
import {
  applyFix,
  expectDiagnosis,
  expectFixByCommand,
  expectFixFromPanel,
  panelOffering,
} from '../harness/scenarios/live';
import { awaitFindings, type Scenario } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const chosen = scenarios.filter(({ inE2e }) => inE2e);
const setUp = cast(lab, chosen);

async function broken(name: string, scenario: Scenario, { onTestFinished }: TestContext) {
  const stage = await Stage.forTest(lab, name, onTestFinished);
  await scenario.setUp(stage);
  return { stage, subject: (await awaitFindings(stage, scenario)).findings[0].subject };
}

describe.concurrent('a broken workload', () => {
  test(
    'does not recover with a limit that is still too low, and the panel says so',
    { tags: 'slow' },
    async (context) => {
      const { expect } = context;
      const { subject } = await broken('still-too-low', oomKilled, context);
      const panel = await panelOffering(subject, oomKilled.firstFix, context);
      await applyFix(panel, oomKilled.firstFix, context, { memory: '36Mi' });
      expect((await panel.reaches('failed')).text).toContain('36Mi');
      expect(panel.states).not.toContain('recovered');
    },
  );

  test.for(chosen)('gives its findings, and is fixed: $name', async (scenario, context) => {
    const stage = await setUp(scenario, context);
    const findings = await expectDiagnosis(stage, scenario, context);
    if (scenario.firstFix) await expectFixFromPanel(stage, findings, scenario.firstFix, context);
    else if (scenario.fixedByCommand) await expectFixByCommand(stage, findings, context);
  });
});
