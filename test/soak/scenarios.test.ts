// Every scenario, live. Each is fixed by its command, and a second copy from the panel.
import { describe, test } from 'vitest';
import { attachLab } from '../harness/lab/lab';
import { scenarios } from '../harness/scenarios/all';
import { cast } from '../harness/scenarios/cast';
import { expectDiagnosis, expectFixByCommand, expectFixFromPanel } from '../harness/scenarios/live';
import { awaitFindings } from '../harness/scenarios/support/scenario';

const lab = attachLab();

describe.runIf(lab.hasNode).concurrent('a scenario', () => {
  const copies = scenarios
    .filter(({ firstFix }) => firstFix)
    .map((each) => ({ ...each, name: `${each.name}-by-panel` }));
  const setUp = cast(lab, [...scenarios, ...copies]);

  test.for(scenarios)('gives its findings, and its commands fix it: $name', async (scenario, context) => {
    const stage = await setUp(scenario, context);
    const findings = await expectDiagnosis(stage, scenario, context);
    if (scenario.fixedByCommand) await expectFixByCommand(stage, findings, context);
  });

  test.for(copies)('is fixed from the panel: $name', async (scenario, context) => {
    const stage = await setUp(scenario, context);
    const { findings } = await awaitFindings(stage, scenario);
    await expectFixFromPanel(stage, findings, scenario.firstFix!, context);
  });
});
