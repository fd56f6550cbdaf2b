import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const TABLE = 'NAME     READY   STATUS             RESTARTS   AGE\ntill-0   0/1     CrashLoopBackOff   6          9m\n';

describe.for([
  [
    'Java',
    'Exception in thread "main" a.StartException: start\n\tat a.B.main(B.java:4)\nCaused by: a.LedgerException: is sealed\n\tat a.C.open(C.java:9)',
  ],
  [
    'Python',
    'Traceback (most recent call last):\n  File "c.py", line 9, in open\nValueError: is sealed\n\nThe above exception was the direct cause of the following exception:\n\nTraceback (most recent call last):\n  File "b.py", line 4, in <module>\nRuntimeError: start',
  ],
  ['Go', `panic: ${'cannot load the next part: '.repeat(70)}is sealed\n\ngoroutine 1 [running]:\nmain.main()`],
  [
    'Node.js',
    'Error: start\n    at main (/b.js:4:1) {\n  [cause]: Error: is sealed\n      at open (/c.js:9:1)\n}\n\nNode.js v22.1.0',
  ],
  [
    '.NET',
    'Unhandled exception. System.Exception: start\n ---> System.IO.IOException: is sealed\n   at C.Open()\n   --- End of inner exception stack trace ---',
  ],
  [
    'Ruby',
    "b.rb:4:in 'start': start (RuntimeError)\n\tfrom b.rb:7:in '<main>'\nc.rb:9:in 'open': is sealed (IOError)\n\tfrom b.rb:7:in '<main>'",
  ],
  ['Rust', "thread 'main' panicked at src/main.rs:4:5:\nis sealed\nnote: run with RUST_BACKTRACE=1"],
] as const)('the deepest cause in %s', ([, log]) => {
  test('is in the summary, whoever is said to have written it', () => {
    const reports = [k.dyingWith(log), explain(TABLE, log), explain(log)];
    expect(reports.map(({ outline }) => outline)).toEqual([
      k.stalling('container.crash'),
      ['error container.crash Pod/till-0'],
      ['error container.crash'],
    ]);
    for (const { findings } of reports) expect(findings[0]?.summary).toContain('is sealed');
  });
});

test.each(['Error: start\n\nCaused by:\n    0: open\n    1: is sealed', 'ERROR ledger is sealed\nFATAL exiting'])(
  'a reason on another line is quoted: %s',
  (log) => {
    expect(k.dyingWith(log).first.summary).toContain('is sealed');
  },
);

test('a log is tied to no pod where two workloads crash', () => {
  const { findings } = explain(`${TABLE}cart-0   0/1     CrashLoopBackOff   6          9m\n`, 'panic: is sealed');
  expect(findings.map(({ subject, summary }) => [subject?.name, summary.includes('sealed')])).toEqual([
    ['cart-0', false],
    ['till-0', false],
    [undefined, true],
  ]);
});

test.each([
  ["KeyError: 'LEDGER_URL'", 'Set LEDGER_URL in the container’s env'],
  ["KeyError: 'EUR'", 'If EUR is a variable, set it in the container’s env'],
  ["Error: Cannot find module 'ledger'", 'Add ledger to the image'],
  ['Error: unknown flag: --wokers', 'Remove or correct --wokers in the container’s arguments'],
  ['panic: open /etc/till.yaml: no such file or directory', 'Mount /etc/till.yaml or add it to the image'],
  ['panic: Dirty database version 7', 'Bring the database’s schema to the version that this image expects'],
  ['panic: strconv.Atoi: parsing "ten": invalid syntax', 'Correct "ten" in its configuration'],
])('the next step follows from %s', (log, title) => {
  expect(k.dyingWith(log).first.fixes.map((fix) => fix.title)).toEqual([title]);
});
