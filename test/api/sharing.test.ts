import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Explorer } from '../../src/app/explorer';
import { readRecording } from '../../src/cluster/recording/recording-file';
import { CLUSTER } from '../../src/core/model/ref';
import { STREAMS_ID } from '../../src/protocol/tree';
import { watchglass } from '../harness/cli';
import { explore } from '../harness/explorer';
import { attachLab } from '../harness/lab/lab';
import { startLifetimeRelay } from '../harness/lab/routes';
import { waitFor } from '../harness/lab/wait';
import { deployment } from '../harness/manifests';
import { assertInert } from '../harness/markdown';
import { probeStage } from '../harness/probing';
import { soundNginx } from '../harness/routes';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const soon = { timeout: 60_000, interval: 200 };
const NAMESPACES = ['sharing', 'sharing-too'];
const web = { kind: 'Deployment', namespace: 'sharing', name: 'web' };
const folder = mkdtempSync(join(lab.stateDir, 'sharing-'));
const watched = { type: 'cluster', kubeconfig: lab.kubeconfig, namespaces: NAMESPACES } as const;
let probing: Awaited<ReturnType<typeof probeStage>>;

beforeAll(async () => {
  probing = await probeStage(lab, 'sharing', ['*']);
  for (const namespace of NAMESPACES) {
    const stage = await Stage.create(lab, namespace);
    await stage.apply(
      deployment('web', { pod: { serviceAccountName: 'absent' } }),
      deployment('idle', { replicas: 0 }),
    );
  }
  for (const namespace of NAMESPACES)
    await waitFor('the pods to be refused', async () =>
      (await watchglass(['diagnose', '-n', namespace])).stdout.includes('absent'),
    );
});
afterAll(async () => {
  await probing?.stop();
  await Promise.all(NAMESPACES.map((namespace) => lab.deleteNamespace(namespace)));
});

async function markdown(...args: string[]) {
  const { code, stdout } = await watchglass([...args, '-n', 'sharing', '--markdown', '--kubeconfig', probing.direct]);
  assertInert(stdout);
  expect(stdout).not.toContain(lab.stateDir);
  return { code, stdout };
}

test('each command prints only the report, with its usual exit code and no local path', async () => {
  expect(await markdown('diagnose', 'deploy/web')).toEqual({
    code: 1,
    stdout: expect.stringMatching(
      /^\*\*Error: .*absent[^]*Nothing is serving[^]* UTC[^]*```\nkubectl --context direct -n sharing /,
    ),
  });
  expect(await markdown('rollout', 'status', 'deploy/web', '--timeout=1s')).toEqual({
    code: 1,
    stdout: expect.stringMatching(/^\*\*Error: .*absent[^]*Rollout: timed out waiting/),
  });
  expect(await markdown('rollout', 'status', 'deploy/idle')).toEqual({
    code: 0,
    stdout: expect.stringMatching(
      /^\*\*Deployment "idle" successfully rolled out\*\*\n\n- Where: `Deployment sharing\/idle`/,
    ),
  });
  expect(await markdown('rollout', 'status', 'deploy/none')).toEqual({
    code: 1,
    stdout: expect.stringMatching(/^\*\*Error: .* not found/),
  });
  expect(await markdown('probe', '--duration=3s')).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^\*\*Watches are healthy: .* whole 3 s test[^]*Route[^]*HTTP\/2/),
  });
});

test('a missing kubeconfig is reported without its folder', async () => {
  const { stdout } = await watchglass(['diagnose', '--markdown'], { KUBECONFIG: join(folder, 'absent.yaml') });
  expect(stdout).toContain('No kubeconfig found at absent.yaml');
});

test('--save keeps objects, events and stream timings, and gives the same report', async () => {
  const file = join(folder, 'cli.json.gz');
  const live = await watchglass(['diagnose', '-n', 'sharing', '--json', '--save', file]);
  const { objects, probes } = await readRecording(file);
  expect(objects.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['Deployment', 'ReplicaSet', 'Event']));
  expect(probes[0].streams[0].headersMs).toBeGreaterThan(0);
  expect(JSON.parse((await watchglass(['diagnose', '--json', '--recording', file])).stdout)).toEqual(
    JSON.parse(live.stdout),
  );
});

test('a recording of two namespaces shows the same rows and chains, and its streams have stopped', async () => {
  const live = await explore(watched);
  const file = join(folder, 'both.json');
  await live.explorer.markdown({ type: 'object', target: CLUSTER });
  const saved = await live.explorer.saveRecording({ id: '1', file, target: CLUSTER });
  const { objects, streams } = await readRecording(file);
  expect(saved).toMatchObject({ objects: objects.length, failure: undefined });
  expect(streams.map(({ name }) => name)).toContain('pods in sharing-too');
  expect(streams.filter(({ ending }) => !ending)).toEqual([]);
  expect(readFileSync(file, 'utf8')).not.toContain(lab.stateDir);

  const opened = await explore({ type: 'recording', file, label: 'both.json' });
  expect(opened.rows()).toEqual(live.rows());
  expect(opened.panel(web).chains).toEqual(live.panel(web).chains);
  await expect(opened.explorer.saveRecording({ id: '2', file, target: CLUSTER })).rejects.toThrow(
    'a recording already',
  );
});

test.each(['read ', 'writing'])('a save that is cancelled at "%s" leaves the old file, and no other', async (step) => {
  const own = mkdtempSync(join(folder, 'cancel-'));
  const file = join(own, 'kept.json');
  writeFileSync(file, 'older');
  const explorer: Explorer = new Explorer((event) => {
    if (event.type === 'saving' && event.doing.startsWith(step)) explorer.cancelSave(event.id);
  });
  onTestFinished(() => explorer.close());
  await explorer.open(watched);
  expect(await explorer.saveRecording({ id: '1', file, target: web })).toBeUndefined();
  expect([readdirSync(own), readFileSync(file, 'utf8')]).toEqual([['kept.json'], 'older']);
});

test('a probe counts among the observations and is saved, until another replaces it or it is old', async () => {
  const route = await soundNginx(lab, { location: 'proxy_read_timeout 4s;' });
  const { record } = await probing.run(route, 9);
  const sound = probing.kubeconfigFor(await soundNginx(lab));
  const { explorer } = await explore({ type: 'cluster', kubeconfig: sound, namespaces: ['sharing'] });
  const report = () => explorer.markdown({ type: 'streams' });
  const faults = () => explorer.rows(STREAMS_ID).flatMap(({ health, label }) => (health === 'error' ? label : []));
  const file = join(folder, 'probed.json');
  const savedProbes = async (isOfProbe: boolean) => {
    await explorer.saveRecording({ id: '1', file, target: CLUSTER, isOfProbe });
    return (await readRecording(file)).probes.map(({ durationSeconds }) => durationSeconds);
  };

  // The sidebar takes a sound route, so that only the probe can show the fault. A probe of another server is ignored.
  explorer.keepProbes([record]);
  expect(await savedProbes(true)).toEqual([0]);

  const [{ route: here }] = (await readRecording(file)).probes;
  const moved = { ...record, route: { ...record.route!, server: here!.server } };
  explorer.keepProbes([moved]);
  await expect.poll(report, soon).toContain('stream.idle-timeout');
  expect(await savedProbes(false)).toEqual([9]);
  const opened = await explore({ type: 'recording', file, label: 'probed.json' });
  expect(await opened.explorer.markdown({ type: 'streams' })).toContain('proxy_read_timeout');
  expect(faults()).toEqual([expect.stringContaining('quiet watches are cut')]);

  explorer.keepProbes([{ ...moved, streams: [] }]);
  await expect.poll(faults, soon).toEqual([]);

  const earlier = vi.spyOn(Date, 'now').mockReturnValueOnce(Date.now() - 3_600_000);
  explorer.keepProbes([moved]);
  earlier.mockRestore();
  expect([await savedProbes(false), await savedProbes(true)]).toEqual([[0], [9]]);
});

test('when the cluster stops answering, a report says that it is stale, and a save says what it lacks', async () => {
  const route = await startLifetimeRelay(lab, 600);
  const { explorer } = await explore({
    type: 'cluster',
    kubeconfig: probing.kubeconfigFor(route),
    namespaces: ['sharing'],
  });
  const report = () => explorer.markdown({ type: 'object', target: web });
  expect(await report()).not.toContain('Stale');
  await route.stop();
  await expect
    .poll(report, soon)
    .toMatch(/\*\*Stale:\*\*[^]*When last confirmed: Nothing is serving[^]*last confirmed .* UTC[^]*absent/);
  const file = join(folder, 'lost.json');
  expect(await explorer.saveRecording({ id: '1', file, target: web })).toMatchObject({
    objects: 0,
    failure: expect.stringContaining('ECONNREFUSED'),
  });
  expect(existsSync(file)).toBe(true);
});
