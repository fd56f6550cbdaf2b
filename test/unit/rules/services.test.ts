import { describe, expect, test } from 'vitest';
import { outline } from '../../harness/cli';
import { caller, CRASHING, hearing, LISTENS, server, service, thrice, UNREADY } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const REFUSED = 'error: dial tcp 10.96.5.5:5432: connect: connection refused';
const killed = () => server('db', { state: k.crashLooping(k.exited(137, { reason: 'OOMKilled' })) });
const commandOf = ({ first }: any) =>
  first.fixes
    .find(({ command }: any) => command)
    .command.slice(5)
    .join(' ');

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
    expect(hearing([script], 'starting').outline[0]).toBe('error service.missing Deployment/api');
    expect(hearing([caller(CRASHING, { DB_HOST: 'db' }), service('db'), killed()]).outline.toSorted()).toEqual([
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

describe('an empty Service', () => {
  test('adds nothing while nobody calls it', () => {
    expect(k.diagnose([service('db'), killed()]).outline).toEqual(['error container.oom-killed Deployment/db']);
  });

  test('is the root where it selects nothing at all', () => {
    expect(hearing([caller(CRASHING), service('db')], REFUSED).outline[0]).toBe(
      'error service.no-endpoints Service/db',
    );
  });

  test('is shown by a proxy’s complaint', () => {
    expect(
      explain('W0301 12:00:00.000000 7 controller.go:1112] Service "prod/db" does not have any active Endpoint.')
        .outline,
    ).toEqual(['warning service.no-endpoints Service/db']);
  });
});

describe('a selector', () => {
  test('that misses gives the near miss, for the workload and for the Service', () => {
    const found = k.diagnose([
      service('db', { selector: { app: 'db', tier: 'bakend' } }),
      server('db', { labels: { tier: 'backend' } }),
    ]);
    expect(found.outline).toEqual(['error service.selector-mismatch Deployment/db']);
    expect(found.first?.summary).toContain('asks for tier=bakend, and the pods of deployment/db have tier=backend');
    const target = { kind: 'Service', namespace: k.NS, name: 'db' };
    expect(outline(found.diagnosis.report({ target }).findings)).toEqual(found.outline);
  });

  test('of a spare Service is no fault', () => {
    const replicas = service('db-replicas', { clusterIP: '10.96.5.6', selector: { app: 'db', role: 'replica' } });
    expect(k.diagnose([service('db'), replicas, server('db', { labels: { role: 'primary' } })]).outline).toEqual([]);
  });
});

describe('a port', () => {
  test.each([
    [{ targetPort: 8080 }, 'to 8080/TCP, but deployment/db serves 5432/TCP'],
    [{ targetPort: 'sql' }, 'to the port named "sql"'],
    [{ targetPort: 5432, protocol: 'UDP' }, 'to 5432/UDP, but deployment/db serves 5432/TCP'],
  ])('that nothing serves: %j', (port, words) => {
    const found = k.diagnose([service('db', { ports: [{ port: 5432, ...port }] }), server('db')]);
    expect(found.outline).toEqual(['error service.port-mismatch Deployment/db']);
    expect(found.first?.summary).toContain(words);
  });

  test.each([
    ['none is declared', {}],
    ['only a management port is probed', { readinessProbe: { tcpSocket: { port: 8081 } } }],
    ['only the metrics port is declared', { ...LISTENS, ports: [{ name: 'metrics', containerPort: 5432 }] }],
    ['the command line has it', { ...LISTENS, args: ['--also=:8080'] }],
    ['nothing bears the declared one out', { ports: [{ containerPort: 3000 }] }],
  ])('may be served undeclared where %s', (_, container) => {
    expect(
      k.diagnose([service('db', { ports: [{ port: 80, targetPort: 8080 }] }), server('db', { container })]).outline,
    ).toEqual([]);
  });

  test.each([{ name: 'monitoring', port: 7000 }, { name: 'http-admin', port: 80, targetPort: 7000 }, { port: 9464 }])(
    'for scraping or management may be served undeclared: %j',
    (port) => {
      const ports = [{ targetPort: port.port, ...port }];
      expect(k.diagnose([service('db', { ports }), server('db')]).outline).toEqual([]);
    },
  );

  test('for scraping is not what a call with no port was for, but is a fault once its own calls keep failing', () => {
    const ports = [5432, 9187].map((port) => ({ port, targetPort: port }));
    const objects = [caller(k.running()), service('db', { ports }), server('db')];
    expect(hearing(objects, "wget: can't connect to remote host (10.96.5.5): Connection refused").outline).toEqual([]);
    expect(hearing(objects, ...thrice(REFUSED.replace('5432', '9187'))).outline[0]).toBe(
      'error service.port-mismatch Deployment/db',
    );
  });

  test('is served if the log says so', () => {
    const objects = [service('db', { ports: [{ port: 80, targetPort: 7000 }] }), server('db')];
    const logging = (line: string) => k.diagnose(objects, { answers: [k.logOf('db-r1-a', line)] }).outline;
    expect(logging('gateway listening on :7000')).toEqual([]);
    expect(logging('listening on :5432')).toEqual(['error service.port-mismatch Deployment/db']);
  });

  test('that the Service lacks is the client’s fault', () => {
    const found = hearing(
      [caller(CRASHING, { DB_ADDR: 'db:5433' }), service('db'), server('db')],
      'error: dial tcp 10.96.5.5:5433: i/o timeout',
    );
    expect(found.outline).toEqual([
      'error service.port-mismatch Deployment/api',
      '→ error container.dependency-unreachable Deployment/api',
      '→ → error container.crash Deployment/api',
    ]);
    expect(commandOf(found)).toBe('set env deployment/api -c main DB_ADDR=db:5432');
  });
});

describe('an address that no Service has', () => {
  test.each([
    'error: dial tcp: lookup db-old on 10.96.0.10:53: no such host',
    'error: dial tcp: lookup db-old on 10.96.0.10:53: server misbehaving',
    'Error: getaddrinfo ENOTFOUND db-old',
    'Caused by: java.net.UnknownHostException: db-old',
    'error: could not translate host name "db-old" to address: Name or service not known',
    "nc: bad address 'db-old'",
  ])('explains a crash: %s', (line) => {
    const found = hearing([caller(CRASHING, { DB_ADDR: 'db-old:5432' }), service('db'), server('db')], line);
    expect(found.outline).toEqual(['error service.missing Deployment/api', '→ error container.crash Deployment/api']);
    expect(commandOf(found)).toBe('set env deployment/api -c main DB_ADDR=db:5432');
  });

  test('is a warning from env alone, where its workload is there', () => {
    const found = k.diagnose([caller(k.running(), { DB_ADDR: 'db:5432' }), server('db')]);
    expect(found.outline).toEqual(['warning service.missing Deployment/api']);
    expect(commandOf(found)).toBe('expose deployment/db --port=5432 --target-port=5432');
  });

  test('is no fault if it is external or optional, and costs no request', () => {
    const env = {
      DB_ADDR: 'db:5432',
      REPLICA_ADDR: 'db-replica:5432',
      PAY_URL: 'https://pay.io/v1',
      HELPER_ADDR: 'assistant:80',
    };
    const found = k.diagnose([caller(k.running(), env), service('db'), server('db')]);
    expect(found.outline).toEqual([]);
    expect(found.diagnosis.needs({})).toEqual([]);
  });

  test.each([
    ['STORE_ADDR', 'redis-cache', 'redis', []],
    ['BILLING_ADDR', 'redis-billing', 'redis', []],
    ['STORE_ADDR', 'shard-2', 'shard-1', []],
    ['STORE_ADDR', 'redis-svc', 'redis', ['warning service.missing Deployment/api']],
    ['STORE_ADDR', 'rediss', 'redis', ['warning service.missing Deployment/api']],
  ])('in a ready pod, %s=%s beside %s gives %j', (variable, host, existing, found) => {
    const objects = [caller(k.running(), { [variable]: `${host}:5432` }), service(existing), server(existing)];
    expect(k.diagnose(objects).outline).toEqual(found);
  });

  test('with a word added is no slip after hours of service, and is one while its lookups fail', () => {
    const client = caller(k.running(9000), { STORE_ADDR: 'redis-east:5432' });
    client.status.conditions[0].lastTransitionTime = k.ago(9000);
    const objects = [client, service('redis'), server('redis')];
    expect(k.diagnose(objects).outline).toEqual([]);
    expect(hearing(objects, ...thrice('Error: getaddrinfo ENOTFOUND redis-east')).outline).toEqual([
      'warning service.missing Deployment/api',
    ]);
  });

  test('is not known where Services cannot be listed', () => {
    expect(
      k.diagnose([caller(k.running(), { DB_ADDR: 'db:5432' }), server('db')], { denied: ['Service'] }).outline,
    ).toEqual([]);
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

  test('nor is a spare Service', () => {
    const scraped = service('db-metrics', { selector: { app: 'db' }, ports: [{ port: 9187, targetPort: 'metrics' }] });
    expect(k.diagnose([scraped, server('db')]).outline).toEqual([]);
    const primary = service('db', { selector: { app: 'db', role: 'primary' } });
    expect(k.diagnose([primary, server('db', { labels: { role: 'replica' } })]).outline).toEqual([]);
  });
});

test('a selector’s fix changes only the term that misses', () => {
  const pod = server('db', { labels: { 'helm.sh/chart': 'db-1.2.3' } });
  expect(commandOf(k.diagnose([service('db', { selector: { app: 'bd' } }), pod]))).toBe(
    'patch service/db --type=merge -p {"spec":{"selector":{"app":"db"}}}',
  );
});
