import { describe, expect, test } from 'vitest';
import { outline } from '../../harness/cli';
import { fixesFor } from '../../harness/rules/fixes';
import { commandOf, server, service } from '../../harness/rules/services';
import * as k from '../../harness/rules/world';

describe('a selector', () => {
  const fixOf = (selector: object, ...pods: object[]) =>
    fixesFor(['error service.selector-mismatch Deployment/db'], [service('db', { selector }), ...pods])[0];

  test('of one member of a StatefulSet is not turned to another', () => {
    const key = 'statefulset.kubernetes.io/pod-name';
    const own = service('db', { selector: { app: 'db', [key]: 'db-2' } });
    expect(k.diagnose([own, server('db', { labels: { [key]: 'db-1' } })]).outline).toEqual([]);
  });

  test('loses the hash of a revision, which the next rollout would change', () => {
    const { command } = fixOf({ app: 'db', 'pod-template-hash': 'r0' }, server('db'));
    expect(JSON.parse(command!.at(-1)!).spec.selector).toEqual({ app: 'db', 'pod-template-hash': null });
  });

  test('does not take in pods that lack the port, and names the others that it takes in', () => {
    const labels = { tier: 'backend' };
    const beside = (other: object) => fixOf({ tier: 'bakend' }, server('db', { labels }), other);
    expect(beside(server('mailer', { labels, container: {} })).title).toBe('Select tier=backend,app=db');
    expect(beside(server('canary', { labels }))).toMatchObject({
      title: 'Select tier=backend',
      detail: 'That also selects the pods of deployment/canary.',
    });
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

test('a selector’s fix changes only the term that misses', () => {
  const pod = server('db', { labels: { 'helm.sh/chart': 'db-1.2.3' } });
  expect(commandOf(k.diagnose([service('db', { selector: { app: 'bd' } }), pod]))).toBe(
    'patch service/db --type=merge -p {"spec":{"selector":{"app":"db"}}}',
  );
});
