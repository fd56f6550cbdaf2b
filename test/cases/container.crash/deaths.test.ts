import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const AT = '2026-03-02 10:00:00.000 UTC';
const LOGS = '$ kubectl logs till-0';
const TABLE = 'NAME     READY   STATUS             RESTARTS   AGE\ntill-0   0/1     CrashLoopBackOff   6          9m\n';

test.each([
  [
    'version 15',
    `${AT} [1] FATAL:  database files are incompatible with server\n${AT} [1] DETAIL:  It is of version 15.`,
  ],
  ['bad magic', `${AT} [27] PANIC:  bad magic\n${AT} [1] LOG:  database system is shut down`],
  ['no timeline', `${AT} [27] FATAL:  no timeline\n${AT} [1] LOG:  aborting startup due to startup process failure`],
  ['Illegal instruction', 'starting\nIllegal instruction (core dumped)'],
  ['Segmentation fault', '/start.sh: line 4:    12 Segmentation fault      till --serve'],
  ['x86-64-v3', 'Fatal glibc error: CPU does not support x86-64-v3'],
  ['is sealed', "terminate called after throwing an instance of 'std::runtime_error'\n  what():  is sealed"],
  ['-wokers', 'flag provided but not defined: -wokers\nUsage of till:\n  -workers int'],
  ['unknown variable', `${AT} 0 [ERROR] [Server] unknown variable 'a=1'.\n${AT} 0 [ERROR] [Server] Aborting`],
  ['is sealed', '2026-03-02T10:00:00Z FTL ledger is sealed'],
  ['is sealed', '{"t":{"$date":"2026-03-02T10:00:00.000+00:00"},"s":"F","msg":"is sealed"}'],
  ['is sealed', 'Error: start\n\nCaused by:\n    0: open\n    1: bad ledger\n       is sealed'],
  [
    'is sealed',
    'Exception in thread "main" a.BException: start\n\tat a.B.main(B.java:4)\nCaused by: a.CException: checks\nledger is sealed\n\tat a.C.open(C.java:9)',
  ],
])('a log that ends in a death is a crash, with %s', (fact, log) => {
  const reports = [explain(log), explain(LOGS, log)];
  expect(reports.map(({ outline }) => outline)).toEqual([
    ['error container.crash'],
    ['error container.crash Pod/till-0'],
  ]);
  for (const { findings } of reports) expect(findings[0]?.summary).toContain(fact);
});

test.each([
  `${AT} [88] FATAL:  the database system is starting up`,
  `${AT} [88] FATAL:  terminating connection due to administrator command\n${AT} [1] LOG:  database system is shut down`,
  `${AT} FATAL ActionController::RoutingError (No route matches)`,
  `${AT} FATAL one report was lost\n${AT} INFO served /rates`,
  `${AT} ERROR bad frame, aborting\n${AT} INFO connection closed`,
  `Segmentation fault (core dumped)\n${AT} INFO served /rates`,
  `Fatal Python error: Aborted\n${AT} INFO worker replaced`,
  `${AT} WARN slow peer\njava.io.IOException: late\n\tat a.B.read(B.java:4)`,
])('an error that was outlived is no crash: %s', (log) => {
  expect(explain(LOGS, log).outline).toEqual([]);
});

test('with no error in its log, a crash quotes the last lines', () => {
  const log = 'INFO reading rates\nINFO give a licence key';
  const backOff = '9s  Warning  BackOff  pod/till-0  Back-off restarting failed container';
  for (const { findings } of [
    k.dyingWith(log),
    explain(TABLE, log),
    explain(TABLE, LOGS, log),
    explain(backOff, LOGS, log),
  ]) {
    expect(findings[0]?.summary).toMatch(/Its log ends: INFO give a licence key$/);
    expect(findings[0]?.evidence.map(({ text }) => text)).toContain('INFO reading rates');
  }
});

test('each line of nginx is quoted alone, however long the one before it', () => {
  const error = 'unknown directive "lisen" in /etc/nginx/conf.d/till.conf:3';
  const { findings } = explain(
    `2026/03/02 10:00:00 [emerg] 1#1: ${error}`.padEnd(100, '0'),
    `nginx: [emerg] ${error}`.padEnd(100, '0'),
    'nginx: configuration file /etc/nginx/nginx.conf test failed',
  );
  expect(findings.map(({ summary }) => summary)).toEqual([
    `The program crashes: ${`nginx: [emerg] ${error}`.padEnd(100, '0')}`,
  ]);
});
