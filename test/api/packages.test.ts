import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ZipFile } from 'yazl';
import { packagedVsix } from '../harness/editor/vsix';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { startMicrosocks } from '../harness/lab/routes';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';

const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const { folder } = scratchFolder();
const demo = ['diagnose', 'deploy/checkout', '--recording', join(checkout, 'media/demo.json.gz')];
const ESCAPE = '\x1b[';

const isChunk = (file: string) => file.startsWith('dist/chunks/');

function chunksLoadedBy(...programs: string[]): string[] {
  const reached = new Set(programs);
  for (const file of reached)
    for (const [, path] of readFileSync(join(checkout, file), 'utf8').matchAll(/["'](\.\/[\w./-]+\.mjs)["']/g))
      reached.add(join(dirname(file), path));
  return [...reached].filter(isChunk).sort();
}

describe('the CLI, installed from its tarball', () => {
  const prefix = join(folder, 'prefix');
  const inFolder = (program: string, args: string[], env = {}) =>
    run(program, args, {
      cwd: folder,
      check: false,
      env: {
        ...process.env,
        NO_COLOR: '',
        TERM: 'xterm',
        PATH: join(prefix, 'bin') + delimiter + process.env.PATH,
        ...env,
      },
    });
  const onTerminal = async (line: string, env = {}) =>
    (await inFolder('script', ['--quiet', '--return', '--command', line, '/dev/null'], env)).stdout;

  beforeAll(async () => {
    await run('npm', ['pack', '--offline', '--pack-destination', folder], { cwd: checkout });
    const tarball = join(folder, `watchglass-${manifest.version}.tgz`);
    await run('npm', ['install', '--global', '--offline', '--no-audit', '--prefix', prefix, tarball], { cwd: folder });
  });

  test('holds only what runs, and the notices', () => {
    const home = join(prefix, 'lib/node_modules/watchglass');
    const files = readdirSync(home, { recursive: true, encoding: 'utf8' });
    const paths = files.filter((file) => statSync(join(home, file)).isFile());
    expect(paths.filter(isChunk).sort()).toEqual(chunksLoadedBy('dist/cli.js'));
    expect(paths.filter((file) => !isChunk(file)).sort()).toEqual([
      'LICENSE',
      'NOTICE.md',
      'README.md',
      'dist/cli.js',
      'dist/third-party-notices.txt',
      'docs/causes.md',
      'package.json',
    ]);
    expect(readFileSync(join(home, 'dist/third-party-notices.txt'), 'utf8')).toMatch(
      /== yaml \S+ \(ISC\)\n\nCopyright/,
    );
  });

  test('is a plugin of kubectl, and says so in its help', async () => {
    expect((await inFolder('kubectl', ['watchglass', '--version'])).stdout.trim()).toBe(manifest.version);
    const help = await inFolder('kubectl', ['watchglass', 'diagnose', '--help']);
    expect(help.stdout).toContain('Examples:\n  kubectl watchglass diagnose deploy/web');
    const { code, stdout, stderr } = await inFolder('kubectl', ['watchglass', 'diagnose', '-n', 'kube-public']);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^No problem found in namespace kube-public/);
  });

  test('loads the libraries that only archives and SOCKS proxies need', async () => {
    const log = 'Failed to pull image "lab.local/app:9": not found\n';
    writeFileSync(join(folder, 'pod.log'), log);
    await run('tar', ['-czf', 'logs.tgz', 'pod.log'], { cwd: folder });
    const zip = new ZipFile();
    zip.addBuffer(Buffer.from(log), 'pod.log');
    zip.end();
    await writeFile(join(folder, 'logs.zip'), zip.outputStream);
    for (const archive of ['logs.tgz', 'logs.zip'])
      expect((await inFolder('watchglass', ['explain', archive])).stdout).toContain('lab.local/app:9');

    const lab = attachLab();
    const proxy = await startMicrosocks(lab);
    onTestFinished(() => proxy.stop());
    const kubeconfig = `--kubeconfig=${join(folder, 'socks.yaml')}`;
    copyFileSync(lab.kubeconfig, join(folder, 'socks.yaml'));
    await run('kubectl', ['config', kubeconfig, 'set-cluster', 'lab', `--proxy-url=${proxy.url}`]);
    expect((await inFolder('watchglass', ['diagnose', kubeconfig, '-n', 'kube-public'])).stdout).toMatch(/^No problem/);
  });

  test('has colour on a terminal only, and never under NO_COLOR', async () => {
    const piped = (await inFolder('watchglass', demo, { FORCE_COLOR: '1' })).stdout;
    expect(piped).toContain('ERROR  Deployment shop/checkout');
    expect(piped).not.toContain(ESCAPE);
    const line = `watchglass ${demo.map((word) => `'${word}'`).join(' ')}`;
    expect(await onTerminal(line)).toContain(`${ESCAPE}31mERROR`);
    expect((await onTerminal(line, { NO_COLOR: '1' })).replaceAll('\r', '')).toBe(piped);
  });

  test('shows progress on stderr, and erases it', async () => {
    const shown = await onTerminal('watchglass probe --duration 3s --json > report.json');
    expect(shown).toMatch(/\d s\r/);
    expect(shown.endsWith(`${ESCAPE}2K`)).toBe(true);
    expect(JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')).schema).toBe(1);
    expect(await onTerminal('watchglass diagnose -n kube-public > /dev/null')).toContain('Reading context lab');
  });
});

test('the .vsix holds what its manifest names, no source, and stays under 1.5 MB', async () => {
  const listing = await run('npx', ['--offline', 'vsce', 'ls', '--no-dependencies'], { cwd: checkout });
  const files = listing.stdout.trim().split('\n');
  const named = JSON.stringify([manifest.main, manifest.icon, manifest.contributes]).match(/(?:media|dist)\/[\w./-]+/g);
  expect(files).toEqual(expect.arrayContaining([...(named ?? []), 'dist/third-party-notices.txt']));
  expect(files.filter((file) => /^(src|test|node_modules)\/|^\.|\.map$|cli\.js/.test(file))).toEqual([]);
  expect(files.filter(isChunk).sort()).toEqual(chunksLoadedBy('dist/worker.js', 'dist/login.js'));
  expect(statSync(packagedVsix()).size).toBeLessThan(1_500_000);
});
