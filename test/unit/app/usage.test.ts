// The lab has one node and no metrics-server, so a stand-in serves the metrics API and several kubelets.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../../../src/app/diagnose';
import { kubeletStats } from '../../../src/core/evidence/kubelet-stats';
import { Redactor } from '../../../src/core/redact/redactor';
import { reportJson } from '../../../src/core/report/json';
import { reportText } from '../../../src/core/report/text';
import { outline } from '../../harness/cli';
import { explore } from '../../harness/explorer';
import { startFakeServer } from '../../harness/fake-server';
import * as k from '../../harness/rules/world';

type Source = 'metrics' | 'summary' | 'cadvisor';
const MI = 2 ** 20;
const target = { kind: 'Deployment', namespace: k.NS, name: 'api' };
const NODES = [1, 2, 3, 4, 5];
const container = { resources: { limits: { cpu: '200m', memory: '100Mi' }, requests: { memory: '50Mi' } } };
const lists: Record<string, object[]> = {
  namespaces: [{ metadata: { name: k.NS } }],
  deployments: [k.settled()[0]],
  replicasets: [k.settled()[1]],
  pods: NODES.map((n) => k.pod(`api-${n}`, k.running(), { container, spec: { nodeName: `n${n}` } })),
};

function figures(source: Source, n: string) {
  const time = new Date().toISOString();
  if (source === 'metrics') {
    const item = (name: string, memory: string) => ({
      metadata: { name },
      timestamp: time,
      containers: [{ name: 'main', usage: { cpu: '41000000n', memory } }],
    });
    return { items: [...NODES.map((each) => item(`api-${each}`, `${each * 19 * 1024}Ki`)), item('neighbour', '1Gi')] };
  }
  if (source === 'summary') {
    const containers = [
      { name: 'main', cpu: { usageNanoCores: 5e7 }, memory: { time, workingSetBytes: Number(n) * 19 * MI } },
    ];
    const refs = [
      { name: `api-${n}`, namespace: k.NS },
      { name: 'neighbour', namespace: k.NS },
      { name: `api-${n}`, namespace: 'other-team' },
    ];
    return { pods: refs.map((podRef) => ({ podRef, containers })) };
  }
  const sample = (metric: string, value: string, namespace = k.NS, at = 2000) =>
    `container_cpu_cfs_${metric}_total{container="main",image="app",namespace="${namespace}",pod="api-${n}"} ${value} ${at}`;
  return [
    sample('periods', '1.2e+03'),
    sample('periods', '70', k.NS, 1000),
    sample('throttled_periods', '120'),
    sample('throttled_periods', '1100', 'other-team'),
  ].join('\n');
}

async function cluster(faults: Partial<Record<Source, number | 'hang' | 'garbage' | 'empty'>> = {}) {
  const asked: string[] = [];
  const kubeconfig = await startFakeServer(({ url = '' }, response) => {
    const [path, query = ''] = url.split('?');
    if (query.includes('watch=')) return response.end();
    const last = path.split('/').at(-1)!;
    const source = path.includes('metrics.k8s.io') ? 'metrics' : path.includes('/proxy/') && (last as Source);
    if (!source) return response.end(JSON.stringify({ metadata: { resourceVersion: '1' }, items: lists[last] ?? [] }));
    asked.push(decodeURIComponent(url));
    const fault = faults[source];
    if (fault === 'hang') return response.write('{');
    if (fault === 'empty') return response.end('{"pods":[]}');
    if (fault) return response.writeHead(fault === 'garbage' ? 200 : fault).end('{"message":"no"}');
    const reply = figures(source, /nodes\/n(\d)/.exec(path)?.[1] ?? '');
    return response.end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  return { asked, kubeconfig, run: (more = {}) => diagnose({ kubeconfig, namespace: k.NS, target, ...more }) };
}

test('a target has the metrics API read, three kubelets and that of a pod near its limit, and only its own figures kept', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'watchglass-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const save = join(folder, 'saved.json');
  const { asked, run } = await cluster();
  const { world, scope, report } = await run({ save });
  expect(asked.sort()).toEqual([
    ...[1, 2, 3, 5].flatMap((n) =>
      ['metrics/cadvisor', 'stats/summary'].map((end) => `/api/v1/nodes/n${n}/proxy/${end}`),
    ),
    '/apis/metrics.k8s.io/v1beta1/namespaces/prod/pods?labelSelector=pod-template-hash=r2',
  ]);
  expect([outline(report.findings), report.gaps]).toEqual([['info container.memory-near-limit Deployment/api'], []]);
  expect(reportText(world, scope, report)).toContain(
    'Usage of api, the highest in 5 pods:\n  main CPU     50m of 200m (25%), throttled in 10% of periods since its start\n  main memory  95Mi of 100Mi (95%)',
  );
  expect(reportJson(report).usage).toContainEqual({
    workload: target,
    pod: 'api-1',
    container: 'main',
    resource: 'memory',
    used: 19 * MI,
    request: 50 * MI,
    limit: 100 * MI,
  });
  expect(reportJson(report).findings).toMatchObject([
    { evidence: expect.arrayContaining([{ text: expect.stringContaining('working set is 95Mi'), observed: true }]) },
  ]);
  expect(readFileSync(save, 'utf8')).not.toMatch(/neighbour|other-team/);
  expect((await diagnose({ recording: save })).report.usage).toEqual(report.usage);
});

test('a healthy workload is not read for its namespace, the cluster or the sidebar, but for its panel', async () => {
  const { asked, kubeconfig, run } = await cluster();
  await run({ target: undefined });
  await run({ target: undefined, namespace: undefined, allNamespaces: true });
  const { rows, panel } = await explore({ type: 'cluster', kubeconfig, namespaces: [k.NS] });
  expect([rows().length, asked]).toEqual([1, []]);
  await expect
    .poll(() => panel(target).usage[0]?.rows.at(-1), { timeout: 20_000 })
    .toEqual({ label: 'main memory', pod: 'api-5', figures: '95Mi of 100Mi (95%)', share: 0.95 });
});

test.for([
  [{ metrics: 404 }, /^$/],
  [{ summary: 403, cadvisor: 403 }, 'CPU throttling and the usage of volumes were not read (nodes/proxy: forbidden)'],
  [
    { metrics: 404, summary: 403, cadvisor: 403 },
    'Usage against limits was not read (metrics API: not installed; nodes/proxy: forbidden)',
  ],
  [{ summary: 'empty' }, /^CPU throttling and the usage of volumes were not read \(kubelet of n\d: it has no figures/],
  [
    { metrics: 404, summary: 'empty' },
    /^Usage against limits was not read \(metrics API: not installed; kubelet of n1: it has no figures/,
  ],
  [{ metrics: 403, cadvisor: 500 }, /^CPU throttling was not read \(kubelet of n1: HTTP 500: no; /],
  [
    { metrics: 'garbage', summary: 'garbage' },
    /not read \(metrics API: its reply is no list; kubelet of n1: its summary/,
  ],
  [
    { metrics: 'hang', summary: 'hang' },
    /not read \(metrics API: no answer within 3 s; kubelet of n1: no answer within/,
  ],
] as const)('what is not read takes one line, and is no finding: %j', { timeout: 30_000 }, async ([faults, gap]) => {
  const { report, timedOut } = await (await cluster(faults)).run();
  expect(report.gaps.length).toBeLessThan(2);
  expect(report.gaps.join()).toMatch(gap);
  expect([report.findings.length, timedOut]).toEqual(['metrics' in faults ? 0 : 1, undefined]);
});

test('a pod that the summary leaves out, as between two kills, keeps the counters of its own cgroup', async () => {
  const sample = (metric: string, image: string, value: number) =>
    `container_cpu_${metric}_total{container="",image="${image}",namespace="prod",pod="a"} ${value} 1`;
  const text = [sample('cfs_periods', '', 900), sample('usage_seconds', '', 17), sample('usage_seconds', 'pause', 0)];
  const api: any = { json: async () => ({ pods: [] }), text: async () => text.join('\n') };
  const { pods } = await kubeletStats.fetch(
    { type: 'kubelet-stats', workload: target, node: 'n1', pods: ['a', 'b'], hasLimits: true },
    api,
    new Redactor(),
  );
  expect(pods).toEqual([{ name: 'a', containers: [], cfs: { periods: 900, cpuSeconds: 17 } }]);
});
