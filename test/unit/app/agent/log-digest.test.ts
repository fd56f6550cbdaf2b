import { expect, test } from 'vitest';
import { LogDigest } from '../../../../src/app/agent/log-digest';
import { Redactor } from '../../../../src/core/redact/redactor';

const NOW = Date.parse('2026-03-01T12:00:00Z');
const member = (name: string, revisionHash = 'new'): any => ({
  pod: { ref: { name }, revisionHash },
  container: { name: 'app' },
});
const stamped = (texts: string[]) => texts.map((text, index) => ({ text, time: NOW - 3_000_000 + index * 10 }));
const routine = (count: number) => Array.from({ length: count }, (_, index) => `INFO served request ${index}`);
const word = (index: number) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);

function digestOf(runs: [any, string[], string?][], filter?: string) {
  const redactor = new Redactor();
  const digest = new LogDigest((lines) => redactor.lines(lines), filter, 'new');
  for (const [each, texts, failure] of runs) digest.addRun(each, failure)(stamped(texts));
  const found = digest.finish(6000, NOW);
  return { ...found, text: found.blocks.join('\n') };
}

test('one error is found under more lines than a buffer holds, with its stack trace', () => {
  const trace = ['ERROR java.lang.IllegalStateException: pool is closed', '\tat shop.Pool.take(Pool.java:41)'];
  const { text, lines, errors } = digestOf([[member('web-1'), [...trace, ...routine(12_000)]]]);
  expect([lines, errors]).toEqual([12_002, 1]);
  expect(text.split('\n').map((line) => line.trim())).toEqual([
    'Errors, then warnings; the latest of each pattern (UTC):',
    '11:10:00 ERROR java.lang.IllegalStateException: pool is closed',
    'at shop.Pool.take(Pool.java:41)',
    'Other lines; the latest of each pattern (UTC):',
    '11:12:00 (12000 times since 11:10:00) INFO served request 11999',
  ]);
});

test('an error that only the newest revision logs comes before one that it always had', () => {
  const always = 'ERROR cache write failed';
  const { text } = digestOf([
    [member('web-aaaaa', 'old'), [always]],
    [member('web-bbbbb'), [always, 'WARN slow query', 'ERROR price lookup failed']],
  ]);
  expect(text).toMatch(/NEW \[bbbbb\] ERROR price.*\n.*\(2 times.*\) \[\w+\] ERROR cache.*\n.*WARN slow/);
});

test('runs that fail alike are shown once, at the fatal line', () => {
  const log = [...routine(40), 'FATAL cannot open the ledger', 'INFO shutting down'];
  const { text, leftOut } = digestOf(
    ['web-1', 'web-2', 'web-3'].map((name) => [member(name), log, 'exited with code 1']),
  );
  expect(text).toMatch(
    /^web-1\/app exited with code 1:\n(?: {2}INFO served.*\n){8} {2}FATAL.*\n {2}INFO shutting down$/,
  );
  expect(leftOut).toEqual({ failures: 0, problems: 0, routine: 0 });
});

test('what does not fit is counted', () => {
  const errors = Array.from({ length: 400 }, (_, index) => `ERROR module ${word(index + 700)}x is broken`);
  const { text, leftOut, errors: count } = digestOf([[member('web-1'), errors]]);
  expect(text.length).toBeLessThan(6200);
  expect(leftOut.problems).toBeGreaterThan(0);
  expect(text.split('\n').length - 1 + leftOut.problems).toBe(count);
});

test('a filter finds routine lines, and cannot find a secret', () => {
  const log = ['INFO order K77 placed', 'INFO login with password=plum-Orchard-7731', 'ERROR other'];
  expect(digestOf([[member('web-1'), log]], 'k77').text).toMatch(/^Other lines.*\n.*order K77 placed$/);
  expect(digestOf([[member('web-1'), log]], '/plum-O/').text).toBe('');
  expect(() => digestOf([], '/(/')).toThrow('Invalid regular expression');
});

test('a secret that is named after it was printed is masked', () => {
  const log = ['ERROR cannot use plum-Orchard-7731', ...routine(9000), 'DB_PASSWORD=plum-Orchard-7731'];
  expect(digestOf([[member('web-1'), log]]).text).toMatch(/cannot use \[redacted/);
  expect(digestOf([[member('web-1'), log]], 'plum-O').text).toBe('');
});

const frames = Array.from({ length: 12 }, (_, index) => `  File "m${index}.py", line 1, in f`);
const traceback = ['Traceback (most recent call last):', ...frames, "KeyError: 'sku'"];

test('a long stack trace keeps its ends and its causes', () => {
  const java = ['java.lang.RuntimeException: wrapped', ...frames, 'Caused by: java.io.IOException: disk', ...frames];
  const log = [
    ...traceback,
    JSON.stringify({ level: 'error', msg: 'python', exc_info: traceback.join('\n').replace('sku', 'price') }),
    JSON.stringify({ level: 'error', msg: 'java', stack_trace: java.join('\n') }),
  ];
  const { text } = digestOf([[member('web-1'), log]]);
  expect(text).toMatch(/m0\.py[^]*…\n[^]*m11\.py.*\n.*KeyError: 'sku'[^]*KeyError: 'price'[^]*IOException: disk/);
  expect(text).not.toContain('m5.py');
});

test('a filter finds a frame, and gives it with its error', () => {
  const { text, patterns } = digestOf([[member('web-1'), traceback]], 'm5.py');
  expect([patterns, text]).toEqual([1, expect.stringMatching(/Traceback.*\n.*m5\.py/)]);
});

test('a kill is told from an exit after the same line', () => {
  const ends = ['exited with code 1 after 2 s', 'exited with code 137 (OOMKilled) after 9 s'];
  const { text } = digestOf(ends.map((end, index) => [member(`web-${index}`), ['INFO loading'], end]));
  expect(text).toMatch(/code 1 [^]*OOMKilled/);
});

test('the latest error outlasts many earlier ones, and a long line keeps its error', () => {
  const errors = Array.from({ length: 400 }, (_, index) => `ERROR module ${word(index + 700)}x is broken`);
  const long = { level: 'error', msg: 'failed', a: 'x '.repeat(300), error: 'database is gone', b: 'y '.repeat(300) };
  expect(digestOf([[member('web-1'), [...errors, JSON.stringify(long)]]]).text).toContain('database is gone');
});

test('a secret on the line below its key is masked, and a setting is not', () => {
  const log = ['ERROR bad config', '  password: >-', '    hunter2hunter2', '  host:', '    db.internal'];
  expect(digestOf([[member('web-1'), log]]).text).toMatch(/password: >-\n +\[redacted\]\n.*\n +db\.internal/);
});
