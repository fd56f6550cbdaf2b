import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { diagnoseJson, outline, watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { freePorts } from '../harness/lab/system/ports';
import { waitFor } from '../harness/lab/wait';
import { deployment, quota } from '../harness/manifests';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const FINDINGS = [
  'error admission.quota Deployment/web',
  '→ error rollout.stalled Deployment/web',
  'info rollout.scaled-to-zero Deployment/idle',
];
let files = 0;

function fileOf(text: string): string {
  const file = join(lab.stateDir, `cli-test-${files++}`);
  writeFileSync(file, text);
  return file;
}

/** The lab's kubeconfig, with other settings for its cluster, or with another user. */
function altered({ cluster = {}, user }: { cluster?: object; user?: object }): string {
  const config = parse(readFileSync(lab.kubeconfig, 'utf8'));
  Object.assign(config.clusters[0].cluster, cluster);
  if (user) config.users[0].user = user;
  return fileOf(stringify(config));
}

beforeAll(async () => {
  const stage = await Stage.create(lab, 'cli');
  await stage.apply(quota('none', { pods: '0' }));
  await waitFor('the quota to count', async () => (await stage.get('quota', 'none')).status?.used);
  await stage.apply(deployment('web'), deployment('idle', { replicas: 0 }));
  await awaitFindings(stage, { findings: FINDINGS, setUp: async () => {} });
});
afterAll(() => lab.deleteNamespace('cli'));

test('--json keeps its contract, and a finding exits 1', async () => {
  const { code, schema, findings, gaps } = await diagnoseJson('deploy/web', '-n', 'cli');
  expect([code, schema, gaps]).toEqual([1, 1, []]);
  expect(findings[0]).toMatchObject({
    id: findings[1].causedBy,
    cause: 'admission.quota',
    severity: 'error',
    certainty: 'confirmed',
    subject: { kind: 'Deployment', namespace: 'cli', name: 'web' },
    summary: 'Quota none has no room: pods needs 1 more, with 0 of 0 used.',
    causedBy: null,
    evidence: expect.arrayContaining([expect.objectContaining({ text: expect.stringContaining('exceeded quota') })]),
    fixes: [{ title: 'Raise quota none to pods=1', command: expect.arrayContaining(['kubectl', 'patch']) }],
  });
});

test('a healthy target beside a broken one exits 0', async () => {
  const { code, stdout } = await watchglass(['diagnose', 'deploy/idle', '-n', 'cli']);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /^deployment "idle" successfully rolled out\n\nINFO .* scaled to 0[^]*\n\nNo problem found in Deployment cli\/idle.\nChecked: .*\nNot checked: .*\n$/,
    ),
  ]);
});

test.each([
  [['deploy/wbe', '-n', 'cli'], 'There is no Deployment "wbe" in namespace cli'],
  [['-n', 'clii'], 'There is no namespace "clii"'],
  [['--context', 'prod'], 'The kubeconfig has no context "prod"; it has: lab'],
  [['--kubeconfig', 'nowhere'], 'Cannot read kubeconfig nowhere: no such file'],
  [['--recording', 'nowhere'], 'Cannot open recording nowhere: no such file or folder'],
])('%j exits 2 with one line', async (args, message) => {
  expect(await watchglass(['diagnose', '--json', ...args])).toEqual({
    code: 2,
    stdout: '',
    stderr: `watchglass: ${message}\n`,
  });
});

test('a broken kubeconfig gets its line, and is not quoted', async () => {
  const { code, stderr } = await watchglass(['diagnose', '--kubeconfig', fileOf('users:\n- token: hunter2\n bad: [')]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^watchglass: Cannot read kubeconfig \S+, line 3: [^\n]+\n$/),
  ]);
  expect(stderr).not.toContain('hunter2');
});

test('KUBECONFIG may list an absent file, the first of a name wins, and no file is written', async () => {
  const before = readFileSync(lab.kubeconfig, 'utf8');
  const KUBECONFIG = ['absent', fileOf(''), lab.kubeconfig, altered({ user: { token: 'wrong' } })].join(delimiter);
  const { stdout } = await watchglass(['diagnose', '-n', 'cli', '--json'], { KUBECONFIG });
  expect(outline(JSON.parse(stdout).findings)).toEqual(FINDINGS);
  expect(readFileSync(lab.kubeconfig, 'utf8')).toBe(before);
});

test('with few permissions it still diagnoses, and says what it could not read', async () => {
  const kubeconfig = await reader(lab, {
    user: 'few',
    namespace: 'cli',
    resources: ['pods', 'deployments', 'replicasets'],
  });
  const { findings, gaps } = await diagnoseJson('--kubeconfig', kubeconfig);
  expect(outline(findings)).toEqual(FINDINGS);
  expect(gaps).toEqual(
    expect.arrayContaining(['Could not list events in cli: forbidden', 'Could not list nodes: forbidden']),
  );
});

test('a target that the user may not read does not pass', async () => {
  const kubeconfig = await reader(lab, { user: 'pods-only', namespace: 'cli', resources: ['pods'] });
  const { code, findings } = await diagnoseJson('deploy/web', '--kubeconfig', kubeconfig);
  expect([code, findings.map(({ summary }: any) => summary)]).toEqual([
    1,
    ['User "pods-only" may not list deployments in cli.'],
  ]);
});

describe('a cluster that cannot be read is a finding', () => {
  const plugin = (command: string, ...args: string[]) => ({
    exec: { apiVersion: 'client.authentication.k8s.io/v1', command, args },
  });
  const noAuthority = { 'certificate-authority-data': undefined, 'certificate-authority': undefined };

  test.each<[string, () => string | Promise<string>]>([
    ['api.unreachable', async () => altered({ cluster: { server: `https://127.0.0.1:${(await freePorts(1))[0]}` } })],
    ['api.unauthorized', () => altered({ user: { token: 'hunter2' } })],
    ['api.forbidden', () => lab.userKubeconfig({ user: 'stranger' })],
    ['api.tls-untrusted', () => altered({ cluster: noAuthority })],
    ['api.tls-name-mismatch', () => altered({ cluster: { 'tls-server-name': 'other.example' } })],
    ['api.credential-plugin', () => altered({ user: plugin('no-such-login-helper') })],
    ['api.credential-plugin', () => altered({ user: plugin('echo', 'hunter2') })],
    ['api.no-kubeconfig', () => fileOf('')],
  ])('%s', async (cause, kubeconfig) => {
    const report = await diagnoseJson('deploy/web', '-n', 'cli', '--kubeconfig', await kubeconfig());
    expect([report.code, outline(report.findings)]).toEqual([1, [`error ${cause}`]]);
    expect(JSON.stringify(report)).not.toContain('hunter2');
  });

  test('so is a server that is not Kubernetes', async () => {
    const portal = createServer((_, response) => response.end('<html>Sign in</html>')).listen(0, '127.0.0.1');
    await once(portal, 'listening');
    const server = `http://127.0.0.1:${(portal.address() as AddressInfo).port}`;
    const { findings } = await diagnoseJson('--kubeconfig', altered({ cluster: { server } })).finally(() =>
      portal.close(),
    );
    expect(outline(findings)).toEqual(['error api.unreachable']);
    expect(findings[0].evidence[0].text).toContain('is this a Kubernetes API server?');
  });
});
