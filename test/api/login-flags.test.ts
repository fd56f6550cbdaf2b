// The connection flags, with kubectl as the oracle.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { watchglass } from '../harness/cli';
import { configOf, scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { authorityPath } from '../harness/lab/routes/certificate';
import { run } from '../harness/lab/system/run';
import {
  accountOf,
  certificateOf,
  expectRefusalLikeKubectl,
  kubectlPath,
  labCluster,
  sameUserAsKubectl,
} from '../harness/logins';
import { deployment } from '../harness/manifests';

const NS = 'login-flags';
const lab = attachLab();
const { folder, write } = scratchFolder();
const cluster = labCluster(lab);
const authority = `--certificate-authority=${authorityPath(lab)}`;
const NO_KUBECONFIG = { KUBECONFIG: join(folder, 'absent') };
let ann: Awaited<ReturnType<typeof certificateOf>>;
let admin: typeof ann;
let one: Awaited<ReturnType<typeof accountOf>>;
let two: typeof one;

const using = (user: object, changes: object = {}) => ({
  KUBECONFIG: write(configOf({ ...cluster, ...changes }, user)),
});
const nameOf = async (env: Record<string, string>, ...flags: string[]) =>
  (await sameUserAsKubectl({ env, flags })).username;

beforeAll(async () => {
  await lab.namespace(NS);
  [ann, admin, one, two] = await Promise.all([
    certificateOf(lab, 'ann'),
    certificateOf(lab, 'root', ['system:masters']),
    accountOf(lab, NS, 'one'),
    accountOf(lab, NS, 'two'),
  ]);
});
afterAll(() => lab.deleteNamespace(NS));

test('--server and --token need no kubeconfig', async () => {
  const flags = ['-s', lab.server, '--token', one.token];
  expect(await nameOf(NO_KUBECONFIG, ...flags, authority)).toBe(one.name);
  expect(await nameOf(NO_KUBECONFIG, ...flags, '--insecure-skip-tls-verify')).toBe(one.name);
  const untrusting = { env: NO_KUBECONFIG, flags: [...flags, '--insecure-skip-tls-verify=false'] };
  await expectRefusalLikeKubectl(untrusting, /unknown authority/, /certificate/);
});

test('--token wins over a token and a plugin, and not over a token file or a certificate', async () => {
  const exec = { apiVersion: 'client.authentication.k8s.io/v1beta1', command: 'false' };
  for (const user of [{ token: one.token }, { exec }])
    expect(await nameOf(using(user), `--token=${two.token}`)).toBe(two.name);
  expect(await nameOf(using({ tokenFile: write(one.token) }), `--token=${two.token}`)).toBe(one.name);
  expect(await nameOf(using(ann.user), `--token=${two.token}`)).toBe('ann');
});

test('a client certificate’s paths start at the working folder', async () => {
  const [cert, key] = [ann.cert, ann.key].map((pem) => relative('.', write(pem)));
  const flags = ['--client-certificate', cert, '--client-key', key];
  expect(await nameOf(using({}), ...flags)).toBe('ann');
  await expectRefusalLikeKubectl({ env: using(admin.user), flags }, /both specified/, /both given/);
});

test('impersonation replaces the kubeconfig’s, field by field', async () => {
  const env = using({ ...admin.user, as: 'old', 'as-groups': ['older'] });
  const flags = ['--as=bo', '--as-group=a,b', '--as-group', 'c', '--as-uid=7'];
  expect(await sameUserAsKubectl({ env, flags })).toMatchObject({ username: 'bo', uid: '7' });
  expect((await sameUserAsKubectl({ env, flags: ['--as=bo'] })).groups).toContain('older');
  const alone = { env: using(admin.user), flags: ['--as-group=a'] };
  await expectRefusalLikeKubectl(alone, /without impersonating a user/, /connection flags.*need a user/);
});

test('--user and --cluster choose entries, with or without a context', async () => {
  const dead = configOf({ ...cluster, server: 'https://127.0.0.1:1' }, { token: one.token });
  const entries = {
    clusters: [...dead.clusters, { name: 'live', cluster }],
    users: [...dead.users, { name: 'two', user: { token: two.token } }],
  };
  const env = { KUBECONFIG: write({ ...dead, ...entries }) };
  expect(await nameOf(env, '--cluster=live')).toBe(one.name);
  expect(await nameOf({ KUBECONFIG: write(entries) }, '--cluster=live', '--user=two')).toBe(two.name);
  await expectRefusalLikeKubectl({ env, flags: ['--user=x'] }, /"x" does not exist/, /has no user "x"/);
  await expectRefusalLikeKubectl({ env, flags: ['--cluster=x'] }, /cluster "x"/, /has no cluster "x"/);
});

test('the flags of trust replace the kubeconfig’s, and --server drops its server name', async () => {
  const user = { token: one.token };
  const stranger = { 'certificate-authority-data': btoa(ann.cert) };
  const insecure = { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true };
  expect(await nameOf(using(user, stranger), authority)).toBe(one.name);
  expect(await nameOf(using(user, stranger), '--insecure-skip-tls-verify=true')).toBe(one.name);
  expect(await nameOf(using(user, insecure), '--insecure-skip-tls-verify=false')).toBe(one.name);
  expect(await nameOf(using(user, { 'tls-server-name': 'wrong.invalid' }), '-s', lab.server)).toBe(one.name);
  const env = using(user);
  await expectRefusalLikeKubectl({ env, flags: ['--tls-server-name=wrong.invalid'] }, /wrong.invalid/, /wrong.invalid/);
  await expectRefusalLikeKubectl({ env, flags: [authority, '--insecure-skip-tls-verify'] }, /insecure/, /cannot go/);
});

test('an empty value changes nothing', async () => {
  const flags = ['kubeconfig', 'context', 'namespace', 'server', 'token', 'as', 'user', 'cluster', 'request-timeout'];
  expect(await nameOf(using({ token: one.token }), ...flags.map((flag) => `--${flag}=`))).toBe(one.name);
});

test('every command takes them, and the token reaches no output and no recording', async () => {
  const web = { ...deployment('web'), metadata: { name: 'web', namespace: NS } };
  await lab.apply({ ...web, spec: { ...web.spec, paused: true } });
  const binding = ['rolebinding', 'two', '--clusterrole=admin', `--serviceaccount=${NS}:two`];
  await lab.kubectl(['-n', NS, 'create', ...binding]);
  const saved = join(folder, 'saved.json');
  const commands = [
    ['diagnose', 'deploy/web', '--save', saved],
    ['check', write(web)],
    ['probe', '--duration=3s', '--json'],
    ['trace', 'deploy/web', '--markdown'],
    ['rollout', 'status', 'deploy/web', '--timeout=1s'],
  ];
  const flags = ['-s', lab.server, authority, '--token', two.token, '-n', NS, '--v=9', '--request-timeout=20'];
  const runs = await Promise.all(commands.map((command) => watchglass([...flags, ...command], NO_KUBECONFIG)));
  for (const { stderr } of runs) expect(stderr).toMatch(new RegExp(`^GET ${lab.server}/\\S+/${NS}/\\S+ 200 in`, 'm'));
  const replay = await watchglass(['diagnose', '--recording', saved]);
  expect(JSON.stringify([runs, replay, readFileSync(saved, 'utf8')])).not.toContain(two.token.slice(-20));
  const [, suggested] = /kubectl (--server=.* rollout resume .*)/.exec(runs[0].stdout)!;
  const resume = (line: string) =>
    run(kubectlPath(), line.split(' '), { env: { ...process.env, ...NO_KUBECONFIG }, check: false });
  expect((await resume(suggested)).stderr).toContain('You must be logged in');
  expect((await resume(suggested.replace('YOUR_TOKEN', two.token))).stdout).toContain('web resumed');
  // No kubeconfig has such a context, so the command cannot run on another cluster.
  expect(replay.stdout).toContain(`kubectl --context '${new URL(lab.server).host} (given token)'`);
});

test('a token that a gateway quotes is masked, and --request-timeout ends a request that it leaves open', async () => {
  const gateway = createServer({ cert: ann.cert, key: ann.key }, ({ headers }, response) => {
    if (headers.authorization) response.writeHead(401).end(`${headers.authorization.slice(7)} has expired`);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => gateway.close().closeAllConnections());
  await once(gateway, 'listening');
  const server = `https://127.0.0.1:${(gateway.address() as AddressInfo).port}`;
  const diagnose = (flag: string) =>
    watchglass(['diagnose', '-s', server, '--insecure-skip-tls-verify', flag], NO_KUBECONFIG);
  expect((await diagnose('--token=plainwords')).stdout).toContain('[redacted] has expired');
  expect((await diagnose('--request-timeout=1')).stdout).toContain('no answer within 1 s');
});
