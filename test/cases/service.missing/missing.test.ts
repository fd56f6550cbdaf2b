import { describe, expect, test } from 'vitest';
import { caller, commandOf, CRASHING, hearing, server, service, thrice } from '../../harness/rules/services';
import * as k from '../../harness/rules/world';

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
