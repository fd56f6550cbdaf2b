import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { callTool } from '../../src/app/agent/call';
import { Explorer } from '../../src/app/explorer';
import { TextService } from '../../src/app/text/service';
import { CLUSTER } from '../../src/core/model/ref';
import { ROOT_ID, type Row } from '../../src/protocol/tree';
import type { SourceSpec, WorkerEvent } from '../../src/protocol/worker';
import { watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, HTTP_PROBE } from '../harness/manifests';
import { assertInert } from '../harness/markdown';
import { assertNoSecret, BARE, plant } from '../harness/planted';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const soon = { timeout: 90_000, interval: 500 };
const namespace = 'secrets';
const leaky = { kind: 'Deployment', namespace, name: 'leaky' };
const FATAL = /FATAL mode wild:(?: `?\[redacted-\d+]`?){3}/;
let stage: Stage;

beforeAll(async () => {
  stage = await Stage.create(lab, namespace);
  await stage.apply(
    deployment('neighbour', { run: 'echo "FATAL no such table"; exit 1', container: { readinessProbe: HTTP_PROBE } }),
  );
  await plant(stage);
  const restarts = async () =>
    (await stage.get('pods')).items.filter(({ status }: any) => status.containerStatuses?.[0].restartCount > 1).length;
  await waitFor('both workloads to crash', async () => (await restarts()) === 2, {
    timeoutMs: 150_000,
    intervalMs: 2000,
  });
});
afterAll(() => lab.deleteNamespace(namespace));

test.each([[], ['--json'], ['--markdown']])(
  'the command line shows no secret, and no escape code: %s',
  async (...format) => {
    const file = join(lab.stateDir, 'secrets.json');
    for (const command of [
      ['diagnose', 'deploy/leaky', '-n', namespace, '--save', file],
      ['diagnose', '--recording', file],
      ['rollout', 'status', 'deploy/leaky', '-n', namespace, '--timeout=1s'],
    ]) {
      const { stdout, stderr } = await watchglass([...command, ...format]);
      expect(stdout + stderr).toMatch(FATAL);
      expect(stdout + stderr).not.toContain('\x1b');
      assertNoSecret(stdout + stderr);
      if (format[0] === '--markdown') assertInert(stdout);
    }
    const recording = readFileSync(file, 'utf8');
    assertNoSecret(recording);
    expect(recording).toMatch(/"TOKEN_TTL","value":"3600"/);
    expect(recording).toContain('@queue.invalid/orders');
  },
);

test.for([['diagnose'], ['logs'], ['logs', '/./']])('an agent’s %s shows no secret (%#)', async ([tool, filter]) => {
  const input = { target: 'deploy/leaky', namespace, ...(filter && { filter }) };
  const answer = async () => (await callTool({ tool, input }, { folders: [], isTrusted: false })).text;
  // The node may drop a run's log between two requests.
  const text = await waitFor(`${tool} to quote the log`, async () => {
    const said = await answer();
    return FATAL.test(said) && !said.includes('Not read') && said;
  });
  expect(text).not.toContain('\x1b');
  assertNoSecret(text);
});

/** All that the editor can be sent about the workload. */
async function everything(spec: SourceSpec) {
  const events: WorkerEvent[] = [];
  const explorer = new Explorer((event) => events.push(event));
  onTestFinished(() => explorer.close());
  await explorer.open(spec);
  const view = () => events.findLast((event) => event.type === 'diagnosis')!.view;
  explorer.follow(leaky);
  await explorer.openLog('log', { object: leaky });
  await expect.poll(() => JSON.stringify(events.filter(({ type }) => type === 'log')), soon).toMatch(FATAL);
  const evidence = () => view().chains.flatMap((chain) => chain.flatMap((finding) => finding.evidence));
  await expect.poll(() => evidence().map(({ origin }) => origin?.type), soon).toContain('log');
  const below = (id: string): Row[] =>
    explorer.rows(id).flatMap((row) => [row, ...(row.children === 'none' ? [] : below(row.id))]);
  const markdown = await explorer.markdown({ type: 'object', target: CLUSTER });
  const rows = below(ROOT_ID);
  const objects = rows.flatMap(({ type, object }) => (type === 'rollout' || type === 'pod' ? object! : []));
  const origins = [
    ...evidence().flatMap(({ origin }) => origin ?? []),
    ...objects.map((object) => ({ type: 'field' as const, object, path: [] })),
  ];
  const documents = await Promise.all(origins.map((origin) => explorer.document(origin)));
  const diff = await explorer.revisionDiff(leaky);
  assertNoSecret(JSON.stringify([events.filter(({ type }) => type !== 'log'), rows, documents, diff, markdown]));
  // A live log is not shared, and keeps the words that are only suspected.
  const logs = JSON.stringify(events.filter(({ type }) => type === 'log'));
  assertNoSecret(spec.type === 'cluster' ? logs.replaceAll(BARE, '') : logs);
  expect([diff.before.text, diff.after.text]).toEqual([
    expect.stringContaining('value: calm'),
    expect.stringContaining('value: wild'),
  ]);
  return {
    explorer,
    shown: {
      verdict: view().verdict,
      log: documents[origins.findIndex(({ type }) => type === 'log')].text,
      rollouts: rows.flatMap(({ type, description }) => (type === 'rollout' ? description : [])),
    },
  };
}

test('the editor is sent no secret, and a colleague sees the same from its recording', async () => {
  const live = await everything({ type: 'cluster', kubeconfig: lab.kubeconfig, namespaces: [namespace] });
  const file = join(lab.stateDir, 'secrets-editor.json');
  // The neighbour's log is kept too, and a sample of the Ready pod's.
  expect(await live.explorer.saveRecording({ id: '1', file, target: leaky })).toMatchObject({ logs: 3 });
  assertNoSecret(readFileSync(file, 'utf8'));
  expect((await everything({ type: 'recording', file, label: 'secrets' })).shown).toEqual(live.shown);
});

test.each(['describe pods', 'get pods -o yaml', 'get deployments,pods,secrets -o json'])(
  'nor does a paste of %s, with the log, give one away',
  async (command) => {
    const paste = async (line: string) => `$ kubectl ${line}\n${(await stage.kubectl(...line.split(' '))).stdout}`;
    const { items } = await stage.get('pods', '-l', 'app=leaky');
    const { name } = items.find(({ status }: any) => status.containerStatuses[0].restartCount > 0).metadata;
    const file = join(lab.stateDir, 'secrets-paste.txt');
    writeFileSync(file, (await paste(`logs ${name}`)) + (await paste(command)));
    expect(readFileSync(file, 'utf8')).toContain('planted');
    for (const format of [[], ['--json'], ['--markdown']]) {
      const { stdout } = await watchglass(['explain', file, ...format]);
      expect(stdout).toMatch(FATAL);
      assertNoSecret(stdout);
    }
    assertNoSecret(JSON.stringify(await new TextService(() => {}).scanFile(1, file)));
  },
);
