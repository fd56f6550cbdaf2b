import fc from 'fast-check';
import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LoginHost } from '../../../../src/cluster/auth/host';
import { listContexts } from '../../../../src/cluster/auth/kubeconfig';
import { Redactor } from '../../../../src/core/redact/redactor';
import { explain } from '../../../harness/rules/text';

const podWith = (container: object, metadata: object = {}, status: object = {}): any => ({
  kind: 'Pod',
  metadata: { name: 'p', namespace: 'n', ...metadata },
  status,
  spec: { containers: [container] },
});

test('a value is masked wherever the object or a later log repeats it', () => {
  const redactor = new Redactor();
  const container = {
    env: [{ name: 'TOKEN', value: 'opal-77' }],
    args: ['--password', 'onyx-88', '--api-key=jade-99', '--port', '80'],
  };
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': '{"value":"ruby-11"}',
    note: 'was opal-77',
  };
  const pod = redactor.object(
    podWith(container, { annotations, managedFields: [{}] }, { message: 'bad login onyx-88' }),
  );
  expect(JSON.stringify(pod)).not.toMatch(/opal|onyx|jade|ruby|managedFields/);
  expect(JSON.stringify(pod)).toContain('"--port","80"');
  expect(redactor.text('using opal-77 and jade-99', 'n')).toBe('using [redacted-1] and [redacted-3]');
});

test('a changed secret shows as a change, and redacting twice changes nothing', () => {
  const redactor = new Redactor();
  const pods = ['first', 'second', 'first'].map(
    (value) => redactor.object(podWith({ env: [{ name: 'PASS', value }] })) as any,
  );
  expect(pods.map((pod) => pod.spec.containers[0].env[0].value)).toEqual([
    '[redacted-1]',
    '[redacted-2]',
    '[redacted-1]',
  ]);
  expect(new Redactor().object(structuredClone(pods[1]))).toEqual(pods[1]);
});

test('short flags are judged by their program, word by word', () => {
  const pod: any = new Redactor().object(
    podWith({ command: ['mysql'], args: ['-pHunter2', '-u', 'admin:Hunter3', '-P', '3306'] }),
  );
  expect(pod.spec.containers[0].args).toEqual(['-p[redacted-1]', '-u', 'admin:[redacted-2]', '-P', '3306']);
});

test('a password that is also a name is masked in a program’s words, and not in Kubernetes’ own', () => {
  const redactor = new Redactor();
  redactor.object(podWith({ env: [{ name: 'POSTGRES_PASSWORD', value: 'postgres' }] }));
  const said = (reason: string, message: string) =>
    redactor.object({ metadata: { namespace: 'n' }, reason, message }).message;
  expect(said('FailedCreate', 'exceeded quota: postgres-quota')).toBe('exceeded quota: postgres-quota');
  expect(said('Unhealthy', 'login with postgres failed')).toBe('login with [redacted-1] failed');
});

test('the values of a pasted Secret are masked where a log repeats them', () => {
  const redactor = new Redactor();
  redactor.object({ kind: 'Secret', data: { a: btoa('first-value') }, stringData: { b: 'second-value' } });
  expect(redactor.text('tried first-value and second-value')).toMatch(/^tried \[redacted-\d] and \[redacted-\d]$/);
});

const knowing = (name: string, value: string) => {
  const redactor = new Redactor();
  redactor.object(podWith({ env: [{ name, value }] }));
  return redactor;
};
const base64 = (text: string, alphabet: BufferEncoding = 'base64') => Buffer.from(text).toString(alphabet);

test('a secret is masked however a log encodes it', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...'kQ7z@/+ &"\\é?>%'.split('')), minLength: 6 })
    .map((text) => `Zq${text}xV`);
  fc.assert(
    fc.property(secrets, fc.stringMatching(/^[a-z]{0,5}$/), (secret, user) => {
      const redactor = knowing('DB_PASSWORD', secret);
      for (const form of [
        secret,
        encodeURIComponent(secret),
        encodeURIComponent(secret).replace(/%../g, (code) => code.toLowerCase()),
        encodeURIComponent(encodeURIComponent(secret)),
        encodeURI(secret),
        new URLSearchParams({ q: secret }).toString().slice(2),
        JSON.stringify(secret).slice(1, -1),
        base64(secret),
        base64(`${user}:${secret}\n`),
        base64(`${user}:${secret}`, 'base64url'),
      ])
        expect(redactor.text(`sent ${form} in vain`, 'n')).toBe('sent [redacted-1] in vain');
    }),
    { seed: 6, numRuns: 200 },
  );
});

test.each([
  ['the password of a URL, decoded', 'DATABASE_URL', 'postgres://app:p%40ss-w0rd@db/shop', 'p@ss-w0rd'],
  ['the password of a URL that is secret by name', 'DB_SECRET', 'postgres://app:opal-7731@db/shop', 'opal-7731'],
  ['the token of a header', 'AUTH', 'Bearer Opal7731Opal7731', 'Opal7731Opal7731'],
  ['a value without its line break', 'TOKEN', 'opal-7731\n', 'opal-7731'],
  [
    'one line of several',
    'CREDENTIALS',
    'first-line-of-the-secret\nsecond-line-of-the-secret',
    'second-line-of-the-secret',
  ],
  ['a value that colour codes split', 'TOKEN', 'opal-7731', 'opal\x1b[1m-7731\x1b[0m'],
])('a log may repeat %s', (_, name, value, repeated) => {
  expect(knowing(name, value).text(`tried ${repeated} twice`, 'n')).toMatch(/^tried \[redacted-\d] twice$/);
});

test('a secret is masked where the same spec writes it again, but not where a name or a port equals it', () => {
  const env = Object.entries({
    CONNECT: 'app/opal-7731@db',
    DB_PASSWORD: 'opal-7731',
    POSTGRES_PASSWORD: 'postgres',
    POSTGRES_USER: 'postgres',
    PIN_TOKEN: '8080',
    PORT: '8080',
  }).map(([name, value]) => ({ name, value }));
  const { spec }: any = new Redactor().object(podWith({ args: ['login', 'opal-7731'], env }));
  expect(spec.containers[0].args).toEqual(['login', '[redacted-1]']);
  expect(spec.containers[0].env.map(({ value }: any) => value).join(' ')).toBe(
    'app/[redacted-1]@db [redacted-1] [redacted-2] postgres [redacted-3] 8080',
  );
});

test('a printed environment leaves its other values readable', () => {
  const lines = [
    'PWD=/srv/shop/current',
    'TOKEN_TTL=86400000',
    'panic: /srv/shop/current/main.go: 86400000 is too long',
  ];
  expect(new Redactor().lines(lines)).toEqual(lines);
});

test('a login is masked in whichever field it stands', () => {
  const objects = new Redactor().objects([
    podWith({}, {}, { message: 'cannot use hidden-4411' }),
    { kind: 'ConfigMap', metadata: { namespace: 'n' }, data: { API_TOKEN: 'hidden-4411' } },
    { kind: 'StorageClass', parameters: { restuserkey: '', password: 'hidden', type: 'gp3' } },
    { kind: 'PersistentVolume', spec: { mountOptions: ['vers=3.0', 'password=hidden'] } },
    { kind: 'Pod', spec: { volumes: [{ gitRepo: { repository: 'https://ci:hidden@git.example/a' } }] } },
  ]);
  expect(JSON.stringify(objects)).not.toContain('hidden');
  expect(JSON.stringify(objects)).toMatch(/gp3.*vers=3\.0.*git\.example/);
});

test.each([
  ['as it is', (lines: string[]) => lines],
  ['with a prefix on each line', (lines: string[]) => lines.map((line) => `2026-01-05T10:00:00Z DEBUG tls: ${line}`)],
  ['without its start', (lines: string[]) => lines.slice(2)],
  ['in JSON', (lines: string[]) => [JSON.stringify({ pem: lines.join('\n') })]],
  ['in base64', (lines: string[]) => [`pem ${base64(lines.join('\n'))}`]],
])('a private key is masked %s, and the lines after it keep their place', (_, print) => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  for (const options of [
    { type: 'pkcs8' },
    { type: 'sec1' },
    { type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'x' },
  ] as const) {
    const pem = String(privateKey.export({ format: 'pem', ...options }))
      .trim()
      .split('\n');
    const lines = [...print(pem), 'FATAL cannot load the key'];
    const masked = new Redactor().lines(lines);
    for (const body of pem.filter((line) => /^[\w+/=]+$/.test(line))) expect(masked.join('\n')).not.toContain(body);
    expect(masked.join('\n')).not.toMatch(/[\w+/]{40}/);
    expect(masked.indexOf('FATAL cannot load the key')).toBe(lines.length - 1);
  }
});

test.each([
  ['a printed environment', ['$ env', 'HOME=/root', 'DB_PASSWORD=hidden-4411']],
  ['an exported URL', ["export DATABASE_URL='postgres://app:hidden-4411@db/shop'"]],
  ['a fragment of a description', ['    Environment:', '      DB_PASSWORD:  hidden-4411', '      MODE:         fast']],
  ['a fragment of a manifest', ['    env:', '    - name: DB_PASSWORD', '      value: hidden-4411']],
  [
    'a Secret',
    ['apiVersion: v1', 'kind: Secret', 'metadata:', '  name: db', 'data:', `  word: ${base64('hidden-4411')}`],
  ],
  [
    'a ConfigMap',
    ['apiVersion: v1', 'kind: ConfigMap', 'metadata:', '  name: db', 'data:', '  DB_PASSWORD: hidden-4411'],
  ],
])('in a paste, a secret from %s is masked where a log repeats it', (_, lines) => {
  const log = ['$ kubectl logs web-0', `panic: login hidden-4411 (${base64('app:hidden-4411')}) was refused`];
  for (const paste of [
    [...lines, ...log],
    [...log, '$ cat notes', ...lines],
  ]) {
    const { report, marks } = explain(...paste);
    expect(JSON.stringify([report, marks])).toMatch(/login \[redacted-\d] \(\[redacted-\d]\) was refused/);
    expect(JSON.stringify([report, marks])).not.toContain('hidden');
  }
});

test.each(['*hidden', '!hidden', '!!hidden', '"hidden', '!a!hidden'])(
  'a kubeconfig that breaks at %s is not quoted',
  (token) => {
    const folder = mkdtempSync(join(tmpdir(), 'watchglass-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'config'), `users:\n- name: me\n  user:\n    token: ${token}\n`);
    expect(() => listContexts(join(folder, 'config'), new LoginHost())).toThrow(
      /^Cannot read kubeconfig (?!.*hidden)/s,
    );
  },
);

test.each([
  ['env,redis-cli,-a,§,ping', ''],
  ['tini,--', 'mysql,-uroot,-p§,shop'],
  ['/bin/docker', 'login,-u,ci,-p,§,registry.example'],
  ['rabbitmqctl,add_user,app,§', ''],
  ['app,--password', '§,--port,80'],
  ['exporter', '--redis.password,§,--web.config.file,web.yml,--auth.mode,basic'],
  ['docker,run,-p,80:80', 'app,--verbose,--token-file,/run/token'],
])('in the command %s with the arguments %s, only a secret is masked', (...lists) => {
  const container = (secret: string) => {
    const [command, args] = lists.map((list) => list.replace('§', secret).split(','));
    return { command, args };
  };
  const masked = container('hidden12');
  new Redactor().object({ kind: 'Pod', spec: { containers: [masked] } });
  expect(masked).toEqual(container('[redacted-1]'));
});

test('a secret is masked whole if it has spaces, or starts with another', () => {
  const redactor = new Redactor();
  const container = { args: ['--password=two hidden;words'], env: [{ name: 'PASS', value: 'admin' }] };
  redactor.object({ kind: 'Pod', spec: { containers: [container] } });
  expect(container.args).toEqual(['--password=[redacted-1]']);
  expect(redactor.text('sent API_TOKEN=adminHidden7 twice')).toBe('sent API_TOKEN=[redacted] twice');
});

test('colour codes do not hide a secret', () => {
  expect(new Redactor().text('password=\x1b[1mhidden\x1b[0m')).toBe('password=[redacted]');
});

test.each([
  [['  ["password"]=>', '  string(6) "hidden"']],
  [['- name: DB_PASSWORD', '  value: hidden']],
  [['  "name": "DB_PASSWORD",', '  "value": "hidden",']],
])('a value on the line after its name is masked: %j', (lines) => {
  expect(new Redactor().lines(lines)).toEqual(lines.map((line) => line.replace('hidden', '[redacted]')));
});

test.each([
  ['AUTH', 'failed', 'login failed'],
  ['AUTH', 'keycloak', 'cannot reach keycloak'],
  ['DB_PASSWORD', 'password', 'password authentication failed'],
  ['DB_PASSWORD', 'postgres', 'postgresql at postgres:5432 (postgres-0) refused user "postgres"'],
  ['ADMIN_PIN', '5432', 'dial tcp 10.0.0.1:5432, request 154321'],
])('%s=%s takes nothing from the log line: %s', (name, value, line) => {
  expect(knowing(name, value).text(line, 'n')).toBe(line);
});
