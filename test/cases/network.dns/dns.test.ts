import { describe, expect, test } from 'vitest';
import { caller, CRASHING, hearing, server, service } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';

describe('DNS', () => {
  test.each([
    'error: dial tcp: lookup db on 10.96.0.10:53: read udp 10.1.0.9:40000->10.96.0.10:53: i/o timeout',
    'error: dial tcp: lookup db on 192.0.2.53:53: no such host',
    'Error: getaddrinfo EAI_AGAIN pay.example.com',
  ])('fails for a name that exists: %s', (line) => {
    expect(hearing([caller(CRASHING), service('db'), server('db')], line).outline).toEqual([
      'error network.dns Deployment/api',
      '→ error container.crash Deployment/api',
    ]);
  });

  test('is not at fault for a headless Service with no pod', () => {
    const found = hearing([caller(CRASHING), service('db', { clusterIP: 'None' })], 'Error: getaddrinfo ENOTFOUND db');
    expect(found.outline).toEqual([
      'error service.no-endpoints Service/db',
      '→ error container.dependency-unreachable Deployment/api',
      '→ → error container.crash Deployment/api',
    ]);
  });

  test('loops', () => {
    expect(explain('[FATAL] plugin/loop: Loop (127.0.0.1:55953 -> :53) detected for zone "."').outline).toEqual([
      'error network.dns',
    ]);
  });
});
