import { renameSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, test, vi, type TestContext } from 'vitest';
import { stringify } from 'yaml';
import { FollowedContext } from '../../../../src/app/login/followed-context';
import { LoginHost } from '../../../../src/cluster/auth/host';
import { listContexts, resolveEndpoint } from '../../../../src/cluster/auth/kubeconfig';
import { proxyFor } from '../../../../src/cluster/http/proxy-choice';
import { configOf, scratchFolder } from '../../../harness/kubeconfigs';
import { messageOf } from '../../../harness/lab/system/run';

const { folder, write } = scratchFolder();
const server = 'https://127.0.0.1:1';
const EDITOR = { noProxy: [], folders: [], isTrusted: true };
const SOUND = `kind: Config
current-context: lab
contexts:
- name: lab
  context:
    cluster: lab
    user: lab
clusters:
- name: lab
  cluster:
    server: ${server}
users:
- name: lab
  user:
    token: hunter2
`;

const logins = new LoginHost();

function errorOf(kubeconfig: string | undefined): string {
  try {
    return `no error in ${resolveEndpoint({ kubeconfig }, logins).context}`;
  } catch (error) {
    return messageOf(error);
  }
}

afterEach(() => {
  vi.unstubAllEnvs();
  logins.editor = undefined;
});

describe('a broken kubeconfig gets its file and line, and is never quoted', () => {
  const token = 'token: hunter2';
  const exec = 'exec:\n      apiVersion: client.authentication.k8s.io/v1\n      command: login';

  test.each<[line: number, why: string, sound: string, broken: string]>([
    [15, 'it is indented with a tab', `    ${token}`, `\t${token}`],
    [15, 'a quote, a colon or a dash is missing', token, 'token: "hunter2'],
    [15, 'a quote, a colon or a dash is missing', token, "token: 'hunter2\n    as: ann\n    as-uid: x"],
    [15, 'the indentation is wrong, or a value with a colon needs quotes', token, 'token: hunter2: x'],
    [16, 'a colon is missing, or a long value was broken over two lines', token, `${token}\nhunter2\nkind: Config`],
    [15, 'a value that starts with ! needs quotes', token, 'token: !hunter2'],
    [15, 'a value that starts with * needs quotes', token, 'token: *hunter2'],
    [15, 'token must be text', token, 'token: [hunter2]'],
    [15, 'client-key-data must be base64', token, 'client-key-data: hunter2!'],
    [17, 'each item of as-groups must be text', token, 'as-groups:\n    - a\n    - 7'],
    [14, 'user must be a mapping', token, '- hunter2'],
    [18, 'interactiveMode must be one of Never, IfAvailable, Always', token, `${exec}\n      interactiveMode: no`],
    [15, 'exec needs an apiVersion', token, 'exec:\n      command: login'],
    [6, 'context "lab" names cluster "gone", which is not there', 'cluster: lab', 'cluster: gone'],
    [10, 'cluster "lab" has no server', 'server:', 'sever:'],
    [11, 'the server of cluster "lab" is not an http or https URL', 'https://', 'ftp://ann:hunter2@'],
    [
      11,
      'certificate-authority-data holds no PEM certificate',
      'server',
      'certificate-authority-data: aGk=\n    server',
    ],
    [1, 'kind must be Config', 'Config', 'Secret'],
    [1, 'the file must be a mapping', SOUND, 'hunter2'],
  ])('line %i: %s', (line, why, sound, broken) => {
    const file = write(SOUND.replace(sound, broken));
    expect(errorOf(file)).toBe(`Cannot read kubeconfig ${file}, line ${line}: ${why}`);
  });

  test('the file is the one of a list that has the fault', () => {
    const [contexts, users] = SOUND.replace('token: hunter2', 'tokenFile: absent').split(/(?=users:)/);
    const files = [write(contexts), write(users)];
    vi.stubEnv('KUBECONFIG', files.join(delimiter));
    expect(errorOf(undefined)).toBe(
      `Cannot read kubeconfig ${files[1]}, line 4: tokenFile: cannot read ${join(folder, 'absent')}: no such file`,
    );
  });

  test('a folder, a huge file and endless aliases are refused', () => {
    const aliases = Array.from({ length: 12 }, (_, at) => `k${at + 1}: &k${at + 1} [${`*k${at},`.repeat(9)}]`);
    expect([folder, write('#'.repeat(17 * 2 ** 20)), write(['k0: &k0 x', ...aliases].join('\n'))].map(errorOf)).toEqual(
      ['it is a folder', 'larger than 16 MiB', 'aliases cannot be expanded'].map((why) => expect.stringContaining(why)),
    );
  });

  test('a file that is cut short anywhere is read or refused, with no secret', () => {
    for (let length = 0; length < SOUND.length; length++)
      expect(errorOf(write(SOUND.slice(0, length), 'cut'))).toMatch(
        /^(?!.*hunt)(?:no error|Cannot read kubeconfig .*, line \d|The kubeconfig has no)/,
      );
  });
});

test('a fault in one context leaves the others usable, and a list of contexts has no password', () => {
  const { contexts, clusters, users } = configOf(
    { server: 'https://ann:hunter2@127.0.0.1:1' },
    { tokenFile: 'no' },
    'b',
  );
  vi.stubEnv('KUBECONFIG', [write(SOUND), write({ contexts, clusters, users })].join(delimiter));
  expect(errorOf(undefined)).toBe('no error in lab');
  expect(listContexts(undefined, logins)).toEqual([
    { name: 'lab', namespace: 'default', server, current: true },
    { name: 'b', namespace: 'default', server, current: false },
  ]);
});

test('a kubeconfig in a workspace is read only once that is trusted', () => {
  const file = write(SOUND, 'workspace/kube/config');
  const outside = write(SOUND, 'workspace-2/config');
  logins.editor = { ...EDITOR, folders: [join(folder, 'workspace')], isTrusted: false };
  expect([file, 'kube/config', outside].map(errorOf)).toEqual([
    expect.stringContaining('this workspace is not trusted'),
    expect.stringContaining('this workspace is not trusted'),
    'no error in lab',
  ]);
  logins.editor = { ...logins.editor, isTrusted: true };
  expect([file, 'kube/config'].map(errorOf)).toEqual(['no error in lab', 'no error in lab']);
});

describe('the proxy', () => {
  const HTTPS_PROXY = 'proxy.test:3128';

  test.each<[string, string, boolean]>([
    ['corp.test', 'corp.test', false],
    ['corp.test', 'api.corp.test', false],
    ['corp.test', 'mycorp.test', true],
    ['.corp.test', 'api.corp.test', false],
    ['.corp.test', 'corp.test', true],
    ['*.CORP.test', 'a.b.corp.test', false],
    ['corp.test:443', 'api.corp.test', false],
    ['corp.test:443', 'api.corp.test:6443', true],
    ['bücher.test', 'xn--bcher-kva.test', false],
    ['fd00::/8', '[fd00::5]:6443', false],
    ['[fd00::5]:6443', '[fd00::5]:6443', false],
    ['fd00::5', '[fd00::6]', true],
    ['10.0.0.0/99, ,:', '10.0.0.1', true],
    ['', '[::1]', false],
    ['', '127.3.2.1', false],
  ])('with NO_PROXY=%s, %s is proxied: %s', (NO_PROXY, host, isProxied) => {
    expect(proxyFor(new URL(`https://${host}`), { HTTPS_PROXY, NO_PROXY }) !== undefined).toBe(isProxied);
  });

  test('of the editor wins over the environment’s, and both lists exempt from it', () => {
    const editor = { ...EDITOR, proxy: 'http://editor.test', noProxy: ['b.test'] };
    const env = { HTTPS_PROXY, NO_PROXY: 'c.test' };
    const sources = ['a', 'b', 'c'].map((name) => proxyFor(new URL(`https://${name}.test`), env, editor)?.source);
    expect(sources).toEqual(['http.proxy', undefined, undefined]);
  });

  test('for plain HTTP is HTTP_PROXY’s', () => {
    const env = { HTTPS_PROXY, http_proxy: 'plain.test' };
    expect(proxyFor(new URL('http://a.test'), env)?.url.host).toBe('plain.test');
  });

  test('is not passed by when it cannot be understood', () => {
    expect(() => proxyFor(new URL('https://a.test'), { HTTPS_PROXY: 'socks4://ann:hunter2@proxy.test' })).toThrow(
      /^HTTPS_PROXY must be an http, https or socks5 URL$/,
    );
  });
});

describe.concurrent('a kubeconfig that changes', () => {
  const soon = { timeout: 20_000, interval: 50 };

  function follow(onTestFinished: TestContext['onTestFinished'], context?: string, kubeconfig = write(SOUND)) {
    const heard: string[] = [];
    const open = () => {
      try {
        heard.push(`open ${followed.resolve({ kubeconfig, context }).context}`);
      } catch {
        heard.push('unopened');
      }
    };
    const followed: FollowedContext = new FollowedContext(logins, {
      onLogin: ({ user }) => heard.push(`login ${user.token}`),
      onMove: (why) => heard.push(why),
      onTrouble: (why) => heard.push(why),
      reopen: open,
    });
    onTestFinished(() => followed.stop());
    open();
    return { heard, kubeconfig, replace: (text: string) => renameSync(write(text), kubeconfig) };
  }

  test('gives its new token to what is open', async ({ expect, onTestFinished }) => {
    const { heard, replace } = follow(onTestFinished);
    replace(SOUND.replace('hunter2', 'next'));
    await expect.poll(() => heard, soon).toEqual(['open lab', 'login next']);
  });

  test('passes on a change of its namespace', async ({ expect, onTestFinished }) => {
    const { heard, replace } = follow(onTestFinished);
    replace(SOUND.replace('    user: lab\n', '    user: lab\n    namespace: till\n'));
    await expect.poll(() => heard, soon).toEqual(['open lab', 'login hunter2']);
  });

  test('starts over on another server', async ({ expect, onTestFinished }) => {
    const { heard, replace } = follow(onTestFinished, 'lab');
    replace(SOUND.replace(':1', ':2'));
    await expect
      .poll(() => heard, soon)
      .toEqual(['open lab', expect.stringContaining('started over on 127.0.0.1:2'), 'open lab']);
  });

  test('moves with its current context, unless one was chosen', async ({ expect, onTestFinished }) => {
    const free = follow(onTestFinished);
    const chosen = follow(onTestFinished, 'lab', free.kubeconfig);
    const [lab, other] = ['lab', 'other'].map((name) => configOf({ server }, { token: 'next' }, name));
    const both = (key: 'contexts' | 'clusters' | 'users') => ({ [key]: [...lab[key], ...other[key]] });
    free.replace(stringify({ ...other, ...both('contexts'), ...both('clusters'), ...both('users') }));
    await expect
      .poll(() => [free.heard, chosen.heard], soon)
      .toEqual([
        ['open lab', expect.stringContaining('changed from lab to other'), 'open other'],
        ['open lab', 'login next'],
      ]);
  });

  test('moves to a context that takes the place of the open one', async ({ expect, onTestFinished }) => {
    const { heard, replace } = follow(onTestFinished);
    replace(SOUND.replaceAll('lab', 'other'));
    await expect
      .poll(() => heard, soon)
      .toEqual(['open lab', expect.stringContaining('changed from lab to other'), 'open other']);
  });

  test.for<[string, string, RegExp]>([
    ['broken', `${SOUND}\t- x`, /^Cannot read kubeconfig .*, line 16: .*\. Watchglass stays on lab\.$/],
    ['cut short', SOUND.split('users:')[0], /no longer has credentials .* stays on lab\.$/],
    ['emptied', '', /stays on lab\.$/],
  ])('leaves the connection alone while it is %s', async ([, text, trouble], { expect, onTestFinished }) => {
    const { heard, replace } = follow(onTestFinished);
    replace(text);
    await expect.poll(() => heard, soon).toEqual(['open lab', expect.stringMatching(trouble)]);
    replace(SOUND);
    await expect.poll(() => heard.slice(2), soon).toEqual(['login hunter2']);
  });

  // Alone, since it sets the environment.
  test.sequential(
    'does not move to the next file of a list while the first is empty',
    async ({ expect, onTestFinished }) => {
      const first = write(SOUND);
      vi.stubEnv('KUBECONFIG', [first, write(SOUND.replaceAll('lab', 'production'))].join(delimiter));
      const { heard } = follow(onTestFinished, undefined, '');
      renameSync(write(''), first);
      await expect.poll(() => heard, soon).toEqual(['open lab', expect.stringMatching(/stays on lab\.$/)]);
    },
  );

  test('is opened when it appears', async ({ expect, onTestFinished }) => {
    const absent = write('');
    rmSync(absent);
    const { heard, replace } = follow(onTestFinished, undefined, absent);
    replace(SOUND);
    await expect.poll(() => heard, soon).toEqual(['unopened', 'open lab']);
  });
});
