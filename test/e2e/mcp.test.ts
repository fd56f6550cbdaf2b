// `watchglass mcp`, by the SDK's own client.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { watchglass } from '../harness/cli';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { tokenKubeconfig } from '../harness/lab/routes';
import { waitFor } from '../harness/lab/wait';
import { deployment, SERVE } from '../harness/manifests';
import { startMcp } from '../harness/mcp';
import { checkout, PASSWORD } from '../harness/scenarios/crash';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const namespace = 'agents';
const { folder, write } = scratchFolder();
const BURIED = `echo "ERROR ledger checksum mismatch"; seq 5000 | sed 's/^/INFO served request /'; ${SERVE}`;

let mcp: Awaited<ReturnType<typeof startMcp>>;
let stage: Stage;

const answerThat = (pattern: RegExp, tool: string, input: Record<string, string>, server = mcp) =>
  waitFor(
    `${tool} to say ${pattern}`,
    async () => {
      const { text } = await server.call(tool, input);
      if (!pattern.test(text)) throw new Error(text);
      return text;
    },
    { intervalMs: 1500 },
  );

beforeAll(async () => {
  write('Error from server (Forbidden): pods is forbidden: User "ci" cannot list resource "pods"', 'work/ci.log');
  stage = await Stage.create(lab, namespace);
  [mcp] = await Promise.all([
    startMcp([], join(folder, 'work')),
    stage.rollOut(checkout('10'), deployment('ledger', { run: BURIED })),
  ]);
  await stage.apply(checkout('1O'));
});

afterAll(() => Promise.all([mcp?.close(), lab.deleteNamespace(namespace)]));

describe.concurrent('the MCP server', () => {
  test('lists five tools, all marked read-only', async () => {
    const { tools } = await mcp.client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual(
      ['diagnose', 'logs', 'explain', 'check', 'probe'].map((name) => [name, true]),
    );
    expect((await mcp.call('diagnose', { kubeconfig: lab.kubeconfig })).isError).toBe(true);
  });

  test('diagnoses a rollout in one call, and gives its fix as a command', async () => {
    const input = { target: 'deploy/checkout', namespace };
    const text = await answerThat(/^Root cause: container.crash[^]*POOL_SIZE/, 'diagnose', input);
    expect(text).toMatch(/\n +kubectl --context lab .*rollout undo/);
    expect(text).not.toContain(PASSWORD);
    expect(await mcp.call('diagnose', { ...input, target: 'deploy/chekout' })).toEqual({
      isError: true,
      text: expect.stringContaining('There is no Deployment "chekout"'),
    });
  });

  test('gives the end of a failed run, masked', async () => {
    const text = await answerThat(/exited with code 1.*:\n.*\n {2}FATAL config/, 'logs', {
      target: 'deploy/checkout',
      namespace,
    });
    expect(text).toMatch(/connecting to the database as checkout\/\[redacted/);
    expect(text).not.toContain(PASSWORD);
  });

  test('finds an error far above the tail, and a line by its words', async () => {
    const input = { target: 'deploy/ledger', namespace };
    const text = await answerThat(/^Read 5001 lines of 1 container, with 1 distinct error/, 'logs', input);
    expect(text).toMatch(/ERROR ledger checksum mismatch\n[^]*\(5000 times/);
    expect(text.length).toBeLessThan(800);
    expect((await mcp.call('logs', { ...input, filter: '/ 4242$/', since: '1h' })).text).toContain('request 4242\n');
    expect((await mcp.call('logs', { ...input, container: 'main' })).text).toContain('no container main, only app');
  });

  test('explains a file, and checks manifests without creating them', async () => {
    expect((await mcp.call('explain', { path: 'ci.log' })).text).toMatch(/^Root cause: api.forbidden/);
    const manifest = stringify(deployment('new', { container: { envFrom: [{ secretRef: { name: 'absent' } }] } }));
    write(manifest, 'work/new.yaml');
    for (const input of [{ path: 'new.yaml' }, { text: manifest }]) {
      const { text } = await mcp.call('check', { ...input, namespace });
      expect(text).toMatch(/^Root cause: config.missing-secret[^]*(?:new.yaml|\(text\)):\d+:/);
    }
    expect((await stage.kubectl('get', 'deployments', '-o', 'name')).stdout).not.toContain('new');
  });

  test('probes the route', async () => {
    await expect(
      answerThat(/^No fault in watches of up to 3 s/, 'probe', { namespace, duration: '3s' }),
    ).resolves.toContain('Route of lab');
  });

  test('keeps to the context that it was started with, and says what that user may not read', async (context) => {
    const routes = { viewer: lab.server, other: lab.server };
    const kubeconfig = await tokenKubeconfig(lab, { namespace, routes });
    const pinned = await startMcp(['--kubeconfig', kubeconfig, '--context', 'viewer']);
    context.onTestFinished(pinned.close);
    expect((await pinned.call('diagnose', { context: 'other' })).text).toContain('only context viewer');
    const { items } = await stage.get('pods', '-l', 'app=ledger');
    const { text } = await pinned.call('logs', { target: `pod/${items[0].metadata.name}` });
    expect(text).toMatch(/^No verdict on the logs. 1 log could not be read\.\n[^]*Not read: ledger-.*pods\/log/);
  });

  test('ends when its input does', async () => {
    expect(await watchglass(['mcp'])).toMatchObject({ code: 0, stdout: '' });
  });
});
