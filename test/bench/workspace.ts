// `npm run bench -- workspace`: the built worker on 5,000 YAML files, beside ripgrep.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { WorkerClient } from '../../src/extension/engine/worker-client';
import type { Faults, WorkspaceCalls } from '../../src/protocol/workspace';
import { writeFiles, type Files } from '../harness/files';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';
import { install, programPath } from '../harness/lab/tools/install';
import { ripgrep } from '../harness/lab/tools/packages';
import { deployment, HTTP_PROBE, service } from '../harness/manifests';

const APPS = 500;
const RUNS = 5;
const LIMIT = ['spec', 'template', 'spec', 'containers', 0, 'resources', 'limits', 'memory'];
const env = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`SETTING_${index}`, `value-${index}`]));

const workload = (name: string, memory: string) =>
  deployment(name, { env, container: { readinessProbe: HTTP_PROBE, resources: { limits: { memory } } } });

/** Ten files: a base with two overlays, and a chart. */
function filesOf(name: string): Files {
  const overlay = (namespace: string, memory: string) => ({
    [`${name}/${namespace}/kustomization.yaml`]: stringify({
      namespace,
      resources: ['../base'],
      patches: [{ path: 'patch.yaml' }],
    }),
    [`${name}/${namespace}/patch.yaml`]: stringify(workload(name, memory)),
  });
  const template = stringify(workload('NAME', 'LIMIT')).replaceAll('NAME', '{{ include "fullname" . }}');
  return {
    [`${name}/base/kustomization.yaml`]: stringify({ resources: ['deployment.yaml', 'service.yaml'] }),
    [`${name}/base/deployment.yaml`]: stringify(workload(name, '1Gi')),
    [`${name}/base/service.yaml`]: stringify(service(name)),
    ...overlay('prod', '32Mi'),
    ...overlay('staging', '16Mi'),
    [`${name}/chart/Chart.yaml`]: `name: ${name}-jobs\n`,
    [`${name}/chart/values.yaml`]: stringify({ memory: '32Mi', env }),
    [`${name}/chart/templates/deployment.yaml`]: template.replace('LIMIT', '{{ .Values.memory }}'),
  };
}

function faultOf(name: string): Faults {
  const ref = { kind: 'Deployment', namespace: 'prod', name };
  const live = { ref, fields: { spec: workload(name, '32Mi').spec }, templatePath: LIMIT.slice(0, 2), isManaged: true };
  return {
    objects: [live],
    findings: [{ id: 'finding', fields: [{ object: ref, path: LIMIT, quote: '' }] }],
    fixes: [{ id: 'fix', changes: [{ object: ref, path: LIMIT, value: '64Mi' }] }],
    previewed: [],
  };
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In a new worker, so that nothing is cached or compiled. */
async function measure(folder: string) {
  const options = { workerData: { job: 'workspace' } };
  const worker = new WorkerClient<WorkspaceCalls, never>(
    join(checkout, 'dist/worker.js'),
    () => {},
    console.error,
    options,
  );
  const find = async (name: string, expected: string) => {
    const [{ isSure, places }] = (await worker.call('sourcesOf', faultOf(name))).fields.finding;
    if (!isSure || !places[0].file.endsWith(expected)) throw new Error(`${name}: ${JSON.stringify(places)}`);
  };
  const changed = join(folder, 'app-7/prod/patch.yaml');
  try {
    const search = ['-c', '-g', '*.yaml', String.raw`\b(kind|name):`, folder];
    const peer = await timed(() => spawnSync(programPath(ripgrep, 'rg'), search));
    const start = await timed(() => worker.call('open', []));
    const busyBefore = performance.eventLoopUtilization();
    const index = await timed(async () => {
      if ((await worker.call('open', [folder])) !== APPS * 10) throw new Error('Some files were not indexed');
    });
    const first = await timed(() => find('app-250', 'app-250/prod/patch.yaml'));
    const mainThread = performance.eventLoopUtilization(busyBefore).active;
    const later = await timed(() => find('app-31-jobs', 'app-31/chart/values.yaml'));
    const change = await timed(() => worker.call('refresh', [changed]).then(() => find('app-7', changed)));
    return { peer, start, index, first, later, change, mainThread };
  } finally {
    worker.dispose();
  }
}

export async function benchWorkspace(): Promise<number> {
  await Promise.all([install([ripgrep]), run(process.execPath, ['esbuild.mjs'], { cwd: checkout })]);
  const folder = mkdtempSync(join(tmpdir(), 'watchglass-bench-'));
  try {
    for (let app = 0; app < APPS; app++) writeFiles(folder, filesOf(`app-${app}`));
    const runs: Awaited<ReturnType<typeof measure>>[] = [];
    while (runs.length < RUNS) runs.push(await measure(folder));
    const median = (key: keyof (typeof runs)[0]) => runs.map((each) => each[key]).sort((a, b) => a - b)[RUNS >> 1];
    const peer = median('peer');
    console.log(
      `       rg searches the ${APPS * 10} files in ${peer.toFixed(0)} ms. The thread starts in ${median('start').toFixed(0)} ms`,
    );
    const targets = [
      ['index', 'Indexing them', 8],
      ['first', 'The first finding, which reads every kustomization and chart', 16],
      ['later', 'A later finding', 3],
      ['change', 'From a changed file to its finding', 3],
      ['mainThread', 'The calling thread is busy, until the first finding', 0.25],
    ] as const;
    const results = targets.map(([key, name, most]) => {
      const ratio = median(key) / peer;
      console.log(
        `${ratio <= most ? 'met   ' : 'MISSED'} ${name}: ${median(key).toFixed(0)} ms, ${ratio.toFixed(2)} times rg's (at most ${most})`,
      );
      return ratio <= most;
    });
    return results.every(Boolean) ? 0 : 1;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
