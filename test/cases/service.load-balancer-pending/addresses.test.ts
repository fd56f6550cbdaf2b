import { expect, test } from 'vitest';
import { server, service } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

function balanced(age: number, loadBalancer: object = {}) {
  const { metadata, ...rest } = service('db', { type: 'LoadBalancer' });
  return { ...rest, metadata: { ...metadata, creationTimestamp: k.ago(age) }, status: { loadBalancer } };
}
const pending = (severity: string) => [`${severity} service.load-balancer-pending Service/db`];
const QUOTA = 'Error syncing load balancer: failed to ensure load balancer: PublicIPCountLimitReached';

test('the cloud’s reason makes it an error at once', () => {
  const { outline, first } = k.diagnose([balanced(20), k.event(balanced(20), 'SyncLoadBalancerFailed', QUOTA)]);
  expect([outline, first?.summary]).toEqual([
    pending('error'),
    'Service db gets no load balancer: PublicIPCountLimitReached',
  ]);
  expect(first?.fixes[0]?.title).toContain('quota');
  expect(explain(QUOTA).outline).toEqual(['error service.load-balancer-pending']);
});

test('with no reason, its age decides', () => {
  const states = [balanced(20), balanced(900), balanced(900, { ingress: [{ ip: '192.0.2.7' }] })];
  expect(states.map((each) => k.diagnose([each, server('db')]).outline)).toEqual([
    pending('info'),
    pending('warning'),
    [],
  ]);
});

test('a row shows it, and a manifest does not', () => {
  const header = 'NAME   TYPE           CLUSTER-IP   EXTERNAL-IP   PORT(S)        AGE';
  expect(explain(header, 'db     LoadBalancer   10.96.5.5    <pending>     80:30080/TCP   2h').outline).toEqual(
    pending('warning'),
  );
  const manifest = ['apiVersion: v1', 'kind: Service', 'metadata:', '  name: db', 'spec:', '  type: LoadBalancer'];
  expect(explain(...manifest).outline).toEqual([]);
});

test('a failure that a later try got past is history', () => {
  const failed = `Warning  SyncLoadBalancerFailed  3m  service-controller  ${QUOTA}`;
  const ensured = (age: string) => `Normal  EnsuredLoadBalancer  ${age}  service-controller  Ensured load balancer`;
  expect(explain(failed, ensured('2m')).outline).toEqual([]);
  expect(explain(ensured('9m'), failed).outline).toEqual(['error service.load-balancer-pending']);
});
