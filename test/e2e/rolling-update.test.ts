import { afterAll, expect, test } from 'vitest';
import { LiveSource } from '../../src/app/live-source';
import { Assessment } from '../../src/app/views/assessment';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { rolloutLine } from '../../src/core/analysis/rollouts/status-line';
import { isProblem } from '../../src/core/model/finding';
import { outline } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { daemonSet, deployment, HTTP_PROBE, SERVE, statefulSet } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
afterAll(() => lab.deleteNamespace('rolling'));

test('a start, a rolling update and a scale-down are never an error or a warning, at any step', async () => {
  const stage = await Stage.create(lab, 'rolling');
  const version = (VERSION: string, replicas: number) => {
    const options = { replicas, env: { VERSION }, run: `sleep 2; ${SERVE}`, container: { readinessProbe: HTTP_PROBE } };
    return [deployment('web', options), statefulSet('db', options), daemonSet('agent', options)];
  };
  const refs = version('1', 1).map(({ kind, metadata }) => ({ kind, namespace: 'rolling', name: metadata.name }));
  const problems = new Set<string>();
  const healths = new Set<string>();
  // Unbatched: every single change is judged.
  const source: LiveSource = new LiveSource(resolveEndpoint({ kubeconfig: lab.kubeconfig }), ['rolling'], () => {
    const assessment = new Assessment(source);
    for (const line of outline(assessment.diagnosis.findings.filter(isProblem))) problems.add(line);
    for (const ref of refs) if (assessment.world.workload(ref)) healths.add(assessment.of(ref).health);
  });
  try {
    await expect.poll(() => source.contact().state, { timeout: 30_000 }).toBe('live');
    for (const workloads of [version('1', 2), version('2', 2), version('2', 1)]) await stage.rollOut(...workloads);
    for (const ref of refs) {
      const ours = () => rolloutLine(new Assessment(source).world.workload(ref)!);
      await expect
        .poll(async () => ours() === (await stage.rolloutStatus(`${ref.kind}/${ref.name}`)), { timeout: 30_000 })
        .toBe(true);
    }
  } finally {
    source.close();
  }
  expect([...problems]).toEqual([]);
  expect([...healths].sort()).toEqual(['healthy', 'progressing']);
});
