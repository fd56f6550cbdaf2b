import { describe, expect, test } from 'vitest';
import { describedContainer, describedPod } from '../../harness/rules/descriptions';
import { fixesFor } from '../../harness/rules/fixes';
import {
  caller,
  commandOf,
  CRASHING,
  hearing,
  LISTENS,
  REFUSED,
  server,
  service,
  thrice,
} from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

test('the command for a Service’s port fails if another port has taken its place', () => {
  const wrong = service('db', { ports: [{ port: 5432, targetPort: 8080 }] });
  const [{ command }] = fixesFor(['error service.port-mismatch Deployment/db'], [wrong, server('db')]);
  expect(JSON.parse(command!.at(-1)!)[0]).toEqual({ op: 'test', path: '/spec/ports/0/port', value: 5432 });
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
    expect(hearing(objects, ...thrice(REFUSED.replace('5432', '9187'))).outline).toEqual([
      'error service.port-mismatch Deployment/db',
      '→ warning container.dependency-unreachable Deployment/api',
    ]);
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

describe('a side complaint is not the fault', () => {
  test('nor is a spare Service', () => {
    const scraped = service('db-metrics', { selector: { app: 'db' }, ports: [{ port: 9187, targetPort: 'metrics' }] });
    expect(k.diagnose([scraped, server('db')]).outline).toEqual([]);
    const primary = service('db', { selector: { app: 'db', role: 'primary' } });
    expect(k.diagnose([primary, server('db', { labels: { role: 'replica' } })]).outline).toEqual([]);
  });
});

describe('a described Service', () => {
  const causes = (target: string, endpoints: string | undefined, ...containers: string[]) =>
    explain(
      '$ kubectl describe service till',
      'Name:        till',
      'Selector:    app=till',
      'IP:          10.96.0.9',
      'Port:        web  80/TCP',
      `TargetPort:  ${target}/TCP`,
      ...(endpoints === undefined ? [] : [`Endpoints:   ${endpoints}`]),
      ...describedPod(...containers),
    ).findings.map(({ cause, certainty }) => `${certainty} ${cause}`);

  test.for([
    ['8080/TCP', '10.1.0.4:8080', []],
    ['8080/TCP', '[fd00::4]:8080', []],
    ['8080/TCP', undefined, []],
    ['8080/TCP (web)', '10.1.0.4:8080', []],
    ['8080/TCP', '<none>', ['likely service.port-mismatch']],
    ['8080/TCP', '10.1.0.4', ['likely service.port-mismatch']],
    ['8080/TCP (http)', undefined, ['confirmed service.port-mismatch']],
  ] as const)('with a named target, the port %s and the endpoints %s', ([port, endpoints, expected]) => {
    expect(causes('web', endpoints, 'Containers:', ...describedContainer('main', port))).toEqual(expected);
  });

  test('may lead to a sidecar, which is printed as an init container', () => {
    const main = ['Containers:', ...describedContainer('main', '80/TCP')];
    expect(causes('4180', undefined, 'Init Containers:', ...describedContainer('login', '4180/TCP'), ...main)).toEqual(
      [],
    );
    expect(causes('4180', undefined, ...main)).toEqual(['likely service.port-mismatch']);
  });
});
