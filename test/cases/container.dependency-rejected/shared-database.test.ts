import { expect, test } from 'vitest';
import { CRASHING, server, service } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const DENIED = "Caused by: java.sql.SQLException: Access denied for user 'shop'@'10.1.0.9' (using password: YES)";
const database = (name: string, state?: object) => [
  service(name, { ports: [{ port: 3306 }] }),
  server(name, { state, container: {} }),
];

/** The roots, where these clients crash with a log and take the database's address from a Secret. */
function roots(clients: string[], log: string, others: object[]) {
  const pods = clients.map((name) => server(name, { state: CRASHING, container: {} }));
  const answers = pods.map(({ metadata }) => k.logOf(metadata.name, ...log.split('\n')));
  return k.diagnose([...pods, ...others], { answers }).outline.filter((line) => !line.startsWith('→'));
}

test.each([
  DENIED,
  'Caused by: java.sql.SQLNonTransientConnectionException: Too many connections',
  `${DENIED}\nCaused by: org.hibernate.HibernateException: Access to DialectResolutionInfo cannot be null`,
])('a database that refuses several clients comes first: %s', (log) => {
  const registry = [server('registry'), ...database('registrydb-mysql')];
  expect(roots(['cart', 'till'], log, [...database('mysql'), ...registry])).toEqual([
    'error container.dependency-rejected Deployment/mysql',
  ]);
});

test('so does one that is down, though the driver gives no address', () => {
  const log = 'Caused by: com.mysql.cj.exceptions.CJCommunicationsException: Communications link failure';
  const killed = k.crashLooping(k.exited(137, { reason: 'OOMKilled' }));
  expect(roots(['cart', 'till'], log, database('mysql', killed))).toEqual([
    'error container.oom-killed Deployment/mysql',
  ]);
});

test('one client’s login is its own fault, and a database elsewhere is not this one', () => {
  const refused = (name: string) => `error container.dependency-rejected Deployment/${name}`;
  expect(roots(['till'], DENIED, database('mysql'))).toEqual([refused('till')]);
  expect(roots(['cart', 'till'], `jdbc:mysql://db.corp.example:3306/shop\n${DENIED}`, database('mysql'))).toEqual([
    refused('cart'),
    refused('till'),
  ]);
});

test('a client’s error is not taken for the rest of its long command', () => {
  const { outline } = explain(
    '$ kubectl run client --rm -it --restart=Never --image registry.example/postgresql:16 -- psql --host till-postgresql -U till --dbname till-orders',
    'psql: error: connection to server at "till-postgresql" (10.96.4.7), port 5432 failed: FATAL:  password authentication failed for user "till"',
    'pod "client" deleted',
  );
  expect(outline).toEqual(['error container.dependency-rejected']);
});
