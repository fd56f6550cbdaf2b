import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { outline, watchglass } from '../harness/cli';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';
import { TABLE_AND_LOG } from '../harness/pastes';

const folder = mkdtempSync(join(tmpdir(), 'explain-'));
function saved(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const CRASH = ['error container.crash Deployment/ledger'];

test.each<[string, string | Buffer]>([
  ['plain.log', TABLE_AND_LOG],
  ['powershell.txt', Buffer.from(`\ufeff${TABLE_AND_LOG.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['rotated.log.gz', gzipSync(TABLE_AND_LOG)],
])('explains %s, and gives the line', async (name, content) => {
  const { code, stdout } = await watchglass(['explain', '--json', saved(name, content)]);
  const { findings } = JSON.parse(stdout);
  expect([code, outline(findings), findings[0].evidence[0].line]).toEqual([1, CRASH, 7]);
});

test('reads a pipe, and several files as one story', async () => {
  const piped = await run(process.execPath, [join(checkout, 'dist/cli.js'), 'explain', '-'], {
    input: TABLE_AND_LOG,
    check: false,
  });
  expect(piped.stdout).toContain('> line 7: panic: currency table is empty');
  const [table, log] = TABLE_AND_LOG.split(/(?=ops@bastion:~\$ kubectl -n)/);
  const files = [saved('table.txt', table), saved('log.txt', log)];
  const { findings } = JSON.parse((await watchglass(['explain', '--json', ...files])).stdout);
  expect(findings[0].evidence).toMatchObject([
    { file: files[1], line: 3 },
    { file: files[1], line: 7, text: '/src/rates.go:41 +0x1d' },
    { file: files[0], line: 3 },
  ]);
});

test('says what would help, with exit code 0, and contacts no address in the text', async () => {
  let contacts = 0;
  const server = createServer((socket) => (contacts++, socket.destroy()));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1/pods?watch=true`;
  const { code, stdout } = await watchglass(['explain', saved('calm.txt', `$ curl -v ${url}\n< HTTP/1.1 200 OK\n`)]);
  server.close();
  expect([code, contacts]).toEqual([0, 0]);
  expect(stdout).toMatch(/shows no known fault[^]*watchglass probe/);
});

test.each<[string, () => string, RegExp]>([
  ['a missing file', () => join(folder, 'absent'), /Cannot read .*absent: no such file/],
  ['an empty file', () => saved('empty', ''), /The text is empty/],
  ['an empty folder', () => mkdtempSync(join(folder, 'empty-')), /The text is empty/],
  ['a program', () => saved('program', readFileSync(process.execPath).subarray(0, 100_000)), /is binary data/],
  ['a recording', () => join(checkout, 'media/demo.json.gz'), /is a recording. .* diagnose --recording/],
  ['a damaged archive', () => saved('cut.gz', gzipSync(TABLE_AND_LOG).subarray(0, 60)), /Cannot read .*not whole gzip/],
  ['an endless line', () => saved('line', 'word '.repeat(2_000_000)), /Line 1 is longer than 8 MiB/],
  [
    'deep YAML',
    () => saved('deep', Array.from({ length: 500 }, (_, depth) => `${' '.repeat(depth)}spec:`).join('\n')),
    /more than 100 levels/,
  ],
])('%s is exit code 2, with one line', async (_, file, message) => {
  const { code, stdout, stderr } = await watchglass(['explain', file()]);
  expect([code, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringMatching(message)]]);
});

test('a text that was read in part has its report, and exit code 2', async () => {
  const table = saved('columns.txt', 'NAME   WANTED   HAVE\nweb    3        <none>\n');
  const { code, stdout, stderr } = await watchglass(['explain', '--json', table]);
  const gap = 'The table at line 1 is not understood';
  expect([code, JSON.parse(stdout).gaps, stderr]).toEqual([2, [gap], `watchglass: No verdict. ${gap}\n`]);
});

const CLI = join(checkout, 'dist/cli.js');

test.each([
  ['--version'],
  ['explain', saved('quiet.txt', 'all is quiet')],
  ['diagnose', '--recording', join(checkout, 'media/demo.json.gz')],
])('%s exits 2 if its output cannot be written', async (...args) => {
  const script = '"$@" > /dev/full';
  const { code, stderr } = await run('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], { check: false });
  expect([code, stderr]).toEqual([2, 'watchglass: Cannot write to stdout: no space left on device\n']);
});

test('a report that only partly fits in its file exits 2', async () => {
  const args = [process.execPath, CLI, 'explain', '--json', saved('crash.txt', TABLE_AND_LOG)];
  const script = 'ulimit -f 1; "$@" > "$0"';
  const { code, stderr } = await run('sh', ['-c', script, join(folder, 'report'), ...args], { check: false });
  expect([code, stderr]).toEqual([2, 'watchglass: Cannot write to stdout: file too large\n']);
});

test('a reader that has closed the pipe leaves a finding’s exit code as it is', async () => {
  const child = spawn(process.execPath, [CLI, 'explain']);
  child.stdout.destroy();
  await once(child.stdout, 'close');
  child.stdin.end(TABLE_AND_LOG);
  const [said, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([code, said]).toEqual([1, []]);
});
