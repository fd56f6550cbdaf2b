// Each way to log in, with kubectl as the oracle.
import { readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { outline } from '../harness/cli';
import { configOf, scratchFolder } from '../harness/kubeconfigs';
import { readDescription } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { authorityPath } from '../harness/lab/routes/certificate';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';
import { waitFor } from '../harness/lab/wait';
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
import { deployment, quota } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const NAMESPACE = 'login';
const lab = attachLab();
const { folder, write } = scratchFolder();
const cluster = labCluster(lab);
const authority = readFileSync(authorityPath(lab), 'utf8');
const cli = [process.execPath, join(checkout, 'dist/cli.js')];
let ann: Awaited<ReturnType<typeof certificateOf>>;
let admin: typeof ann;
let one: Awaited<ReturnType<typeof accountOf>>;
let two: typeof one;

const listed = (...files: string[]) => ({ env: { KUBECONFIG: files.join(delimiter) } });
const using = (user: object, changes: object = {}) => listed(write(configOf({ ...cluster, ...changes }, user)));
const nameOf = async (attempt: Parameters<typeof sameUserAsKubectl>[0]) => (await sameUserAsKubectl(attempt)).username;

beforeAll(async () => {
  await lab.namespace(NAMESPACE);
  [ann, admin, one, two] = await Promise.all([
    certificateOf(lab, 'ann', ['readers', 'on-call']),
    certificateOf(lab, 'root', ['system:masters']),
    accountOf(lab, NAMESPACE, 'one'),
    accountOf(lab, NAMESPACE, 'two'),
  ]);
});
afterAll(() => lab.deleteNamespace(NAMESPACE));

describe('a KUBECONFIG list', () => {
  test('skips absent, empty and repeated files', async () => {
    const file = write(configOf(cluster, { token: one.token }));
    expect(await nameOf(listed(join(folder, 'absent'), '', write(''), file, file))).toBe(one.name);
  });

  test('takes the first current context, and offers the other files’ contexts', async () => {
    const files = listed(
      write({ 'current-context': '' }),
      write(configOf(cluster, { token: one.token }, 'first')),
      write(configOf(cluster, { token: two.token }, 'second')),
    );
    expect(await nameOf(files)).toBe(one.name);
    expect(await nameOf({ ...files, context: 'second' })).toBe(two.name);
  });

  test('takes the first entry of a name whole, and fills none of its gaps from a later one', async () => {
    const later = configOf({ ...cluster, 'tls-server-name': 'wrong.invalid' }, { ...admin.user, as: 'someone' });
    expect(await nameOf(listed(write(configOf(cluster, { token: one.token })), write(later)))).toBe(one.name);
  });

  test('joins a context, a cluster and a user from three folders, each with paths from its own', async () => {
    write(authority, 'clusters/pki/ca.crt');
    write(ann.cert, 'users/ann.crt');
    write(ann.key, 'keys/ann.key');
    const { clusters, users, ...contexts } = configOf(
      { server: lab.server, 'certificate-authority': 'pki/ca.crt' },
      { 'client-certificate': './ann.crt', 'client-key': '../keys/ann.key' },
    );
    const files = [write(contexts), write({ clusters }, 'clusters/config'), write({ users }, 'users/config')];
    expect(await nameOf(listed(...files))).toBe('ann');
  });

  test('gives way to ~/.kube/config when it is empty', async () => {
    write(configOf(cluster, { token: two.token }), 'home/.kube/config');
    expect(await nameOf({ env: { KUBECONFIG: '', HOME: join(folder, 'home') } })).toBe(two.name);
  });

  test('fails for one broken file, even if that is not needed', async () => {
    const files = listed(write(configOf(cluster, ann.user)), write('users:\n\t- name: x\n', 'tabbed'));
    await expectRefusalLikeKubectl(files, /tabbed/, /tabbed, line 2: it is indented with a tab/);
  });

  test('fails for a context that is in none', () =>
    expectRefusalLikeKubectl({ ...using(ann.user), context: 'prod' }, /"prod" does not exist/, /no context "prod"/));
});

describe('a kubeconfig may be', () => {
  test.each<[string, (config: object) => string | Buffer]>([
    ['JSON', (config) => JSON.stringify(config)],
    ['JSON that is indented with tabs', (config) => JSON.stringify(config, null, '\t')],
    ['UTF-16', (config) => Buffer.from(`\uFEFF${readFileSync(write(config), 'utf8')}`, 'utf16le')],
    ['written on Windows', (config) => `\uFEFF${readFileSync(write(config), 'utf8').replaceAll('\n', '\r\n')}`],
    ['followed by another document', (config) => `${readFileSync(write(config), 'utf8')}---\nkind: Other\n`],
  ])('%s', async (_, encode) => {
    expect(await nameOf(listed(write(encode(configOf(cluster, ann.user)))))).toBe('ann');
  });

  test('a pipe, although a failed rollout needs it twice', async () => {
    const stage = await Stage.forTest(lab, 'login-piped', onTestFinished);
    await stage.apply(quota('none', { pods: '0' }));
    await waitFor('the quota to count', async () => (await stage.get('quota', 'none')).status?.used);
    await stage.apply(deployment('web'));
    await waitFor('the refusal', async () => JSON.stringify(await stage.get('replicasets')).includes('exceeded quota'));
    const status = [...cli, 'rollout', 'status', 'deploy/web', '-n', 'login-piped', '--timeout=1s', '--json'];
    const script = '"$@" --kubeconfig <(cat "$0")';
    const { stdout } = await run('bash', ['-c', script, lab.kubeconfig, ...status], { check: false });
    expect(outline(JSON.parse(stdout).findings)[0]).toBe('error admission.quota Deployment/web');
  });
});

describe('credentials', () => {
  test('a client certificate, with its groups', async () => {
    const { username, groups } = await sameUserAsKubectl(using(ann.user));
    expect([username, groups.toSorted()]).toEqual(['ann', ['on-call', 'readers', 'system:authenticated']]);
  });

  test('a certificate and its key in one file', async () => {
    const both = write(ann.key + ann.cert);
    expect(await nameOf(using({ 'client-certificate': both, 'client-key': both }))).toBe('ann');
  });

  test('a token', async () => expect(await nameOf(using({ token: one.token }))).toBe(one.name));

  test('a certificate wins over a token', async () =>
    expect(await nameOf(using({ ...ann.user, token: one.token }))).toBe('ann'));

  test('a tokenFile, by a relative path and with a newline, wins over a token', async () => {
    write(`${two.token}\n`, 'two.token');
    expect(await nameOf(using({ tokenFile: 'two.token' }))).toBe(two.name);
    expect(await nameOf(using({ tokenFile: 'two.token', token: one.token }))).toBe(two.name);
  });

  test.each(['http/1.1', 'h2'] as const)('on %s, a tokenFile is read again after a 401', async (protocol) => {
    const client = clientFor(using({ tokenFile: write('expired', `${protocol}.token`) }));
    await expect(userSeenOn(client, protocol)).rejects.toThrow('HTTP 401');
    write(one.token, `${protocol}.token`);
    expect(await userSeenOn(client, protocol)).toBe(one.name);
  });

  test('rotated files are read again in time, and one that is absent for a moment is no failure', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const [tokenFile, pair] = [write(one.token, 'rotating.token'), write(ann.key + ann.cert, 'rotating.pem')];
    const clients = [{ tokenFile }, { 'client-certificate': pair, 'client-key': pair }].map((user) =>
      clientFor(using(user)),
    );
    const later = () => {
      vi.advanceTimersByTime(11_000);
      return Promise.all(clients.map((client) => userSeenOn(client, 'http/1.1')));
    };
    expect(await later()).toEqual([one.name, 'ann']);
    for (const file of [tokenFile, pair]) rmSync(file);
    expect(await later()).toEqual([one.name, 'ann']);
    const bob = await certificateOf(lab, 'bob');
    // The certificate is new, and its key not yet.
    write(ann.key + bob.cert, 'rotating.pem');
    write('', 'rotating.token');
    expect(await later()).toEqual([one.name, 'ann']);
    write(bob.key + bob.cert, 'rotating.pem');
    write(two.token, 'rotating.token');
    expect(await later()).toEqual([two.name, 'bob']);
  });

  test.each<[string, () => object, RegExp, RegExp]>([
    ['a wrong token', () => ({ token: 'hunter2' }), /Unauthorized/, /^HTTP 401/],
    [
      'a token that is broken over two lines',
      () => ({ token: 'hunter2\nhunter2' }),
      /invalid header field value/,
      /the token has a line break or another character that cannot be sent/,
    ],
    ['an absent tokenFile', () => ({ tokenFile: 'absent' }), /no such file/, /line \d+: tokenFile: .*no such file/],
    [
      'a certificate with no key',
      () => ({ 'client-certificate-data': ann.user['client-certificate-data'] }),
      /client-key-data or client-key must be specified/,
      /line \d+: a client certificate needs client-key/,
    ],
    [
      'a key of another certificate',
      () => ({ ...ann.user, 'client-key-data': admin.user['client-key-data'] }),
      /private key does not match/,
      /the client certificate and its key cannot be used/,
    ],
    [
      'a token and a password',
      () => ({ token: 'hunter2', username: 'ann', password: 'hunter2' }),
      /more than one authentication method/,
      /a token or a password, not both/,
    ],
  ])('%s is refused', async (_, user, theirs, ours) => {
    expect(await expectRefusalLikeKubectl(using(user()), theirs, ours)).not.toContain('hunter2');
  });
});

describe('impersonation', () => {
  test('of a user with a uid, groups and extras, in any script', async () => {
    const extra = { 'example.com/scopes': ['view', 'audit'], 'why (and who)': ['Störung'] };
    const as = { as: 'zoë', 'as-uid': '42', 'as-groups': ['a, b', '運用'], 'as-user-extra': extra };
    expect(await sameUserAsKubectl(using({ ...admin.user, ...as }))).toEqual({
      username: 'zoë',
      uid: '42',
      groups: ['a, b', '運用', 'system:authenticated'],
      extra,
    });
  });

  test('gives the permissions of each group on both HTTP versions', async () => {
    const groups = ['first, team', 'zweite Größe'];
    const resources = ['configmaps', 'services'];
    const apiGroup = 'rbac.authorization.k8s.io';
    await lab.apply(
      ...resources.flatMap((name, at) => {
        const common = { apiVersion: `${apiGroup}/v1`, metadata: { name, namespace: NAMESPACE } };
        const subjects = [{ apiGroup, kind: 'Group', name: groups[at] }];
        return [
          { ...common, kind: 'Role', rules: [{ apiGroups: [''], resources: [name], verbs: ['list'] }] },
          { ...common, kind: 'RoleBinding', roleRef: { apiGroup, kind: 'Role', name }, subjects },
        ];
      }),
    );
    const attempt = using({ ...admin.user, as: 'guest', 'as-groups': groups });
    await waitFor('the permissions', () =>
      lab.kubectl(['get', resources.join(), '-n', NAMESPACE, '--kubeconfig', attempt.env.KUBECONFIG]),
    );
    const client = clientFor(attempt);
    for (const protocol of ['http/1.1', 'h2'] as const) {
      const lists = resources.map((name) => client.json(`/api/v1/namespaces/${NAMESPACE}/${name}`, { protocol }));
      expect((await Promise.all(lists)).map(({ kind }) => kind)).toEqual(['ConfigMapList', 'ServiceList']);
    }
  });

  test('is refused to a user without the right', () =>
    expectRefusalLikeKubectl(
      using({ ...ann.user, as: 'root' }),
      /cannot impersonate|not enabled|permission/,
      /^HTTP 403: .*"ann" cannot impersonate/,
    ));

  test('of groups needs a user', () =>
    expectRefusalLikeKubectl(
      using({ ...admin.user, 'as-groups': ['a'] }),
      /without impersonating a user/,
      /need a user/,
    ));
});

describe('the server’s certificate', () => {
  const noAuthority = { 'certificate-authority-data': undefined };

  test('is checked against tls-server-name', async () => {
    expect(await nameOf(using(ann.user, { 'tls-server-name': 'kubernetes.default.svc' }))).toBe('ann');
    expect(await nameOf(using(ann.user, { 'tls-server-name': lab.serviceIp }))).toBe('ann');
    for (const name of ['other.invalid', '127.0.0.9'])
      await expectRefusalLikeKubectl(using(ann.user, { 'tls-server-name': name }), /is valid for/, /altnames/);
  });

  test('is refused under an unknown authority', () =>
    expectRefusalLikeKubectl(using(ann.user, noAuthority), /unknown authority/, /unable to (get local issuer|verify)/));

  test('may be signed by an authority of the system', async () => {
    const { env } = using(ann.user, noAuthority);
    expect(await nameOf({ env: { ...env, SSL_CERT_FILE: authorityPath(lab) } })).toBe('ann');
  });

  test('may be signed by one in SSL_CERT_DIR', async () => {
    const { env } = using(ann.user, noAuthority);
    write(authority, 'authorities/company.crt');
    expect(await nameOf({ env: { ...env, SSL_CERT_DIR: join(folder, 'authorities') } })).toBe('ann');
  });

  test('may be trusted by itself', async () => {
    const pinned = { ...noAuthority, 'certificate-authority': join(authorityPath(lab), '../apiserver.crt') };
    expect(await nameOf(using(ann.user, pinned))).toBe('ann');
  });

  test('is not checked with insecure-skip-tls-verify, which cannot go with an authority', async () => {
    const insecure = { 'insecure-skip-tls-verify': true };
    expect(await nameOf(using(ann.user, { ...noAuthority, ...insecure }))).toBe('ann');
    await expectRefusalLikeKubectl(using(ann.user, insecure), /insecure flag is not allowed/, /cannot go with/);
  });
});

// The pod's files have a fixed path, so they are put there in a mount namespace.
describe.skipIf(readDescription(lab.stateDir).isolation === 'loopback')('in a pod', () => {
  const script = [
    'mount -n -t tmpfs pod /var/run',
    'mkdir -p /var/run/secrets/kubernetes.io',
    'cp -r "$0" /var/run/secrets/kubernetes.io/serviceaccount',
    'exec "$@"',
  ].join(' && ');

  /** Who was refused, and in which namespace. */
  async function refusalIn(command: string[], env: Record<string, string>) {
    const { hostname, port } = new URL(lab.server);
    const pod = { KUBECONFIG: '', KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
    const args = ['--map-root-user', '--mount', 'sh', '-c', script, join(folder, 'account'), ...command];
    const { stdout, stderr } = await run('unshare', args, { env: { ...process.env, ...pod, ...env }, check: false });
    const output = stdout + stderr;
    return /User "(.+?)" cannot .*? in the namespace "(.+?)"/.exec(output)?.slice(1) ?? output;
  }

  test.each<[string, () => Record<string, string>, () => string[]]>([
    ['its account and namespace are used', () => ({}), () => [one.name, NAMESPACE]],
    ['POD_NAMESPACE names another namespace', () => ({ POD_NAMESPACE: 'other' }), () => [one.name, 'other']],
    ['an empty kubeconfig changes nothing', () => listed(write('')).env, () => [one.name, NAMESPACE]],
    ['a kubeconfig wins, in the pod’s namespace', () => using(ann.user).env, () => ['ann', NAMESPACE]],
  ])('%s', async (_, env, expected) => {
    for (const [name, text] of Object.entries({ token: one.token, 'ca.crt': authority, namespace: NAMESPACE }))
      write(text, `account/${name}`);
    expect(await refusalIn([kubectlPath(), 'get', 'pods'], env())).toEqual(expected());
    expect(await refusalIn([...cli, 'diagnose'], env())).toEqual(expected());
  });

  test('--token wins over its account, and neither --server nor --cluster is sent its token', async () => {
    for (const command of [
      [kubectlPath(), 'get', 'pods'],
      [...cli, 'diagnose'],
    ])
      expect(await refusalIn([...command, `--token=${two.token}`], {})).toEqual([two.name, NAMESPACE]);
    const elsewhere = [...cli, 'diagnose', '-s', lab.server, '--insecure-skip-tls-verify'];
    expect(await refusalIn(elsewhere, {})).toEqual(['system:anonymous', NAMESPACE]);
    const clusters = [{ name: 'other', cluster: { server: lab.server, 'insecure-skip-tls-verify': true } }];
    const { env } = listed(write(JSON.stringify({ apiVersion: 'v1', kind: 'Config', clusters })));
    expect(await refusalIn([...cli, 'diagnose', '--cluster=other'], env)).toEqual(['system:anonymous', NAMESPACE]);
  });
});
