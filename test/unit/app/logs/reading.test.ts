import { describe, expect, test } from 'vitest';
import { FileLog } from '../../../../src/app/logs/file-log';
import { savedText } from '../../../../src/app/logs/log-view';
import { tagsOf, Writers } from '../../../../src/app/logs/writers';
import { pastTime } from '../../../../src/core/util/time';
import { DEFAULT_LOG_OPTIONS, type LogFilter } from '../../../../src/protocol/logs';
import { readView } from '../../../harness/log-view';
import { transcriptOf } from '../../../harness/transcripts';

const routine = (count: number) => Array.from({ length: count }, (_, index) => `INFO served order ${index}`);

test.each([
  ['{"level":"error","msg":"no stock"}', 'E'],
  ['{"level":40,"msg":"slow"}', 'W'],
  ['{"level":30,"msg":"0 errors"}', '.'],
  ['{"severity":"CRITICAL","message":"down"}', 'E'],
  ['ts=1 level=warn msg="slow"', 'W'],
  ['level=info msg="retry after error"', '.'],
  ['E0314 09:26:53.589793       1 sync.go:5] sync failed', 'E'],
  ['\x1b[31mERROR\x1b[0m no stock', 'E'],
  ['GET /errors 200', '.'],
  ['GET /cart 404', 'W'],
  ['ERROR cannot load settings: GET http://settings/app 404', 'E'],
  ['2026-03-01 10:00:00 [warning  ] slow', 'W'],
  ['2026-03-01 10:00:00 [info     ] retry failed', '.'],
  ['[2026-03-01 10:00:00.000][1][critical][main] no listener', 'E'],
  ['{"LogLevel":"Warning","Message":"slow"}', 'W'],
  ['{"level":"dpanic","msg":"odd"}', 'E'],
  ['10:00\tERROR\tboom\nmain.(*Shop).sell\n\t/src/shop.go:1\nup', 'Eee.'],
  ['10:00 UTC [7] ERROR:  duplicate key\n10:00 UTC [7] DETAIL:  Key exists.', 'Ee'],
  ['ERROR boom\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException\n  INFO next\n  indented', 'Eee..'],
  ['{"level":"error","msg":"x","stack":"Error: x\\n    at f (a.js:1)"}\nok', 'Eee.'],
])('the levels of %j are %s', (text, levels) => {
  expect(transcriptOf(text.split('\n')).view().levels()).toBe(levels);
});

describe('a JSON line', () => {
  test.each([
    ['{"level":50,"time":1767225600,"msg":"no stock","sku":"a b","n":1.0}', ['ERROR no stock  sku="a b" n=1.0']],
    ['{"msg":"done","time":"35ms"}', ['done  time=35ms']],
    ['{"id":1234567890123456789,"message":"hi 12"}', ['hi 12  id=1234567890123456789']],
    ['{"level":"info","req":{"ids":[1,2],"ok":true,"to":null}}', ['INFO  req.ids=[1,2] req.ok=true req.to=null']],
    [
      '{"level":"error","msg":"failed","err":{"stack":"TypeError: x\\n    at f (a.js:1)"}}',
      ['ERROR failed', '             err.stack: TypeError: x', '                 at f (a.js:1)'],
    ],
    ['{"msg":"a\\u001b[2Jb\\u2028c","password":"hunter22"}', ['ab c  password=[redacted]']],
  ])('%s', (line, shown) => expect(transcriptOf([line]).view().said()).toEqual(shown));

  test.each(['{"a":1}', '{"msg":"cut', `{"msg":"deep","a":${'['.repeat(1500)}${']'.repeat(1500)}}`])(
    'stays as it is if it is no logger’s: %#',
    (line) => expect(transcriptOf([line]).view().said()).toEqual([line]),
  );

  test('is raw a toggle away, and keeps its own time where the node gave none', () => {
    const line = '{"time":"10:00","level":"info","msg":"up"}';
    const log = transcriptOf([line], { time: NaN });
    expect(log.view().said()).toEqual(['10:00 INFO  up']);
    log.set({ isRaw: true });
    expect(log.view().said()).toEqual([line]);
  });
});

test('a program’s colours stay, also past a mask, and any colour becomes one of the theme’s', () => {
  const line =
    '\x1b[32mok\x1b[0m password=hunter22 \x1b[38;5;196mok\x1b[0m \x1b[38;2;9;9;250mb\x1b[0m \x1b[2mc\x1b[0m \x1b[37md';
  const { said, colours } = transcriptOf([line], { time: NaN }).view();
  expect(said()).toEqual(['ok password=[redacted] ok b c d']);
  expect(colours()).toEqual(['green ok', 'red ok', 'blue b', 'grey c']);
});

test('secrets show only when asked for, and are never saved', () => {
  const log = transcriptOf(['password=hunter22', '-----BEGIN PRIVATE KEY-----', 'MIIE'.repeat(16)]);
  expect(log.raw().text).not.toMatch(/hunter22|MIIE/);
  log.set({ isUnmasked: true });
  expect(log.raw().text).toMatch(/hunter22[^]*MIIE[^]*secrets are not masked/);
  const saved = savedText(log.transcript, []);
  expect(saved).toMatch(/^\[pod\/api-6c8d7f9b54-aaaaa\/main\] 2026-\S+Z password=\[redacted\]\n/);
  expect(saved).not.toMatch(/hunter22|MIIE/);
});

test.each([
  [String.raw`{"msg":"token\nghp_${'a1B2'.repeat(9)}"}`, 'a1B2'],
  [String.raw`{"msg":"\u001b[36mpassword\u001b[0m=hunter2xyz9"}`, 'hunter2'],
  [String.raw`{"msg":"password=\u001b[33mhunter2xyz9"}`, 'hunter2'],
  [String.raw`{"msg":"{\u0022password\u0022:\u0022hunter2xyz9\u0022}"}`, 'hunter2'],
  [String.raw`level=info msg="password\u003dhunter2xyz9"`, 'hunter2'],
  ['- name: DB_PASSWORD\n  value: hunter2xyz9', 'hunter2'],
])('a secret is masked behind escapes and across reads: %j', (text, secret) => {
  const log = transcriptOf();
  for (const line of text.split('\n')) {
    log.add([line]);
    expect(log.raw().text).not.toContain(secret);
  }
  expect(log.raw().text).toContain('[redacted');
});

test.for([{}, { isPaused: true }, { isGrouped: true }])(
  'a secret that becomes known leaves the lines that show it: %j',
  (options) => {
    const log = transcriptOf(['login as shop/Zx9-plum-4417']);
    expect(log.raw().text).toContain('Zx9');
    log.set(options);
    log.add(['DB_PASSWORD=Zx9-plum-4417']);
    expect(log.raw().text).toMatch(/login as shop\/\[redacted/);
  },
);

test('what is saved has no secret that became known later, or that was searched for', () => {
  const log = transcriptOf(['login as shop/Zx9-plum-4417', 'other']);
  log.view();
  log.add(['DB_PASSWORD=Zx9-plum-4417']);
  log.set({ isUnmasked: true, isGrouped: true, filter: { text: 'Zx9-plum-4417' } });
  log.view();
  const saved = savedText(log.transcript, []);
  expect(saved).toContain('login as');
  expect(saved).not.toMatch(/Zx9|other/);
});

test('unfolded lines count towards the limit', () => {
  const line = JSON.stringify({ msg: 'x', stack: 'a\n'.repeat(150) });
  expect(transcriptOf(Array(200).fill(line)).view().lines.length).toBeLessThan(10_200);
});

describe('tags and times', () => {
  test.each([
    [['web-5d9-aaaaa/app'], ['']],
    [
      ['web-5d9-aaaaa/app', 'web-5d9-aaaaa/envoy'],
      ['app', 'envoy'],
    ],
    [
      ['web-5d9-aaaaa/app', 'web-77c-bbbbb/app'],
      ['aaaaa', 'bbbbb'],
    ],
    [
      ['ledger-db-0/db', 'ledger-db-1/sync'],
      ['db-0/db', 'db-1/sync'],
    ],
    [
      ['a-xxxxx/app', 'b-xxxxx/app'],
      ['a-xxxxx', 'b-xxxxx'],
    ],
  ])('%j', (names, tags) => {
    const writers = new Writers();
    const all = names.map((name) => writers.create(name.split('/')[0]!, name.split('/')[1]!));
    expect([...tagsOf(all).values()]).toEqual(tags);
  });

  test('six pods have six colours, and each keeps its own', () => {
    const writers = new Writers();
    const colours = () => ['a', 'b', 'c', 'd', 'e', 'f'].map((pod) => writers.create(pod, 'app').colour);
    const first = colours();
    expect([new Set(first).size, colours()]).toEqual([6, first]);
  });

  test('a time is short, with its day above it unless that is today; or full, or absent', () => {
    const log = transcriptOf(['up']);
    expect(log.view().lines).toEqual([
      expect.stringMatching(/^── \w+ Mar 0\d 2026$/),
      expect.stringMatching(/^[\d:]{8} up$/),
    ]);
    log.set({ times: 'full' });
    expect(log.view().lines).toEqual(['2026-03-01T12:00:00.000Z up']);
    log.set({ times: 'none' });
    expect(log.view().lines).toEqual(['up']);
  });

  test('a time to go back to is a duration, a time of day or a date', () => {
    const now = new Date(2026, 2, 2, 9).getTime();
    const hoursAgo = (text: string) => (now - pastTime(text, now)!) / 3_600_000;
    expect(['1h30m', '08:00', '23:00', '2026-03-01 09:00'].map(hoursAgo)).toEqual([1.5, 1, 10, 24]);
    expect(['', '5', '25:00', 'soon', '2027-01-01 00:00'].map((text) => pastTime(text, now))).toEqual(
      Array(5).fill(undefined),
    );
  });
});

describe('a filter', () => {
  function mixed() {
    const log = transcriptOf(['INFO up', 'WARN slow 1', 'ERROR Boom', '\tat a.B.c(B.java:1)']);
    log.add(['{"level":"info","status":200}', 'WARN slow 2'], log.transcript.writers.create('b', 'envoy'));
    log.view();
    return log;
  }
  test.each<[LogFilter, string[]]>([
    [{ level: 'error' }, ['ERROR Boom', '\tat a.B.c(B.java:1)']],
    [{ level: 'warning', text: '!boom' }, ['WARN slow 1', 'WARN slow 2']],
    [{ text: 'boom' }, ['ERROR Boom', '\tat a.B.c(B.java:1)']],
    [{ text: 'status=200' }, ['INFO  status=200']],
    [{ text: '/slow [2-9]$/' }, ['WARN slow 2']],
    [{ text: '/boom/' }, []],
    [{ text: 'B.c(' }, ['\tat a.B.c(B.java:1)']],
    [{ pod: 'b', level: 'warning' }, ['WARN slow 2']],
    [{ container: 'main', text: 'slow' }, ['WARN slow 1']],
  ])('%j', (filter, said) => {
    const log = mixed();
    log.set({ filter });
    expect(log.view().said()).toEqual(said);
    log.set({ filter: {} });
    expect(log.view().said()).toHaveLength(6);
  });

  test('shows or hides the lines of one pattern', () => {
    const log = transcriptOf(['took 1 ms', 'up', 'took 22 ms'], { time: NaN });
    const [pattern] = log.raw().patterns;
    log.set({ filter: { like: pattern } });
    expect(log.view().said()).toEqual(['took 1 ms', 'took 22 ms']);
    log.set({ filter: { unlike: [pattern!] } });
    expect(log.view().said()).toEqual(['up']);
  });

  test('keeps a rare error through a flood, and says how many lines it saw', () => {
    const log = transcriptOf();
    log.set({ filter: { level: 'error' } });
    log.add([...routine(11_000), 'ERROR rare', ...routine(11_000)]);
    expect([log.view().said(), log.view().state]).toEqual([['ERROR rare'], '── Filtered, 1 of 22,001 lines: errors.']);
  });

  test('keeps it through a pause and through grouping too, and says what came before it', () => {
    const log = transcriptOf(routine(10_500));
    log.view();
    log.set({ filter: { level: 'error' }, isPaused: true });
    log.add(['ERROR rare', ...routine(11_000)]);
    expect(log.view().said()).toEqual([]);
    log.set({ isPaused: false, isGrouped: true });
    log.set({ isGrouped: false });
    expect(log.view().said()).toEqual(['ERROR rare']);
    expect(log.view().state).toMatch(/lines had been dropped/);
  });

  test('refuses a bad expression, and stops an endless one', () => {
    const log = transcriptOf([`${'a'.repeat(60)}!`]);
    log.view();
    expect(() => log.set({ filter: { text: '/(/' } })).toThrow(/Invalid regular expression/);
    expect(log.view().said()).toHaveLength(1);
    log.set({ filter: { text: '/^(a+)+$/' } });
    expect(log.view().state).toMatch(/takes over 1 s on these lines/);
  });
});

test('a paused log stands still, and has what came meanwhile when it resumes, with no hole', () => {
  const log = transcriptOf(['before']);
  log.view();
  log.set({ isPaused: true });
  log.add(['meanwhile']);
  expect(log.view().said()).toEqual(['before']);
  log.set({ isPaused: false });
  expect(log.view().said()).toEqual(['before', 'meanwhile']);
  log.add(routine(10_500));
  const { said, markers } = log.view();
  expect(said()).toEqual(routine(10_500).slice(-said().length));
  expect(markers[0]).toContain(`${(10_502 - said().length).toLocaleString('en')} earlier lines were dropped`);
});

describe('Group Repeats', () => {
  function rollout() {
    const log = transcriptOf([...routine(3), 'ERROR cache miss for 1'], { time: NaN });
    const next = log.transcript.writers.create('api-77c-bbbbb', 'main', 'r2');
    log.transcript.novelty.newest = 'r2';
    log.add(
      ['ERROR cache miss for 2', 'INFO warming', 'ERROR no column 7', '\tat a.B.c(B.java:1)', 'ERROR no column 9'],
      next,
    );
    return { ...log, next };
  }

  test('shows each pattern once, new errors first', () => {
    const log = rollout();
    expect(log.view().state).toBe('── 1 error is new in this revision: see Group Repeats.');
    log.set({ isGrouped: true });
    expect(log.view().lines).toEqual([
      '── 4 patterns in 8 lines.',
      '── NEW is in the newest revision, and in none of the 4 lines read from older ones.',
      'NEW 2x  ERROR no column 7',
      '    2x  ERROR cache miss for 1',
      'NEW 1x  INFO warming',
      '    3x  INFO served order 0',
    ]);
  });

  test('knows what is old after the old revision’s lines are gone', () => {
    const log = rollout();
    log.view();
    log.add([...routine(11_000), 'ERROR cache miss for 3', 'ERROR no column 1'], log.next);
    log.view();
    log.set({ isGrouped: true, filter: { level: 'error' } });
    expect(log.view().lines.slice(-2)).toEqual(['NEW 1x  ERROR no column 1', '    1x  ERROR cache miss for 3']);
  });

  const request = (error: string) =>
    JSON.stringify({ level: 'error', method: 'POST', path: '/pay', status: 500, error });
  test.each([
    [request('card declined'), request('no such column'), 1],
    ['level=info msg="sync finished"', 'level=error msg="sync finished"', 1],
    ['ERROR failed\nCaused by: TimeoutException', 'ERROR failed\nCaused by: NoSuchMethodError', 1],
    ['E0314 09:26:53.5 1 a.go:5] "Sync" err="denied"', 'E0314 09:26:53.5 1 a.go:5] "Sync" err="timed out"', 1],
    ['E0314 09:26:53.5 1 a.go:5] "Sync" pod="shop/web"', 'E0314 09:26:53.5 1 a.go:5] "Sync" pod="shop/db"', 0],
    ['10:00\tERROR\tlogin\t{"user": "alice"}', '10:00\tERROR\tlogin\t{"user": "bob"}', 0],
    ['{"@mt":"No {User}","level":"Error","User":"alice"}', '{"@mt":"No {User}","level":"Error","User":"bob"}', 0],
  ])('after %j, %j has %i new errors', (before, after, count) => {
    const log = transcriptOf(before.split('\n'));
    log.transcript.novelty.newest = 'r2';
    log.add(after.split('\n'), log.transcript.writers.create('b', 'main', 'r2'));
    log.set({ isGrouped: true });
    expect(log.view().lines.filter((line) => line.startsWith('NEW'))).toHaveLength(count);
  });

  test('calls nothing new without an older revision’s lines', () => {
    const log = transcriptOf(['ERROR boom'], { time: NaN });
    log.transcript.novelty.newest = 'r1';
    log.set({ isGrouped: true });
    expect(log.view().lines.slice(1)).toEqual([expect.stringContaining('none is called new'), '1x  ERROR boom']);
  });
});

describe('a file', () => {
  const viewOf = (lines: string[], options: object) => {
    const log = new FileLog('app.log', { ...DEFAULT_LOG_OPTIONS, ...options });
    log.push(lines);
    return log.finish();
  };

  test('is filtered whole, and each line leads back to its own', () => {
    const view = viewOf(['ERROR first', ...routine(12_000), 'ERROR last'], { filter: { level: 'error' } });
    expect([readView(view).said(), [...view.lineIds].filter(Boolean)]).toEqual([
      ['ERROR first', 'ERROR last'],
      [1, 12_002],
    ]);
  });

  test('is grouped with its lines’ own times', () => {
    const lines = ['[2026-03-01 10:00:01] WARN slow 1', '[2026-03-01 10:07:00] WARN slow 2'];
    expect(readView(viewOf(lines, { isGrouped: true })).lines[2]).toBe(`2x  10:00:01 to 10:07:00  ${lines[0]}`);
  });

  test('that Save Log or kubectl wrote has its pods', () => {
    const lines = ['[pod/web-aaaaa/app] 2026-03-01T10:00:00Z one', '[pod/web-bbbbb/app] 2026-03-01T10:00:00Z two'];
    expect(readView(viewOf(lines, { filter: { pod: 'web-bbbbb' }, times: 'none' })).lines[1]).toBe('bbbbb two');
  });
});
