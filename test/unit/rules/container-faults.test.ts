// The lab causes these with containerd and busybox. The other wordings are those of each runtime's and program's errors.
import { describe, expect, test } from 'vitest';
import { withoutHeader } from '../../../src/core/analysis/fatal-line';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const dying = (lines: string[], { code = 1, ...options }: any = {}) =>
  k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(code)), options)], {
    answers: [k.logOf('a', ...lines)],
  });
const refused = (reason: string, message: string) => k.diagnose([...k.stuck(), k.pod('a', k.waiting(reason, message))]);
const causesIn = (...lines: string[]) => explain(...lines).findings.map(({ cause }) => cause);
const crash = k.stalling('container.crash');

describe('container.bad-command', () => {
  const found = k.stalling('container.bad-command');

  test.each([
    [
      'runc',
      'OCI runtime create failed: runc create failed: unable to start container process: exec: "srve": executable file not found in $PATH: unknown',
    ],
    [
      'Docker',
      'OCI runtime create failed: container_linux.go:348: starting container process caused "exec: \\"srve\\": stat srve: no such file or directory": unknown',
    ],
    ['crun', 'container create failed: executable file `srve` not found in $PATH: No such file or directory'],
  ])('in the words of %s', (_, message) => {
    const state = k.crashLooping(k.exited(128, { reason: 'StartError', message }));
    const { outline, first } = k.diagnose([...k.stuck(), k.pod('a', state)]);
    expect([outline, first.brief]).toEqual([found, 'no such command: srve']);
    expect(causesIn(message)).toEqual(['container.bad-command']);
  });

  test('a container that cannot even be created', () => {
    expect(refused('CreateContainerError', 'failed to generate spec: no command specified').outline).toEqual(found);
  });

  test.each([
    '/bin/sh: 1: srve: not found',
    'sh: exec: line 0: srve: not found',
    '/entrypoint.sh: line 9: srve: command not found',
  ])('%s', (line) => {
    const { outline, first } = dying(['starting', line], { code: 127 });
    expect([outline, first.brief]).toEqual([found, 'no such command: srve']);
  });

  test('is not a command that the script went on without', () => {
    expect(dying(['sh: tput: not found', 'bye'], { code: 3 }).outline).toEqual(crash);
  });

  test.each([
    'OCI runtime exec failed: exec failed: unable to start container process: exec: "bash": executable file not found in $PATH: unknown',
    'bash: kubectl: command not found',
  ])('is not %s', (line) => expect(causesIn(line)).toEqual([]));
});

describe('container.run-as-root', () => {
  test.each([
    ['container has runAsNonRoot and image will run as root (pod: "a_prod(1)", container: main)', 1000],
    ['container has runAsNonRoot and image has non-numeric user (nobody), cannot verify user is non-root', 65_534],
    ["container's runAsUser breaks non-root policy", 1000],
  ])('%s', (message, user) => {
    const { outline, first } = refused('CreateContainerConfigError', message);
    expect(outline).toEqual(k.stalling('container.run-as-root'));
    expect(first.fixes[0].command?.at(-1)).toContain(`"runAsUser":${user}`);
    expect(causesIn(`Error: ${message}`)).toEqual(['container.run-as-root']);
  });

  test('is history once the container runs', () => {
    const pod = k.pod('a', k.running());
    const event = k.event(pod, 'Failed', 'Error: container has runAsNonRoot and image will run as root', {
      container: 'main',
    });
    expect(k.diagnose([...k.settled(), pod, event]).outline).toEqual([]);
  });
});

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
    expect(causesIn(...lines)).toEqual(['container.permission-denied']);
  });

  test.each([
    ['a warning', ['WARN cannot write /cache: permission denied', 'FATAL bad config']],
    ['a line before another reason', ['touch: /cache: Permission denied', 'FATAL bad config']],
    ['an error before it served', ['ERROR open /cache: permission denied', 'listening on :8080', 'bye']],
    ['a server’s refusal', ['FATAL rpc error: code = PermissionDenied desc = error: permission denied']],
  ])('is not %s', (_, lines) => expect(dying(lines).outline).toEqual(crash));

  test('comes before the crash that a table shows, and is read past a panic that gives no reason', () => {
    const table = 'web-0   0/1   CrashLoopBackOff   5   31m';
    expect(
      causesIn(
        table,
        '',
        'level=error err="open /data/q: permission denied"',
        'panic: Unable to create the query log',
      )[0],
    ).toBe('container.permission-denied');
  });

  test('is not a pasted line before an unrelated panic', () => {
    expect(causesIn('open /cache: permission denied', 'panic: assignment to entry in nil map')).toEqual([
      'container.crash',
    ]);
  });
});

describe('container.port-in-use', () => {
  const containers = [{ name: 'main' }, { name: 'proxy', ports: [{ containerPort: 8080 }] }];

  test.each([
    ['listen tcp :8080: bind: address already in use'],
    ['Error: listen EADDRINUSE: address already in use :::8080'],
    [
      'nginx: [emerg] bind() to 0.0.0.0:8080 failed (98: Address already in use)',
      'nginx: [emerg] still could not bind()',
    ],
    [
      'APPLICATION FAILED TO START',
      '',
      'Description:',
      '',
      'Web server failed to start. Port 8080 was already in use.',
    ],
    ["OSError: [Errno 98] error while attempting to bind on address ('0.0.0.0', 8080): address already in use"],
    [
      '1:M 01 Mar 2026 10:00:00.000 # Could not create server TCP listening socket *:8080: bind: Address in use',
      '1:M 01 Mar 2026 10:00:00.000 # Failed listening on port 8080 (TCP), aborting.',
    ],
  ])('%s', (...lines) => {
    const { outline, first } = dying(lines, { spec: { containers } });
    expect([outline, first.brief]).toEqual([k.stalling('container.port-in-use'), 'port 8080 is taken by proxy']);
  });

  test('is not a bind that worked on a later try', () => {
    expect(dying(['bind :8080: address already in use', 'listening on :8080', 'FATAL no licence']).outline).toEqual(
      crash,
    );
  });
});

describe('container.dependency-rejected', () => {
  test.each([
    ['FATAL pq: password authentication failed for user "shop"', 'its login is refused'],
    [
      "Caused by: java.sql.SQLException: Access denied for user 'shop'@'10.1.0.9' (using password: YES)",
      'its login is refused',
    ],
    ['ReplyError: WRONGPASS invalid username-password pair or user is disabled.', 'its login is refused'],
    ['MongoServerError: Authentication failed.', 'its login is refused'],
    ["ERROR 1049 (42000): Unknown database 'shop'", 'its database is missing or closed to it'],
    [
      'java.sql.SQLException: The MySQL server is running with the --read-only option so it cannot execute this statement',
      'its database is read-only',
    ],
    ['psycopg2.OperationalError: FATAL:  sorry, too many clients already', 'its database is out of connections'],
  ])('%s', (line, brief) => {
    const { outline, first } = dying([line]);
    expect(outline).toEqual([
      'error container.dependency-rejected Deployment/api',
      ...crash.map((each) => `→ ${each}`),
    ]);
    expect(first.brief).toBe(brief);
    expect(causesIn(line)).toEqual(['container.dependency-rejected']);
  });

  test('is not made the cause of a crash that has another', () => {
    const { outline } = dying(['WARN cache: NOAUTH Authentication required', 'panic: index out of range']);
    expect(outline).toEqual([...crash, 'warning container.dependency-rejected Deployment/api']);
  });

  test('leads to the database that is out of connections', () => {
    const labels = { app: 'db' };
    const { outline } = k.diagnose(
      [
        ...k.stuck(),
        k.pod('a', k.crashLooping(k.exited(1)), {
          container: { env: [{ name: 'DB', value: 'postgres://db:5432/shop' }] },
        }),
        k.pod('db-0', k.running(), { meta: { ...k.ownedBy('StatefulSet', 'db'), labels }, ip: '10.1.0.2' }),
        k.object('Service', 'db', { selector: labels, ports: [{ port: 5432 }] }, {}),
      ],
      { answers: [k.logOf('a', 'panic: pq: sorry, too many clients already')] },
    );
    expect(outline).toEqual([
      'error container.dependency-rejected StatefulSet/db',
      '→ error container.dependency-rejected Deployment/api',
      ...crash.map((each) => `→ → ${each}`),
    ]);
  });

  test('is not a server’s log of a stranger', () => {
    expect(
      causesIn("2026-03-01T10:00:00Z 7 [Note] Access denied for user 'root'@'localhost' (using password: NO)"),
    ).toEqual([]);
  });
});

describe('container.oom-killed, without the runtime’s word on the container', () => {
  const atStart =
    'Failed to create pod sandbox: unable to start container process: container init was OOM-killed (memory limit too low?): unknown';
  const container = { resources: { limits: { memory: '1Mi' } } };

  test('a sandbox that dies under a tiny limit, until it starts', () => {
    const pod = k.pod('a', k.waiting('ContainerCreating'), { container });
    const event = k.event(pod, 'FailedCreatePodSandBox', atStart);
    const { outline, first } = k.diagnose([...k.stuck(), pod, event]);
    expect([outline, first.brief]).toEqual([k.stalling('container.oom-killed'), 'out of memory at 1Mi']);
    expect(k.diagnose([...k.settled(), k.pod('a', k.running(), { container }), event]).outline).toEqual([]);
  });

  test('a node’s report counts only at the moment of the exit', () => {
    const outlineAt = (at: number) => {
      const event = k.event(k.node('n1'), 'SystemOOM', 'System OOM encountered, victim process: java, pid: 7', { at });
      const involvedObject = { kind: 'Node', name: 'n1' };
      return k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(137))), { ...event, involvedObject }])
        .outline;
    };
    expect([outlineAt(6), outlineAt(600)]).toEqual([k.stalling('container.oom-killed'), crash]);
  });

  test('a kernel’s log', () => {
    const { findings } = explain(
      '[81.1] java invoked oom-killer: gfp_mask=0xcc0',
      '[81.2] Memory cgroup out of memory: Killed process 4121 (java) total-vm:90kB',
    );
    expect(findings.map(({ brief }) => brief)).toEqual(['out of memory: java killed']);
  });
});

test.each([
  'F0301 10:00:00.000000       1 main.go:9] no config',
  '{"level":"fatal","ts":1772359200,"msg":"no config"}',
  'time="2026-03-01T10:00:00Z" level=fatal msg="no config"',
  '2026-03-01 10:00:00.000 ERROR 1 --- [main] o.s.boot.SpringApplication : no config',
  '2026/03/01 10:00:00 no config',
])('a brief drops the header of %s', (line) => expect(withoutHeader(line)).toBe('no config'));

test.each(['F0301 10:00:00.000000       1 main.go:9] no config', "ModuleNotFoundError: No module named 'x'"])(
  '%s, pasted alone, is a crash',
  (line) => expect(causesIn(line)).toEqual(['container.crash']),
);

test('a crash is tied to the new argument that its last line quotes', () => {
  const objects = [
    k.deployment({ replicas: 2 }),
    k.replicaSet(1, 1, { args: ['--workers=4'] }),
    k.replicaSet(2, 0, { args: ['--wokers=4'], image: 'corp/api:8' }),
    k.pod('a', k.crashLooping(k.exited(2))),
  ];
  const { first } = k.diagnose(objects, { answers: [k.logOf('a', 'Error: unknown flag: --wokers')] });
  expect(first.brief).toBe('crashes since args changed');
});
