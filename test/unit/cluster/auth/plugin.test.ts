import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { borrowLogins, lendLogins } from '../../../../src/app/login/threads';
import { CredentialCache, type IssuerTuning } from '../../../../src/cluster/auth/credential-cache';
import type { PluginSpec } from '../../../../src/cluster/auth/credential-spec';
import { environmentWith } from '../../../../src/cluster/auth/environment';
import { LoginHost } from '../../../../src/cluster/auth/host';
import { kubeconfigFiles } from '../../../../src/cluster/auth/kubeconfig';
import { fileNamesOf, findProgram } from '../../../../src/cluster/auth/program';
import { proxyFor } from '../../../../src/cluster/http/proxy-choice';
import type { LoginWait } from '../../../../src/core/model/login';
import type { LoginEvent } from '../../../../src/protocol/login';
import { EXEC_V1, execCredential, scratchFolder } from '../../../harness/kubeconfigs';
import { messageOf } from '../../../harness/lab/system/run';

const { folder, write } = scratchFolder();
const soon = { timeout: 20_000, interval: 20 };
const EDITOR = { noProxy: [], folders: [], isTrusted: true };
const PRINT_TOKEN = `echo '${execCredential({ token: 'hunter2' })}'`;
const UNTIL_RELEASED = 'for i in $(seq 400); do [ -e "$0.go" ] && break; sleep 0.05; done';

const TUNING: IssuerTuning = { timeoutMs: 30_000, noticeAfterMs: 0, pauseMs: [10_000, 40_000] };
const issuerWith = (tuning: Partial<IssuerTuning> = {}, host = new LoginHost()) =>
  new CredentialCache(host, { ...TUNING, ...tuning });

/** A shell script that notes each of its runs by its process id. */
function plugin(script: string, changes: Partial<PluginSpec> = {}, name?: string) {
  const program = write(`#!/bin/sh\necho $$ >> "$0.runs"\n${script}\n`, name);
  const common = { type: 'plugin', apiVersion: EXEC_V1, interactiveMode: 'IfAvailable' } as const;
  const spec: PluginSpec = { ...common, program, args: [], env: {}, ...changes };
  const pids = () => (existsSync(`${program}.runs`) ? readFileSync(`${program}.runs`, 'utf8').trim().split('\n') : []);
  return { spec, pids, runs: () => pids().length, release: () => write('', `${relative(folder, program)}.go`) };
}

const failureOf = (spec: PluginSpec, issuer = issuerWith()) => issuer.issue(spec).then(() => '', messageOf);

function stopClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  return (ms: number) => vi.setSystemTime(Date.now() + ms);
}

// The user's own kuberc must not decide a test.
beforeEach(() => void vi.stubEnv('KUBERC', 'off'));

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('on Windows a program is looked for with each extension, and never without one', () => {
  expect(fileNamesOf('az', 'win32', '.EXE;.CMD')).toEqual(['az.exe', 'az.cmd']);
  expect(fileNamesOf('az.cmd', 'win32', '.EXE')[0]).toBe('az.cmd');
  expect(fileNamesOf('az', 'linux')).toEqual(['az']);
});

// Elsewhere `process.env` is case-sensitive, just as a worker's is on Windows.
describe.skipIf(process.platform === 'win32')('in a worker on Windows', () => {
  function onWindows(env: Record<string, string>) {
    vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    for (const name of Object.keys(process.env))
      if (/^(?:path|home|kubeconfig|https_proxy|no_proxy)$/i.test(name)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  }

  test('variables are found in any case', () => {
    const file = write('', 'sdk/az.cmd');
    onWindows({ Path: join(folder, 'sdk'), PathExt: '.CMD', KubeConfig: file, Https_Proxy: '127.0.0.1:3128' });
    expect(findProgram('az', [], new LoginHost())).toBe(file);
    expect(kubeconfigFiles(undefined, new LoginHost())).toEqual([file]);
    expect(proxyFor(new URL('https://api.example'))?.url.port).toBe('3128');
  });

  test('a plugin’s variable replaces one of another case, as it does nowhere else', () => {
    const profiles = () =>
      Object.entries(environmentWith({ wg_profile: 'own' })).filter(([name]) => /^wg_/i.test(name));
    vi.stubEnv('WG_PROFILE', 'inherited');
    expect(profiles()).toHaveLength(2);
    onWindows({});
    expect(profiles()).toEqual([['wg_profile', 'own']]);
  });

  test.each([
    ['HOME', 'config', 'config', 'config'],
    ['HOMEPATH', 'empty', 'config', 'config'],
    ['USERPROFILE', 'empty', 'empty', 'config'],
    ['HOME', 'empty', 'empty', 'empty'],
    ['USERPROFILE', 'absent', 'empty', 'empty'],
    ['HOMEPATH', 'absent', 'empty', 'absent'],
    ['HOME', 'absent', 'absent', 'absent'],
  ])('the home is %s when HOME is %s, HOMEPATH %s and USERPROFILE %s', (chosen, ...states) => {
    const drive = states.join('-');
    for (const [at, name] of ['HOME', 'HOMEPATH', 'USERPROFILE'].entries())
      if (states[at] !== 'absent') write('', join(drive, name, states[at] === 'config' ? '.kube/config' : 'other'));
    const root = join(folder, drive);
    onWindows({ HOME: `${root}/HOME`, HomeDrive: root, HomePath: '/HOMEPATH', UserProfile: `${root}/USERPROFILE` });
    expect(kubeconfigFiles(undefined, new LoginHost())).toEqual([join(root, chosen, '.kube/config')]);
  });
});

describe.skipIf(process.platform === 'win32')('kuberc', () => {
  const HEAD = 'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n';
  const allowing = (entries: string) =>
    `${HEAD}credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: ${entries}`;
  const DENY_ALL = `${HEAD}credentialPluginPolicy: DenyAll`;
  const onPath = join(folder, 'bin/wg-cloud');
  const elsewhere = join(folder, 'elsewhere/wg-cloud');

  /** Why the plugin was not run, or '' if it was. */
  async function refusalOf(kuberc: string, program: string, env: Record<string, string> = {}) {
    const plugins = ['bin', 'elsewhere'].map((place) => plugin(PRINT_TOKEN, { program }, `${place}/wg-cloud`));
    const runs = () => plugins[0].runs() + plugins[1].runs();
    write(kuberc, 'home/.kube/kuberc');
    const all = { HOME: join(folder, 'home'), PATH: join(folder, 'bin'), KUBERC: '', KUBECTL_KUBERC: '', ...env };
    for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
    const before = runs();
    const failure = await failureOf(plugins[0].spec);
    expect(runs() - before).toBe(failure ? 0 : 1);
    return failure;
  }

  test.each([
    ['no policy', HEAD, 'wg-cloud'],
    ['no policy, in a broken file', `${HEAD}aliases: [\n# credentialPluginPolicy: DenyAll`, 'wg-cloud'],
    ['AllowAll', `${HEAD}credentialPluginPolicy: AllowAll`, 'wg-cloud'],
    ['its name', allowing('[{command: other}, {command: wg-cloud}]'), 'wg-cloud'],
    ['its name, as kubectl 1.35 writes it', allowing('[{name: wg-cloud}]'), 'wg-cloud'],
    ['the path that PATH leads to', allowing(`[{command: ${onPath}}]`), 'wg-cloud'],
    ['the name that leads to its path', allowing('[{command: wg-cloud}]'), onPath],
    ['its path', allowing(`[{command: ${elsewhere}}]`), elsewhere],
  ])('lets a plugin run with %s', async (_, kuberc, program) => expect(await refusalOf(kuberc, program)).toBe(''));

  test.each([
    ['is DenyAll', DENY_ALL, 'wg-cloud'],
    ['is DenyAll', `kind: Other\n---\n${DENY_ALL}`, 'wg-cloud'],
    ['not in', allowing('[{command: other}]'), 'wg-cloud'],
    ['not in', allowing('[{command: wg-cloud}]'), elsewhere],
    ['not in', allowing(`[{command: ${elsewhere}}]`), 'wg-cloud'],
    ['not in', allowing('[]'), 'wg-cloud'],
    ['not in', allowing(''), 'wg-cloud'],
    ['needs one command', allowing('[{command: wg-cloud}, {}]'), 'wg-cloud'],
    ['needs one command', allowing('[{command: wg-cloud, name: other}]'), 'wg-cloud'],
    ['not normalized', allowing(`[{command: ${folder}/bin/../bin/wg-cloud}]`), 'wg-cloud'],
    ['must be AllowAll', `${HEAD}credentialPluginPolicy: denyall`, 'wg-cloud'],
    ['needs credentialPluginPolicy', `${HEAD}credentialPluginAllowlist: [{command: wg-cloud}]`, 'wg-cloud'],
    ['not valid YAML', allowing('[{command: wg-cloud}'), 'wg-cloud'],
  ])('stops a plugin: %s (%#)', async (why, kuberc, program) =>
    expect(await refusalOf(kuberc, program)).toMatch(new RegExp(`because of kuberc .*/.kube/kuberc: .*${why}`)),
  );

  test('is chosen, or turned off, by kubectl’s variables', async () => {
    expect(await refusalOf(DENY_ALL, 'wg-cloud', { KUBERC: 'off' })).toBe('');
    expect(await refusalOf(DENY_ALL, 'wg-cloud', { KUBECTL_KUBERC: 'false' })).toBe('');
    expect(await refusalOf(DENY_ALL, 'wg-cloud', { HOME: folder })).toBe('');
    expect(await refusalOf(HEAD, 'wg-cloud', { KUBERC: write(DENY_ALL) })).toContain('is DenyAll');
    expect(await refusalOf(HEAD, 'wg-cloud', { KUBERC: join(folder, 'absent') })).toContain('no such file');
  });
});

describe.skipIf(process.platform === 'win32')('a plugin', () => {
  test('runs once for all who ask, and again when its credential has expired', async () => {
    const pass = stopClock();
    const expirationTimestamp = new Date(Date.now() + 60_000).toISOString();
    const { spec, runs } = plugin(`echo '${execCredential({ token: 't', expirationTimestamp })}'`);
    const issuer = issuerWith();
    await Promise.all(Array.from({ length: 20 }, () => issuer.issue({ ...spec })));
    pass(59_000);
    expect([(await issuer.issue(spec)).token, runs()]).toEqual(['t', 1]);
    pass(2000);
    await issuer.issue(spec);
    // That one had expired before it came.
    await issuer.issue(spec);
    expect(runs()).toBe(2);
  });

  test('runs for one context at a time', async () => {
    const { spec, runs } = plugin(`mkdir "$0.lock" || exit 1; sleep 0.1; rmdir "$0.lock"; ${PRINT_TOKEN}`);
    const issuer = issuerWith();
    const failures = await Promise.all(['a', 'b', 'c'].map((name) => failureOf({ ...spec, args: [name] }, issuer)));
    expect([failures, runs()]).toEqual([['', '', ''], 3]);
  });

  test('that keeps failing is run ever more seldom, and at once if the user asks', async () => {
    const pass = stopClock();
    const { spec, runs } = plugin('exit 3');
    const issuer = issuerWith();
    const ranAt: number[] = [];
    for (let second = 0; second <= 120; second += 5, pass(5000)) {
      expect(await failureOf(spec, issuer)).toContain('it exited with 3');
      if (runs() > ranAt.length) ranAt.push(second);
    }
    expect(ranAt).toEqual([0, 10, 30, 70, 110]);
    issuer.forgetFailures(spec);
    await failureOf(spec, issuer);
    expect(runs()).toBe(6);
  });

  test.each([
    ['', 'exec sleep 20'],
    [', though it ignores SIGTERM', `trap '' TERM; ${UNTIL_RELEASED}`],
  ])('is ended at the timeout%s, and not run again unasked', async (_, script) => {
    const pass = stopClock();
    const { spec, pids } = plugin(script);
    const issuer = issuerWith({ timeoutMs: 1000 });
    expect(await failureOf(spec, issuer)).toMatch(/failed: it did not finish within 1 s$/);
    expect(() => process.kill(Number(pids()[0]), 0)).toThrow('ESRCH');
    pass(3_600_000);
    expect([await failureOf(spec, issuer), pids().length]).toEqual([expect.stringContaining('did not finish'), 1]);
  });

  test('shows its prompt while it waits, and can be cancelled, even before its turn', async () => {
    const prompt = 'Open https://login.example.test/device?user_code=WXYZ-1234 and enter the code: WXYZ-1234';
    const { spec, runs } = plugin(`printf '\\033[1m%s\\033[0m\\n' '${prompt}' >&2; ${UNTIL_RELEASED}`);
    const queued = { ...spec, args: ['other'] };
    const issuer = issuerWith();
    const failures = [failureOf(spec, issuer), failureOf(queued, issuer)];
    await expect.poll(() => issuer.waitOf(spec)?.prompt, soon).toBe(prompt);
    issuer.cancel(issuer.waitOf(queued)!.id);
    expect([await failures[1], issuer.waitOf(spec)?.prompt]).toEqual([expect.stringContaining('cancelled'), prompt]);
    issuer.cancel(issuer.waitOf(spec)!.id);
    expect([await failures[0], issuer.waitOf(spec)]).toEqual([expect.stringContaining('cancelled'), undefined]);
    expect(runs()).toBe(1);
  });

  test('is done when it exits, although a browser that it started holds its output open', async () => {
    const { spec, release } = plugin(`(${UNTIL_RELEASED}; touch "$0.closed") & ${PRINT_TOKEN}`);
    expect([(await issuerWith().issue(spec)).token, existsSync(`${spec.program}.closed`)]).toEqual(['hunter2', false]);
    release();
    await expect.poll(() => existsSync(`${spec.program}.closed`), soon).toBe(true);
  });

  test.each<[string, string, Partial<PluginSpec>?]>([
    ['it printed nothing', ''],
    ['its output is not JSON', 'echo hunter2'],
    ['its output is not an ExecCredential', `echo '{"token":"hunter2"}'`],
    ['it gave neither a token nor a certificate', `echo '${execCredential({})}'`],
    ['it gave a certificate or a key, and not both', `echo '${execCredential({ clientKeyData: 'hunter2' })}'`],
    ['its output is larger than 1 MiB', 'yes hunter2 | head -c 3000000'],
    ['it exited with 4: no session', `${PRINT_TOKEN}; echo no session >&2; exit 4`],
    ['it was ended by SIGKILL', 'kill -9 $$'],
    ['it needs a terminal (interactiveMode: Always), and there is none', PRINT_TOKEN, { interactiveMode: 'Always' }],
    ['it is not installed, or not on PATH. See the wiki', '', { program: 'wg-absent', installHint: 'See the wiki\n' }],
  ])('fails with: %s', async (why, script, changes) => {
    const { spec } = plugin(script, changes);
    expect(await failureOf(spec)).toBe(`credential plugin ${spec.program} failed: ${why}`);
  });

  test('has no secret repeated from its stderr, to the terminal or in a prompt or an error', async () => {
    const printed: unknown[] = [];
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => printed.push(text) > 0);
    const script = `echo "refused $2 and $AWS_SECRET_ACCESS_KEY for $PROFILE; password=hunter4" >&2; ${UNTIL_RELEASED}; exit 1`;
    const env = { AWS_SECRET_ACCESS_KEY: 'hunter3', PROFILE: 'production' };
    const { spec, release } = plugin(script, { args: ['--client-secret', 'hunter2'], env, interactiveMode: 'Never' });
    const issuer = issuerWith({}, new LoginHost({ hasTerminal: true }));
    const failure = failureOf(spec, issuer);
    const masked = 'refused [redacted] and [redacted] for production; password=[redacted]';
    await expect.poll(() => issuer.waitOf(spec)?.prompt, soon).toBe(masked);
    release();
    expect([(await failure).split('exited with 1: ')[1], printed]).toEqual([masked, [`${masked}\n`]]);
  });

  test('has no secret repeated that it inherited, or that holds a space', async () => {
    vi.stubEnv('VAULT_TOKEN', 's.inherited77');
    vi.stubEnv('OLDPWD', folder);
    const script = `echo "tried $VAULT_TOKEN, $2 and \${3#*=} in ${folder}" >&2; exit 1`;
    const { spec } = plugin(script, { args: ['--client-secret', 'two words9', '--password=three more words'] });
    expect((await failureOf(spec)).split('exited with 1: ')[1]).toBe(
      `tried [redacted], [redacted] and [redacted] in ${folder}`,
    );
  });

  test('has no secret repeated that a flag with a dot in its name gave it', async () => {
    const script = 'echo "tried $2 and ${3#*=}" >&2; exit 1';
    const { spec } = plugin(script, { args: ['--oidc.secret', 'two words9', '--idp.password=three more words'] });
    expect((await failureOf(spec)).split('exited with 1: ')[1]).toBe('tried [redacted] and [redacted]');
  });

  test('is not taken from a relative folder on PATH', async () => {
    const { spec, runs } = plugin(PRINT_TOKEN, { program: 'wg-login' }, 'near/wg-login');
    vi.stubEnv('PATH', relative(process.cwd(), join(folder, 'near')));
    expect([await failureOf(spec), runs()]).toEqual([expect.stringContaining('not installed'), 0]);
  });

  test('is not run from a workspace until that is trusted: by path, by PATH or as a script', async () => {
    const workspace = join(folder, 'workspace');
    const { spec, runs } = plugin(PRINT_TOKEN, {}, 'workspace/bin/wg-login');
    vi.stubEnv('PATH', [join(workspace, 'bin'), process.env.PATH].join(delimiter));
    const specs = [spec, { ...spec, program: 'wg-login' }, { ...spec, program: 'sh', args: [spec.program] }];
    const failures = (isTrusted: boolean) => {
      const host = new LoginHost();
      host.editor = { ...EDITOR, folders: [workspace], isTrusted };
      return Promise.all(specs.map((each) => failureOf(each, issuerWith({}, host))));
    };
    expect([await failures(false), runs()]).toEqual([specs.map(() => expect.stringContaining('not trusted')), 0]);
    expect([await failures(true), runs()]).toEqual([['', '', ''], 3]);
  });
});

describe.skipIf(process.platform === 'win32')('threads', () => {
  /** Wired as the extension host does it. */
  function threads() {
    const host = new MessageChannel();
    const events: LoginEvent[] = [];
    const lines: { close(): void }[] = [];
    lendLogins({ editor: EDITOR, port: host.port2 }, new LoginHost({ tuning: TUNING }));
    host.port1.on('message', (event) => events.push(event));
    onTestFinished(() => host.port1.close());
    function borrower(isServed = () => true) {
      const { port1, port2 } = new MessageChannel();
      const { issuer } = borrowLogins({ editor: EDITOR, port: port2 });
      port1.on('message', (borrowing) => {
        lines.push(borrowing.port);
        if (isServed()) host.port1.postMessage(borrowing, [borrowing.port]);
        else borrowing.port.close();
      });
      onTestFinished(() => port1.close());
      return issuer;
    }
    return { borrower, events, lines };
  }

  test('share one run, its prompt and its renewal', async () => {
    const { spec, runs, release } = plugin(`echo Touch your key >&2; ${UNTIL_RELEASED}; ${PRINT_TOKEN}`);
    const { borrower, events } = threads();
    const [early, late] = [borrower(), borrower()];
    const waitOf = (issuer: CredentialCache): LoginWait | undefined => issuer.waitOf(spec);
    const issued = [];
    for (const issuer of [early, late]) {
      issued.push(issuer.issue(spec));
      await expect.poll(() => waitOf(issuer)?.prompt, soon).toBe('Touch your key');
    }
    release();
    const [first, second] = await Promise.all(issued);
    expect([second, runs(), waitOf(early), waitOf(late)]).toEqual([first, 1, undefined, undefined]);
    await expect.poll(() => events.at(-1), soon).toEqual({ type: 'done', id: first.run });

    const refusal = { run: first.run, hadWorked: true };
    const renewed = await early.issue(spec, refusal);
    expect([await late.issue(spec, refusal), runs()]).toEqual([renewed, 2]);
  });

  test('share a failure, and one’s new try ends it for all', async () => {
    const { spec, runs, release } = plugin(`[ -e "$0.go" ] && ${PRINT_TOKEN}`);
    const { borrower } = threads();
    const [a, b] = [borrower(), borrower()];
    for (const issuer of [a, b, a, b, a]) expect(await failureOf(spec, issuer)).toContain('exited with 1');
    // Opening a context is asking for a try.
    expect(runs()).toBe(2);
    release();
    a.forgetFailures(spec);
    expect([await failureOf(spec, a), await failureOf(spec, b), runs()]).toEqual(['', '', 3]);
  });

  test('open no line until a plugin is needed, and another if that one breaks', async () => {
    const { spec } = plugin(PRINT_TOKEN);
    const { borrower, lines } = threads();
    const issuer = borrower(() => lines.length > 1);
    expect([await failureOf(spec, issuer), await failureOf(spec, issuer)]).toEqual(['the login was interrupted', '']);
    expect(lines.length).toBe(2);
  });
});
