import { describe, expect, test } from 'vitest';
import { caller, hearing, server, service, thrice } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const timeout = (ip: string) => `error: dial tcp ${ip}:5432: i/o timeout`;

describe('a node’s Service proxy', () => {
  const cluster = [
    caller(k.running()),
    service('db'),
    server('db'),
    service('cache', { clusterIP: '10.96.5.6' }),
    server('cache'),
  ];

  test('is down where healthy Services do not answer', () => {
    expect(hearing(cluster, ...thrice(timeout('10.96.5.5')), timeout('10.96.5.6')).outline).toEqual([
      'error network.service-proxy-down Node/n1',
      '→ warning container.dependency-unreachable Deployment/api',
      '→ warning container.dependency-unreachable Deployment/api',
    ]);
  });

  test('is not shown by a timeout or two at start-up', () => {
    expect(hearing(cluster, timeout('10.96.5.5'), timeout('10.96.5.6'), 'ready').outline).toEqual([]);
  });

  test('says that it cannot write its rules', () => {
    const line = 'E0301 12:00:00.000000 1 proxier.go:1511] "Failed to execute iptables-restore" err="exit status 2"';
    expect(explain(line).outline).toEqual(['error network.service-proxy-down']);
  });
});
