import { describe, expect, test } from 'vitest';
import { caller, CRASHING, hearing, REFUSED, server, service, thrice, UNREADY } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const killed = () => server('db', { state: k.crashLooping(k.exited(137, { reason: 'OOMKilled' })) });

describe('a dependency', () => {
  const chain = [
    'error container.oom-killed Deployment/db',
    '→ error service.no-endpoints Service/db',
    '→ → error container.dependency-unreachable Deployment/api',
    '→ → → error container.crash Deployment/api',
  ];
  test.each([
    REFUSED,
    'Error: connect ECONNREFUSED 10.96.5.5:5432',
    'psycopg2.OperationalError: connection to server at "db" (10.96.5.5), port 5432 failed: Connection refused',
    'org.postgresql.util.PSQLException: Connection to db.prod.svc:5432 refused. Could not connect.',
    'redis.exceptions.ConnectionError: Error 111 connecting to db:5432. Connection refused.',
    "wget: can't connect to remote host (10.96.5.5): Connection refused",
    'Caused by: java.net.ConnectException: Connection refused (Connection refused)',
    'FATAL db is unavailable',
  ])('is followed to its root from: %s', (line) => {
    expect(hearing([caller(CRASHING, { DB_HOST: 'db' }), service('db'), killed()], line).outline).toEqual(chain);
  });

  test('is followed from a script that says nothing, but not from env alone', () => {
    const script = k.pod('a', CRASHING, { container: { command: ['sh', '-c', 'nc -z -w 2 db 5432 || exit 1'] } });
    expect(hearing([script, service('db'), killed()]).outline).toEqual(chain);
    expect(hearing([script], 'starting').outline).toEqual([
      'error service.missing Deployment/api',
      '→ error container.crash Deployment/api',
    ]);
    expect(hearing([caller(CRASHING, { DB_HOST: 'db' }), service('db'), killed()]).outline).toEqual([
      'error container.crash Deployment/api',
      'error container.oom-killed Deployment/db',
    ]);
  });

  test('is not blamed for a crash that has another last word', () => {
    expect(
      hearing([caller(CRASHING), service('db'), server('db')], REFUSED, 'FATAL POOL_SIZE is no number').outline,
    ).toEqual(['error container.crash Deployment/api']);
  });

  test('outside the cluster is the root', () => {
    expect(
      hearing([caller(CRASHING)], 'error: dial tcp: lookup db.example.com on 10.96.0.10:53: no such host').outline,
    ).toEqual(['error container.dependency-unreachable Deployment/api', '→ error container.crash Deployment/api']);
  });

  test('in another namespace has that one read', () => {
    const { diagnosis } = k.diagnose([caller(CRASHING)], {
      coverage: [],
      answers: [k.logOf('a', 'error: could not connect to db.data:5432')],
    });
    expect(diagnosis.needs({ namespace: k.NS })).toContainEqual({ type: 'list', kind: 'Service', namespace: 'data' });
  });

  test('is no fault where a ready pod retried once, or where both are starting', () => {
    expect(hearing([caller(k.running()), service('db'), server('db')], REFUSED, 'ready').outline).toEqual([]);
    const starting = server('db', { state: UNREADY, age: 45 });
    expect(hearing([caller(UNREADY), service('db'), starting], ...thrice(REFUSED)).outline).toEqual([]);
  });

  test('is only a warning where nothing shows that a pasted line is from a cluster', () => {
    expect(explain(REFUSED).outline).toEqual(['warning container.dependency-unreachable']);
    expect(explain(`INFO retrying: ${REFUSED}`).outline).toEqual([]);
    expect(explain('error: connect ECONNREFUSED db.prod.svc.cluster.local:5432').outline).toEqual([
      'error container.dependency-unreachable',
    ]);
  });
});

describe('a side complaint is not the fault', () => {
  const CRASH = ['error container.crash Deployment/api'];
  const healthy = [service('db'), server('db')];

  test.each([
    ['a later error of another kind', `WARN ${REFUSED}`, 'FATAL database migration failed: column already exists'],
    ['a call that then got through', `WARN ${REFUSED}`, 'INFO connected to db', 'ERROR no licence, exiting'],
  ])('beside %s', (_, ...lines) => {
    expect(hearing([...healthy, caller(CRASHING)], ...lines).outline).toEqual(CRASH);
  });

  test('in a slow start', () => {
    const lines = ['WARN failed to export spans: dial tcp 127.0.0.1:4317: connect: connection refused', 'INFO loading'];
    expect(hearing([caller(UNREADY)], ...lines).outline).toEqual([]);
  });
});
