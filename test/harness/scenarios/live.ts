// What the e2e and soak tiers do with a scenario in a lab.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { diagnose } from '../../../src/app/diagnose';
import type { ObjectRef } from '../../../src/core/model/ref';
import { diagnoseJson, outline } from '../cli';
import { refusedCommands } from '../dry-run';
import { openPanel } from '../fixing';
import { run } from '../lab/system/run';
import { waitFor } from '../lab/wait';
import { awaitLogMarks } from '../log-marks';
import { awaitFindings, isUsageGap, type Scenario } from './support/scenario';
import type { Stage } from './support/stage';
import { awaitTranscripts, explainAll } from './support/transcript';

export const rootsOf = (findings: any[]) => findings.filter(({ causedBy }) => !causedBy);

/** Checks the report live, from its recording by the CLI, and from kubectl's output, and its marks in live logs. Gives the findings. */
export async function expectDiagnosis(stage: Stage, scenario: Omit<Scenario, 'setUp'>, { expect }: TestContext) {
  const save = join(stage.lab.stateDir, `${stage.namespace}.json`);
  const code = scenario.findings.every((line) => line.startsWith('info ')) ? 0 : 1;
  // Asking a busy kubelet again and again keeps it busy. A finding that needs its figures waits for them anyway.
  const live = await awaitFindings(stage, scenario, { save, mayLackUsage: code === 1 });
  const lasting = (gaps: string[]) => gaps.filter((gap) => !isUsageGap(gap));
  expect(lasting(live.gaps)).toEqual([]);
  const replayed = await diagnoseJson('--recording', save);
  expect({ ...replayed, gaps: lasting(replayed.gaps) }).toEqual({ ...live, gaps: [], code });
  const reports = [live, ...explainAll(await awaitTranscripts(stage, scenario))];
  expect(
    await refusedCommands(
      stage.lab,
      reports.flatMap(({ findings }) => findings),
    ),
  ).toEqual([]);
  const written = JSON.stringify(reports) + (await readFile(save, 'utf8'));
  for (const secret of scenario.secrets ?? []) expect(written).not.toContain(secret);
  const { report } = await diagnose({ recording: save });
  await awaitLogMarks({ type: 'cluster', namespaces: [stage.namespace] }, report.findings);
  return live.findings;
}

/** By Kubernetes' own counts as well as by the rules. */
async function expectHealth(stage: Stage, { expect }: TestContext) {
  const isWell = async () => {
    const { items } = await stage.get('deployments,statefulsets');
    const unfinished = items.filter(
      ({ metadata, spec, status }: any) =>
        status.observedGeneration !== metadata.generation ||
        [status.replicas, status.updatedReplicas, status.availableReplicas].some((count) => count !== spec.replicas),
    );
    expect(unfinished.map(({ metadata }: any) => metadata.name).join()).toBe('');
    expect(outline((await diagnose({ namespace: stage.namespace })).report.findings).join()).toBe('');
    return true;
  };
  await waitFor(`${stage.namespace} to recover`, isWell, { timeoutMs: 200_000, intervalMs: 2000 });
}

/** Runs each root's first command. */
export async function expectFixByCommand(stage: Stage, findings: any[], context: TestContext) {
  for (const { fixes } of rootsOf(findings)) {
    const { command, commands = [command] } = fixes.find((fix: any) => fix.command ?? fix.commands);
    for (const [program, ...args] of commands) {
      context.expect([program, ...args].join(' ')).toMatch(/^(?:kubectl --context|helm .* --kube-context) lab\b/);
      await (program === 'helm' ? run(program, args) : stage.lab.kubectl(args));
    }
  }
  await expectHealth(stage, context);
}

/** Applies each root's first fix. */
export async function expectFixFromPanel(stage: Stage, findings: any[], title: RegExp, context: TestContext) {
  const fix = async ({ subject, cause }: any) => {
    const panel = await panelOffering(subject, title, context);
    await applyFix(panel, title, context);
    // The controller's back-off has grown as long as the test has run, and any change ends it.
    if (cause === 'admission.quota') await stage.kubectl('annotate', 'replicasets', '--all', 'retry=now');
    await expectRecovery(panel, context);
  };
  await Promise.all(rootsOf(findings).map(fix));
  await expectHealth(stage, context);
}

type Panel = Awaited<ReturnType<typeof openPanel>>;

export async function panelOffering(target: ObjectRef, title: RegExp, { onTestFinished }: TestContext): Promise<Panel> {
  const panel = await openPanel(target, onTestFinished);
  await panel.until(`${title} as the first fix`, ({ fixes: [first] }) => first?.canApply && title.test(first.title));
  return panel;
}

/** Previews the fix, and says yes. */
export async function applyFix(panel: Panel, title: RegExp, { expect }: TestContext, amounts?: Record<string, string>) {
  // Out of contact, a panel rightly refuses to change anything.
  await panel.until('contact', ({ freshness }) => freshness.state === 'live');
  const offered = await panel.preview(title);
  const preview = amounts ? await panel.edit(amounts) : offered;
  expect(preview.state === 'ready' ? await panel.apply() : preview).toBeUndefined();
}

export async function expectRecovery(panel: Panel, { expect }: TestContext) {
  await panel.reaches('recovered');
  expect(panel.states, panel.logged.join('\n')).not.toContain('failed');
  expect(panel.view().health).toBe('healthy');
}
