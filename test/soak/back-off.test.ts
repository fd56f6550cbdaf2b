// A controller's back-off takes minutes to grow, and no parameter shortens it.
import { test } from 'vitest';
import missingServiceAccount from '../cases/admission.missing-service-account/missing-service-account.scenario';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { applyFix, expectRecovery, panelOffering } from '../harness/scenarios/live';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();

test.runIf(lab.hasNode)('a workload recovers early when the back-off is skipped', async (context) => {
  const { expect } = context;
  const stage = await Stage.forTest(lab, 'skipped-back-off', context.onTestFinished);
  await missingServiceAccount.setUp(stage);
  const [{ subject }] = (await awaitFindings(stage, missingServiceAccount)).findings;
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
