import { describe, expect, test } from 'vitest';
import { dying } from '../../harness/rules/containers';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const crash = k.stalling('container.crash');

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
    expect(explain(line).outline).toEqual(['error container.dependency-rejected']);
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
      explain("2026-03-01T10:00:00Z 7 [Note] Access denied for user 'root'@'localhost' (using password: NO)").outline,
    ).toEqual([]);
  });
});
