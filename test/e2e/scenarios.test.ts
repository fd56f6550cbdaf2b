// Some scenarios of each area, live, each with one way to fix it. test/soak/scenarios.test.ts has them all.
import { describe, test, type TestContext } from 'vitest';
import missingServiceAccount from '../cases/admission.missing-service-account/missing-service-account.scenario';
import oomKilled from '../cases/container.oom-killed/oom-killed.scenario';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { scenarios } from '../harness/scenarios/all';
import { cast } from '../harness/scenarios/cast';
import {
  applyFix,
  expectDiagnosis,
  expectFixByCommand,
  expectFixFromPanel,
  expectRecovery,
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
  test('does not recover with a limit that is still too low, and the panel says so', async (context) => {
    const { expect } = context;
    const { subject } = await broken('still-too-low', oomKilled, context);
    const panel = await panelOffering(subject, oomKilled.firstFix, context);
    await applyFix(panel, oomKilled.firstFix, context, { memory: '36Mi' });
    expect((await panel.reaches('failed')).text).toContain('36Mi');
    expect(panel.states).not.toContain('recovered');
  });

  test('recovers early when the back-off is skipped', async (context) => {
    const { expect } = context;
    const { stage, subject } = await broken('skipped-back-off', missingServiceAccount, context);
    const panel = await panelOffering(subject, missingServiceAccount.firstFix, context);
    // The controller doubles its wait each time, so its next try is as far ahead as its first is behind.
    const nextTryAt = await waitFor(
      'a long back-off',
      async () => {
        const [{ firstTimestamp, lastTimestamp }] = (await stage.get('events', '--field-selector=reason=FailedCreate'))
          .items;
        const [first, last] = [firstTimestamp, lastTimestamp].map(Date.parse);
        const next = 2 * last - first;
        return next - Date.now() > 50_000 && next;
      },
      { timeoutMs: 200_000, intervalMs: 2000 },
    );
    await applyFix(panel, missingServiceAccount.firstFix, context);
    const { id, retry } = await panel.reaches('waiting');
    expect([retry, (await stage.get('pods')).items]).toEqual([expect.stringMatching(/^Skip the back-off/), []]);
    expect((await panel.preview({ type: 'retry', id })).state).toBe('ready');
    expect(await panel.apply()).toBeUndefined();
    await expectRecovery(panel, context);
    const [{ metadata }] = (await stage.get('pods')).items;
    expect(Date.parse(metadata.creationTimestamp)).toBeLessThan(nextTryAt - 5000);
  });

  test.for(chosen)('gives its findings, and is fixed: $name', async (scenario, context) => {
    const stage = await setUp(scenario, context);
    const findings = await expectDiagnosis(stage, scenario, context);
    if (scenario.firstFix) await expectFixFromPanel(stage, findings, scenario.firstFix, context);
    else if (scenario.fixedByCommand) await expectFixByCommand(stage, findings, context);
  });
});
