import { describe, expect, test } from 'vitest';
import { dying } from '../../harness/rules/containers';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const crash = k.stalling('container.crash');

describe('container.permission-denied', () => {
  test.each([
    ['panic: open /data/db: permission denied'],
    ["PermissionError: [Errno 13] Permission denied: '/data/db'"],
    ["Error: EACCES: permission denied, mkdir '/data/db'", '    at mkdirSync (node:fs:1:1)', 'Node.js v20.1.0'],
    ['Exception in thread "main" java.nio.file.AccessDeniedException: /data/db'],
    ["app.rb:3:in `initialize': Permission denied @ rb_sysopen - /data/db (Errno::EACCES)"],
    ["Unhandled exception. System.UnauthorizedAccessException: Access to the path '/data/db' is denied."],
    ["chown: changing ownership of '/data/db': Operation not permitted"],
    ['2026/03/01 10:00:00 [emerg] 1#1: mkdir() "/data/db" failed (13: Permission denied)'],
  ])('%s', (...lines) => {
    const { outline, first, evidence } = dying(lines, {
      container: { volumeMounts: [{ name: 'store', mountPath: '/data' }] },
      spec: { volumes: [{ name: 'store', hostPath: {} }] },
    });
    expect([outline, first.brief]).toEqual([k.stalling('container.permission-denied'), 'permission denied: /data/db']);
    expect(evidence).toContain('/data is volume store (hostPath)');
    expect(explain(...lines).outline).toEqual(['error container.permission-denied']);
  });

  test.each([
    ['a warning', ['WARN cannot write /cache: permission denied', 'FATAL bad config']],
    ['a line before another reason', ['touch: /cache: Permission denied', 'FATAL bad config']],
    ['an error before it served', ['ERROR open /cache: permission denied', 'listening on :8080', 'bye']],
    ['a server’s refusal', ['FATAL rpc error: code = PermissionDenied desc = error: permission denied']],
  ])('is not %s', (_, lines) => expect(dying(lines).outline).toEqual(crash));

  test('names the crash that a table shows, and is read past a panic that gives no reason', () => {
    const table = 'web-0   0/1   CrashLoopBackOff   5   31m';
    expect(
      explain(table, '', 'level=error err="open /data/q: permission denied"', 'panic: Unable to create the query log')
        .outline,
    ).toEqual(['error container.permission-denied Pod/web-0']);
  });

  test('is not a pasted line before an unrelated panic', () => {
    expect(explain('open /cache: permission denied', 'panic: assignment to entry in nil map').outline).toEqual([
      'error container.crash',
    ]);
  });
});
