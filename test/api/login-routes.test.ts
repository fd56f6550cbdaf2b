// Each way to reach the server, with kubectl as the oracle.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, type AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { outline, watchglass } from '../harness/cli';
import { configOf, scratchFolder } from '../harness/kubeconfigs';
import { network, readDescription } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { writeProxyCertificate } from '../harness/lab/routes/certificate';
import { freePorts } from '../harness/lab/system/ports';
import {
  accountOf,
  certificateOf,
  expectRefusalLikeKubectl,
  labCluster,
  sameUserAsKubectl,
  type Attempt,
} from '../harness/logins';
import { startRelay } from '../harness/relay';
import { UNBUFFERED, UPGRADE } from '../harness/routes';
import { startKubectlProxy, startMicrosocks, startNginx, startTinyproxy, type Route } from '../harness/lab/routes';

const NAMESPACE = 'login-routes';
const lab = attachLab();
const { folder, write } = scratchFolder();
const cluster = labCluster(lab);
const { port } = new URL(lab.server);
let ann: object;
let admin: object;
let account: Awaited<ReturnType<typeof accountOf>>;
let proxies: Record<'http' | 'socks5' | 'guardedHttp' | 'guardedSocks', Route>;

const using = (changes: object, env: object = {}, user = ann): Attempt => ({
  env: { KUBECONFIG: write(configOf({ ...cluster, ...changes }, user, 'lab', NAMESPACE)), ...env },
});
const nameOf = async (attempt: Attempt) => (await sameUserAsKubectl(attempt)).username;
const withAccount = ({ url }: Route, text: string) => url.replace('//', `//${text}@`);

/** The same proxy, behind a relay that counts who comes. */
async function counted({ url }: Route) {
  const relay = await startRelay(url);
  onTestFinished(() => relay.close());
  return { url: relay.url.replace('https:', new URL(url).protocol), connections: relay.connections };
}

/** One each for kubectl, for HTTP/1.1 and for HTTP/2. */
const ALL_THREE = 3;

beforeAll(async () => {
  const [http, socks5, guardedHttp, guardedSocks] = await Promise.all([
    startTinyproxy(lab),
    startMicrosocks(lab),
    startTinyproxy(lab, ['ann', 'hunter2']),
    startMicrosocks(lab, ['ann', 'hunter2:/@']),
  ]);
  proxies = { http, socks5, guardedHttp, guardedSocks };
  await lab.namespace(NAMESPACE);
  ann = (await certificateOf(lab, 'ann')).user;
  admin = (await certificateOf(lab, 'root', ['system:masters'])).user;
  account = await accountOf(lab, NAMESPACE, 'one');
});
afterAll(() => Promise.all([...Object.values(proxies).map((proxy) => proxy.stop()), lab.deleteNamespace(NAMESPACE)]));

describe('proxy-url', () => {
  test.each(['http', 'socks5'] as const)('of %s carries every connection, whatever NO_PROXY says', async (kind) => {
    const proxy = await counted(proxies[kind]);
    const changes = { 'proxy-url': proxy.url, 'tls-server-name': 'kubernetes' };
    expect(await nameOf(using(changes, { NO_PROXY: '*' }))).toBe('ann');
    expect(proxy.connections()).toBe(ALL_THREE);
  });

  test('may be https', async () => {
    const pem = readFileSync(await writeProxyCertificate(lab, folder));
    let connections = 0;
    const front = createServer({ cert: pem, key: pem }, (client) => {
      connections++;
      const proxy = connect(Number(new URL(proxies.http.url).port), '127.0.0.1');
      client.on('error', () => proxy.destroy()).pipe(proxy);
      proxy.on('error', () => client.destroy()).pipe(client);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void front.close());
    await once(front, 'listening');
    const url = `https://127.0.0.1:${(front.address() as AddressInfo).port}`;
    expect([await nameOf(using({ 'proxy-url': url })), connections]).toEqual(['ann', ALL_THREE]);
  });

  test('may hold an account', async () => {
    expect(await nameOf(using({ 'proxy-url': withAccount(proxies.guardedHttp, 'ann:hunter%32') }))).toBe('ann');
    expect(await nameOf(using({ 'proxy-url': withAccount(proxies.guardedSocks, 'ann:hunter2%3A%2F%40') }))).toBe('ann');
  });

  test.each<[string, () => string | Promise<string>, RegExp, RegExp]>([
    ['no account', () => proxies.guardedHttp.url, /Proxy Authentication Required/, /proxy-url: it answered 407/],
    [
      'a wrong password',
      () => withAccount(proxies.guardedHttp, 'ann:hunter3'),
      /Unauthorized/,
      /^proxy http:\/\/127.0.0.1:\d+, set by proxy-url: it answered 401/,
    ],
    [
      'a wrong password for SOCKS',
      () => withAccount(proxies.guardedSocks, 'ann:hunter3'),
      /authentication failed/,
      /^proxy socks5:.*Authentication failed/,
    ],
    [
      'nothing behind it',
      async () => `http://ann:hunter3@127.0.0.1:${(await freePorts(1))[0]}`,
      /refused/,
      /set by proxy-url: connect ECONNREFUSED/,
    ],
    ['another scheme', () => 'ftp://ann:hunter3@127.0.0.1', /unsupported scheme/, /line \d+: proxy-url must be/],
  ])('with %s fails, and is not passed by', async (_, url, theirs, ours) => {
    const attempt = using({ 'proxy-url': await url() });
    expect(await expectRefusalLikeKubectl(attempt, theirs, ours)).not.toContain('hunter3');
  });

  test('that refuses us is named as the fault, and is not taken for the server', async () => {
    const { env } = using({ 'proxy-url': withAccount(proxies.guardedHttp, 'ann:hunter3') });
    const { stdout, stderr } = await watchglass(['diagnose', '--json'], env);
    const { findings } = JSON.parse(stdout);
    expect(outline(findings)).toEqual(['error api.unreachable']);
    expect(findings[0].summary).toContain(`through the proxy ${proxies.guardedHttp.url}, which proxy-url names`);
    expect(stdout + stderr).not.toContain('hunter3');
  });

  test.each(['guardedHttp', 'socks5'] as const)('of %s carries a probe’s watches on both versions', async (kind) => {
    const url = kind === 'socks5' ? proxies.socks5.url : withAccount(proxies.guardedHttp, 'ann:hunter2');
    const { env } = using({ 'proxy-url': url }, {}, admin);
    const { stdout, stderr } = await watchglass(['probe', '--duration=3s', '--json'], env);
    const { findings, probes } = JSON.parse(stdout);
    expect(outline(findings).filter((line) => !line.startsWith('info'))).toEqual([]);
    expect(probes[0].route).toMatchObject({ protocols: ['http/1.1', 'h2'], proxy: `${proxies[kind].url} (proxy-url)` });
    expect(new Set(probes[0].streams.map(({ protocol }: any) => protocol))).toEqual(new Set(['http/1.1', 'h2']));
    expect(stdout + stderr).not.toContain('hunter2');
  });
});

// Loopback is never proxied, and only a sealed lab has another address.
describe.skipIf(readDescription(lab.stateDir).isolation === 'loopback')('the environment', () => {
  const server = `https://${network.nodeIp}:${port}`;

  test.each<[Record<string, string>, boolean]>([
    [{ HTTPS_PROXY: 'http://PROXY' }, true],
    [{ https_proxy: 'http://PROXY' }, true],
    [{ HTTPS_PROXY: 'PROXY' }, true],
    [{ HTTPS_PROXY: 'socks5://PROXY' }, true],
    [{ HTTPS_PROXY: 'socks5h://PROXY' }, true],
    [{ HTTP_PROXY: 'http://PROXY', ALL_PROXY: 'http://PROXY' }, false],
    [{ HTTPS_PROXY: 'PROXY', NO_PROXY: '*' }, false],
    [{ HTTPS_PROXY: 'PROXY', no_proxy: `.example.test, ${network.nodeIp}` }, false],
    [{ HTTPS_PROXY: 'PROXY', NO_PROXY: '10.200.0.0/16' }, false],
    [{ HTTPS_PROXY: 'PROXY', NO_PROXY: `${network.nodeIp}:${port}` }, false],
    [{ HTTPS_PROXY: 'PROXY', NO_PROXY: `${network.nodeIp}:1,10.201.0.0/16,.0.1,10.200.*` }, true],
    [{ HTTPS_PROXY: 'PROXY', NO_PROXY: 'example.test', no_proxy: '*' }, true],
  ])('%j proxies: %s', async (variables, isProxied) => {
    const proxy = await counted(variables.HTTPS_PROXY?.startsWith('socks') ? proxies.socks5 : proxies.http);
    const { host } = new URL(proxy.url);
    const env = Object.entries(variables).map(([name, value]) => [name, value.replace('PROXY', host)]);
    expect(await nameOf(using({ server }, Object.fromEntries(env)))).toBe('ann');
    expect(proxy.connections()).toBe(isProxied ? ALL_THREE : 0);
  });

  test('does not proxy loopback, and loses to proxy-url', async () => {
    const [ignored, named] = [await counted(proxies.http), await counted(proxies.socks5)];
    for (const changes of [{}, { server: `https://localhost:${port}` }, { server, 'proxy-url': named.url }])
      expect(await nameOf(using(changes, { HTTPS_PROXY: ignored.url }))).toBe('ann');
    expect([ignored.connections(), named.connections()]).toEqual([0, ALL_THREE]);
  });
});

describe('the server', () => {
  test('may have a path, as Rancher’s has', async () => {
    const prefix = '/k8s/clusters/c-m-7x2';
    const route = await startNginx(lab, {
      http2: true,
      server: `ssl_buffer_size 1; location ${prefix}/ { proxy_pass ${lab.server}/; ${UNBUFFERED} ${UPGRADE} }`,
      location: 'return 404;',
    });
    onTestFinished(() => route.stop());
    for (const path of [prefix, `${prefix}/`])
      expect(await nameOf(using({ server: route.url + path }, {}, { token: account.token }))).toBe(account.name);
  });

  test('may be kubectl proxy, to which no credentials are sent', async () => {
    const route = await startKubectlProxy(lab, using({}, {}, { token: account.token }).env.KUBECONFIG);
    onTestFinished(() => route.stop());
    const plain = { server: route.url, 'certificate-authority-data': undefined };
    expect(await nameOf(using(plain, {}, {}))).toBe(account.name);
    expect(await nameOf(using({ server: new URL(route.url).host }))).toBe(account.name);
    expect(await nameOf(using(plain, {}, { token: 'would-be-refused' }))).toBe(account.name);
    for (const url of [withAccount(proxies.guardedHttp, 'ann:hunter2'), proxies.socks5.url])
      expect(await nameOf(using({ ...plain, 'proxy-url': url }, {}, {}))).toBe(account.name);
  });

  test('is diagnosed through kubectl proxy', async () => {
    const route = await startKubectlProxy(lab, lab.kubeconfig);
    onTestFinished(() => route.stop());
    const { code, stdout } = await watchglass(['diagnose', '--json'], using({ server: route.url }, {}, {}).env);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { findings: [], gaps: [] }]);
  });
});
