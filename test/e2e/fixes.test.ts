// Each fix, on a workload that is really broken: by its kubectl command, and on a second copy from the panel.
import { afterAll, beforeAll, describe, test, type TestContext } from 'vitest';
import { diagnose } from '../../src/app/diagnose';
import type { ObjectRef } from '../../src/core/model/ref';
import { outline } from '../harness/cli';
import { openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment } from '../harness/manifests';
import { scenarios } from '../harness/scenarios/all';
import { roleMissing } from '../harness/scenarios/connections/rights';
import { oomKilled, statefulSetOomKilled } from '../harness/scenarios/oom-killed';
import { missingServiceAccount } from '../harness/scenarios/start-up/admission';
import { statefulSetBadImage } from '../harness/scenarios/start-up/rollouts';
import { awaitFindings, type Scenario } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const all = Object.entries({
  ...scenarios,
  'role-missing': roleMissing,
  'statefulset-image': statefulSetBadImage,
  'statefulset-memory': statefulSetOomKilled,
});
const copies = (way: string, isFit: (scenario: Scenario) => unknown) =>
  all.filter(([, scenario]) => isFit(scenario)).map(([name, scenario]) => [`${name}-by-${way}`, scenario] as const);
const byCommand = copies('command', ({ fixedByCommand }) => fixedByCommand);
const byPanel = copies('panel', ({ firstFix }) => firstFix);
const exclusive = [...byCommand, ...byPanel].filter(([, scenario]) => scenario.exclusive);

beforeAll(async () => {
  for (const [name, scenario] of exclusive) await scenario.setUp(await Stage.create(lab, name));
});
afterAll(async () => {
  const granted = (await lab.kubectl(['get', 'clusterroles,clusterrolebindings', '-o', 'name'])).stdout;
  const own = granted.split('\n').filter((name) => name.includes('/role-missing-by-'));
  if (own.length > 0) await lab.kubectl(['delete', ...own]);
  await Promise.all(exclusive.map(([name]) => lab.deleteNamespace(name)));
});

async function broken(name: string, scenario: Scenario, { onTestFinished }: TestContext) {
  const stage = await Stage.forTest(lab, name, onTestFinished);
  if (!scenario.exclusive) await scenario.setUp(stage);
  const { findings } = await awaitFindings(stage, scenario);
  return { stage, roots: findings.filter(({ causedBy }: any) => !causedBy) };
}

/** By Kubernetes' own counts as well as by the rules. */
async function faultsIn(stage: Stage) {
  const { items } = await stage.get('deployments,statefulsets');
  const unfinished = items.filter(
    ({ metadata, spec, status }: any) =>
      status.observedGeneration !== metadata.generation ||
      [status.replicas, status.updatedReplicas, status.availableReplicas].some((count) => count !== spec.replicas),
  );
  const { report } = await diagnose({ namespace: stage.namespace });
  return [...unfinished.map(({ metadata }: any) => `${metadata.name} is unfinished`), ...outline(report.findings)];
}

/** Previews the first fix, and says yes. */
async function applyFirst(target: ObjectRef, title: RegExp, context: TestContext, amounts?: Record<string, string>) {
  const { expect, onTestFinished } = context;
  const panel = await openPanel(target, onTestFinished);
  await panel.until(`${title} as the first fix`, ({ fixes: [first] }) => first?.canApply && title.test(first.title));
  const attempt = async () => {
    const offered = await panel.preview(title);
    const preview = amounts ? await panel.edit(amounts) : offered;
    return preview.state === 'ready' ? panel.apply() : preview;
  };
  // Twenty panels on two cores can lose contact for a moment, and then rightly refuse.
  let left = await attempt();
  for (let tries = 0; tries < 3 && left?.notice?.includes('does not answer'); tries++) {
    await panel.until('contact', ({ freshness }) => freshness.state === 'live');
    left = await attempt();
  }
  expect(left).toBeUndefined();
  return panel;
}

async function expectRecovery(panel: Awaited<ReturnType<typeof openPanel>>, { expect }: TestContext) {
  await panel.reaches('recovered');
  expect(panel.states, panel.logged.join('\n')).not.toContain('failed');
  expect(panel.view().health).toBe('healthy');
}

describe.concurrent('a broken workload', () => {
  test('does not recover with a limit that is still too low, and the panel says so', async (context) => {
    const { expect } = context;
    const { roots } = await broken('still-too-low', oomKilled, context);
    const panel = await applyFirst(roots[0].subject, oomKilled.firstFix!, context, { memory: '36Mi' });
    expect((await panel.reaches('failed')).text).toContain('36Mi');
    expect(panel.states).not.toContain('recovered');
  });

  test('recovers early when the back-off is skipped', async (context) => {
    const { expect } = context;
    const { stage, roots } = await broken('skipped-back-off', missingServiceAccount, context);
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
    const panel = await applyFirst(roots[0].subject, missingServiceAccount.firstFix!, context);
    const { id, retry } = await panel.reaches('waiting');
    expect([retry, (await stage.get('pods')).items]).toEqual([expect.stringMatching(/^Skip the back-off/), []]);
    expect((await panel.preview({ type: 'retry', id })).state).toBe('ready');
    expect(await panel.apply()).toBeUndefined();
    await expectRecovery(panel, context);
    const [{ metadata }] = (await stage.get('pods')).items;
    expect(Date.parse(metadata.creationTimestamp)).toBeLessThan(nextTryAt - 10_000);
  });

  test.for(byPanel)('recovers: %s', async ([name, scenario], context) => {
    const { stage, roots } = await broken(name, scenario, context);
    const mend = async ({ subject }: any) =>
      expectRecovery(await applyFirst(subject, scenario.firstFix!, context), context);
    await Promise.all(roots.map(mend));
    // A busy kubelet may be late in removing the last broken pod.
    await context.expect.poll(() => faultsIn(stage), { timeout: 60_000, interval: 2000 }).toEqual([]);
  });

  test.for(byCommand)('recovers: %s', async ([name, scenario], context) => {
    const { expect } = context;
    const { stage, roots } = await broken(name, scenario, context);
    for (const { fixes } of roots) {
      const { command, commands = [command] } = fixes.find((fix: any) => fix.command ?? fix.commands);
      for (const [program, ...args] of commands) {
        expect([program, ...args.slice(0, 2)]).toEqual(['kubectl', '--context', 'lab']);
        await lab.kubectl(args);
      }
    }
    const isWell = async () => {
      expect(await faultsIn(stage)).toEqual([]);
      return true;
    };
    await waitFor(`${name} to recover`, isWell, { timeoutMs: 200_000, intervalMs: 2500 });
  });
});

// These change the node, so nothing runs beside them. placement.test.ts runs their commands.
test.for([
  ['cordoned', /^Uncordon/, ['cordon', lab.nodeName], ['uncordon', lab.nodeName]],
  [
    'tainted',
    /^Tolerate/,
    ['taint', 'node', lab.nodeName, 'team=ml:NoSchedule'],
    ['taint', 'node', lab.nodeName, 'team-'],
  ],
] as const)(
  'a workload recovers from the panel when its node is %s',
  async ([fault, title, spoil, restore], context) => {
    const stage = await Stage.create(lab, `${fault}-by-panel`);
    await lab.kubectl([...spoil]);
    context.onTestFinished(async () => {
      await lab.kubectl([...restore]);
      await lab.deleteNamespace(stage.namespace);
    });
    await stage.apply(deployment('web'));
    const target = { kind: 'Deployment', namespace: stage.namespace, name: 'web' };
    await expectRecovery(await applyFirst(target, title, context), context);
    context.expect(await faultsIn(stage)).toEqual([]);
  },
);
