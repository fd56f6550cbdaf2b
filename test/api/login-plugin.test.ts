// Credential plugins on a real server, with kubectl as the oracle.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { outline, watchglass } from '../harness/cli';
import { configOf, EXEC_V1, execCredential, execUser, scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { authorityPath, writeProxyCertificate } from '../harness/lab/routes/certificate';
import { checkout } from '../harness/lab/system/paths';
import { messageOf, run, shellQuote } from '../harness/lab/system/run';
import {
  accountOf,
  certificateOf,
  clientFor,
  expectRefusalLikeKubectl,
  kubectlPath,
  labCluster,
  sameUserAsKubectl,
  userSeenOn,
} from '../harness/logins';

const NAMESPACE = 'login-plugin';
const V1BETA1 = 'client.authentication.k8s.io/v1beta1';
const lab = attachLab();
const { folder, write } = scratchFolder();
const cluster = labCluster(lab);
let admin: Awaited<ReturnType<typeof certificateOf>>;
let ann: typeof admin;
let one: Awaited<ReturnType<typeof accountOf>>;
let two: typeof one;

const using = (user: object, changes: object = {}, env: object = {}) => ({
  env: { KUBECONFIG: write(configOf({ ...cluster, ...changes }, user, 'lab', NAMESPACE)), ...env },
});
const nameOf = async (attempt: ReturnType<typeof using>) => (await sameUserAsKubectl(attempt)).username;
const pairOf = ({ cert, key }: typeof admin) => ({ clientCertificateData: cert, clientKeyData: key });

/** After `script`, it prints what it was last told to give. Each run notes its KUBERNETES_EXEC_INFO. */
function plugin(status: object, { script = '', apiVersion = EXEC_V1, name = undefined as string | undefined } = {}) {
  const output = write(execCredential(status, apiVersion));
  const note = `printf '%s\\n' "$KUBERNETES_EXEC_INFO" | grep . >> "$0.runs"`;
  const file = write(`#!/bin/sh\n${note}\n${script}\ncat '${output}'\n`, name);
  return {
    file,
    give: (next: object) => write(execCredential(next, apiVersion), output.slice(folder.length)),
    runs: (): any[] =>
      (existsSync(`${file}.runs`) ? readFileSync(`${file}.runs`, 'utf8').trim().split('\n') : []).map((line) =>
        JSON.parse(line),
      ),
  };
}

beforeAll(async () => {
  await lab.namespace(NAMESPACE);
  [admin, ann, one, two] = await Promise.all([
    certificateOf(lab, 'root', ['system:masters']),
    certificateOf(lab, 'ann'),
    accountOf(lab, NAMESPACE, 'one'),
    accountOf(lab, NAMESPACE, 'two'),
  ]);
});
afterAll(() => lab.deleteNamespace(NAMESPACE));

describe('a plugin', () => {
  test.each([EXEC_V1, V1BETA1])('of %s gives a token, and is told what kubectl tells it', async (apiVersion) => {
    const { file, runs } = plugin({ token: one.token }, { apiVersion });
    expect(await nameOf(using(execUser(file, { apiVersion })))).toBe(one.name);
    expect(runs()).toEqual([runs()[0], runs()[0]]);
  });

  test('is told of the cluster as by kubectl, with provideClusterInfo', async () => {
    const { file, runs } = plugin({ token: one.token });
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'shop' } }];
    const changes = { 'tls-server-name': 'kubernetes', 'disable-compression': true, extensions };
    expect(await nameOf(using(execUser(file, { provideClusterInfo: true }), changes))).toBe(one.name);
    const [theirs, ours] = runs();
    expect([ours, ours.spec.cluster.config]).toEqual([theirs, { audience: 'shop' }]);
  });

  test('may answer in YAML, or leave its kind out', async () => {
    const reply = { apiVersion: EXEC_V1, status: { token: one.token } };
    for (const output of [write({ kind: 'ExecCredential', ...reply }), write(JSON.stringify(reply))])
      expect(await nameOf(using(execUser('cat', { args: [output] })))).toBe(one.name);
  });

  test('gives a certificate', async () => expect(await nameOf(using(execUser(plugin(pairOf(ann)).file)))).toBe('ann'));

  test('is found beside its kubeconfig or on PATH, and gets its arguments and variables as written', async () => {
    const script = `[ "$#|$1|$2|$TEAM|$INHERITED" = '2|two words|$HOME *|a=b|yes' ] || exit 1`;
    plugin({ token: one.token }, { script, name: 'bin/wg-login' });
    const given = { args: ['two words', '$HOME *'], env: [{ name: 'TEAM', value: 'a=b' }] };
    const env = { TEAM: 'overridden', INHERITED: 'yes' };
    expect(await nameOf(using(execUser('bin/wg-login', given), {}, env))).toBe(one.name);
    const PATH = [join(folder, 'bin'), process.env.PATH].join(delimiter);
    expect(await nameOf(using(execUser('wg-login', given), {}, { ...env, PATH }))).toBe(one.name);
  });

  test('is not run for a user who has a token or a certificate too', async () => {
    const { file, runs } = plugin({ token: one.token });
    expect(await nameOf(using({ ...execUser(file), token: two.token }))).toBe(two.name);
    expect(await nameOf(using({ ...execUser(file), ...ann.user }))).toBe('ann');
    expect(runs()).toEqual([]);
  });

  test.each<[string, () => object, RegExp, RegExp]>([
    [
      'is missing',
      () => execUser('wg-absent', { installHint: 'Get it from the wiki' }),
      /executable wg-absent not found[^]*Get it from the wiki/,
      /^credential plugin wg-absent failed: it is not installed, or not on PATH. Get it from the wiki$/,
    ],
    [
      'fails',
      () => execUser(plugin({}, { script: 'echo session expired >&2; exit 7' }).file),
      /session expired[^]*exit code 7/,
      /failed: it exited with 7: session expired$/,
    ],
    [
      'answers in another version',
      () => execUser(plugin({ token: one.token }, { apiVersion: V1BETA1 }).file),
      /configured to use API version/,
      /configured to use API version/,
    ],
    [
      'needs a terminal',
      () => execUser(plugin({ token: one.token }).file, { interactiveMode: 'Always' }),
      /not a terminal/,
      /it needs a terminal/,
    ],
  ])('that %s is said to', async (_, user, theirs, ours) => {
    await expectRefusalLikeKubectl(using(user()), theirs, ours);
  });

  test.each(['http/1.1', 'h2'] as const)('runs once more for any number of 401s on %s', async (protocol) => {
    const { file, give, runs } = plugin({ token: 'revoked' }, { script: `sleep 0.2` });
    const client = clientFor(using(execUser(file)));
    await client.credentials.get();
    give({ token: two.token });
    const names = await Promise.all(Array.from({ length: 10 }, () => userSeenOn(client, protocol)));
    expect([new Set(names), runs().length]).toEqual([new Set([two.name]), 2]);
  });

  test('is not run for each request when all that it gives is refused', async () => {
    const { file, runs } = plugin({ token: 'refused' });
    const client = clientFor(using(execUser(file)));
    for (let request = 0; request < 10; request++)
      expect(await client.text('/api').catch(messageOf)).toMatch(/^HTTP 401/);
    expect(runs().length).toBe(2);
  });

  test('has its next certificate used at once, although a connection with the last is open', async () => {
    const expirationTimestamp = new Date(Date.now() + 3000).toISOString();
    const { file, give, runs } = plugin({ ...pairOf(ann), expirationTimestamp });
    const client = clientFor(using(execUser(file)));
    expect(await userSeenOn(client, 'http/1.1')).toBe('ann');
    give(pairOf(await certificateOf(lab, 'bob')));
    await expect.poll(() => userSeenOn(client, 'http/1.1'), { timeout: 30_000, interval: 200 }).toBe('bob');
    expect(runs().length).toBe(2);
  });
});

describe('in the CLI, a plugin', () => {
  test('runs once for a whole diagnosis, with its prompt on stderr and its key nowhere', async () => {
    const { file, runs } = plugin(pairOf(admin), { script: 'echo Touch your key >&2' });
    const saved = join(folder, 'saved.json');
    const { code, stdout, stderr } = await watchglass(
      ['diagnose', '--json', '--save', saved],
      using(execUser(file)).env,
    );
    expect([code, JSON.parse(stdout).findings, runs().length]).toEqual([0, [], 1]);
    expect(stderr).toMatch(/^Touch your key\n/);
    expect(stdout + stderr + readFileSync(saved, 'utf8')).not.toContain(admin.key.split('\n')[1]);
  });

  test('that traces itself and fails shows its token in no format', async () => {
    const { file } = plugin({}, { script: `set -x; : '${one.token}' "$1"; exit 1` });
    const { env } = using(execUser(file, { args: ['--oidc-client-secret=hunter2'] }));
    const results = await Promise.all(
      [[], ['--markdown'], ['--json']].map((as) => watchglass(['diagnose', ...as], env)),
    );
    expect(outline(JSON.parse(results[2].stdout).findings)).toEqual(['error api.credential-plugin']);
    for (const { stdout, stderr } of results) {
      expect(stderr).toContain('+ : [redacted]');
      expect(stdout + stderr).not.toMatch(new RegExp(`hunter2|${one.token.split('.')[2]}`));
    }
  });

  test('that kuberc does not allow is not run, and is the finding', async () => {
    const { file, runs } = plugin(pairOf(admin));
    const policy = { credentialPluginPolicy: 'Allowlist', credentialPluginAllowlist: [{ command: 'aws' }] };
    const KUBERC = write({ apiVersion: 'kubectl.config.k8s.io/v1beta1', kind: 'Preference', ...policy });
    const { code, stdout } = await watchglass(['diagnose', '--json'], using(execUser(file), {}, { KUBERC }).env);
    expect([code, runs()]).toEqual([1, []]);
    expect(JSON.parse(stdout).findings).toMatchObject([{ summary: expect.stringContaining('kuberc does not allow') }]);
  });

  test('reads from the terminal, as under kubectl', async () => {
    const script = 'printf "Code: " >&2; read code; [ "$code" = 123456 ] || exit 1';
    const { file, runs } = plugin(pairOf(admin), { script });
    const { env } = using(execUser(file, { interactiveMode: 'Always' }));
    for (const command of [
      [kubectlPath(), 'get', '--raw', '/api'],
      [process.execPath, join(checkout, 'dist/cli.js'), 'diagnose'],
    ]) {
      const args = ['--quiet', '--return', '--command', command.map(shellQuote).join(' '), '/dev/null'];
      const options = { input: '123456\n', env: { ...process.env, ...env }, timeoutMs: 60_000 };
      expect((await run('script', args, options)).stdout).toContain('Code: ');
    }
    expect(runs().map(({ spec }) => spec)).toEqual([{ interactive: true }, { interactive: true }]);
  });
});

describe('the oidc auth provider', () => {
  const provider = (config: object) => ({
    'auth-provider': { name: 'oidc', config: { 'client-id': 'wg', ...config } },
  });
  const expired = `e30.${Buffer.from('{"exp":1}').toString('base64url')}.c2ln`;

  /** A stand-in, whose id_token is a ServiceAccount's. It takes each refresh token once. */
  async function startIssuer() {
    const pem = readFileSync(await writeProxyCertificate(lab, folder));
    const unspent = new Set(['good']);
    const server = createServer({ cert: pem, key: pem }, async (request, response) => {
      const form = new URLSearchParams(await text(request));
      response.setHeader('content-type', 'application/json');
      if (request.url !== '/token') return void response.end(JSON.stringify({ token_endpoint: `${url}/token` }));
      if (unspent.delete(form.get('refresh_token') ?? ''))
        return void response.end(
          JSON.stringify({ access_token: 'unused', id_token: two.token, refresh_token: 'next' }),
        );
      response.writeHead(400).end(JSON.stringify({ error: 'invalid_grant' }));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return { 'idp-issuer-url': url, 'idp-certificate-authority': authorityPath(lab) };
  }

  test('uses its id-token', async () =>
    expect(await nameOf(using(provider({ ...(await startIssuer()), 'id-token': one.token })))).toBe(one.name));

  test('leaves a refresh token for kubectl to spend, and then uses what kubectl saved', async () => {
    const attempt = using(provider({ ...(await startIssuer()), 'id-token': expired, 'refresh-token': 'good' }));
    const { code, stdout } = await watchglass(['diagnose', '--json'], attempt.env);
    expect([code, JSON.parse(stdout).findings]).toMatchObject([
      1,
      [{ cause: 'api.credential-plugin', fixes: [{ title: expect.stringContaining('Run any kubectl command') }] }],
    ]);
    expect(await nameOf(attempt)).toBe(two.name);
  });
});
