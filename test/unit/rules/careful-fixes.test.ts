// Fixes that look right for the failing pod, and would be wrong for its workload or its neighbours.
import { describe, expect, test } from 'vitest';
import { server, service } from '../../harness/rules/services';
import * as k from '../../harness/rules/world';

const limited = (memory: string) => ({ resources: { limits: { memory } } });
const template = (container: object) => ({ template: { spec: { containers: [{ name: 'main', ...container }] } } });
const OUT_OF_MEMORY = k.crashLooping(k.exited(137, { reason: 'OOMKilled' }));
const fixesFor = (cause: string, objects: object[]) =>
  k.diagnose(objects).findings.find((each) => each.cause === cause)!.fixes;

describe('a memory limit', () => {
  const under = (spec: object) =>
    fixesFor('container.oom-killed', [
      k.deployment({}, spec),
      k.replicaSet(2, 0),
      k.pod('a', OUT_OF_MEMORY, { container: limited('64Mi') }),
    ]);

  test('is not set below what the template has by now', () => {
    expect(under(template(limited('1Gi')))).toEqual([
      { title: 'Get the newest revision rolled out', detail: 'It has a memory limit of 1Gi already.' },
    ]);
  });

  test('is not set on a container that a webhook adds', () => {
    const [fix] = under(template({ name: 'other' }));
    expect([fix.title, fix.command]).toEqual(['Raise its memory limit where it is set', undefined]);
  });

  test('of a StatefulSet reaches the broken pod, and spares one that is starting', () => {
    const meta = k.ownedBy('StatefulSet', 'db');
    const commandsWith = (spec: object) =>
      fixesFor('container.oom-killed', [
        k.object('StatefulSet', 'db', { replicas: 2, ...template(limited('64Mi')), ...spec }, { replicas: 2 }),
        k.pod('db-0', OUT_OF_MEMORY, { container: limited('64Mi'), meta }),
        k.pod('db-1', { ...k.running(5), ready: false }, { container: limited('64Mi'), meta }),
      ])[0].commands?.map((argv) => argv.slice(5).join(' '));
    expect(commandsWith({})).toEqual(['set resources statefulset/db -c main --limits=memory=128Mi', 'delete pod db-0']);
    expect(commandsWith({ updateStrategy: { rollingUpdate: { partition: 1 } } })).toBeUndefined();
  });
});

test('a startup probe asks as the liveness probe does', () => {
  const httpGet = { port: 8080, path: '/up', httpHeaders: [{ name: 'Host', value: 'shop.example' }] };
  const container = { livenessProbe: { httpGet, timeoutSeconds: 5, periodSeconds: 5 } };
  const pod = k.pod('a', k.crashLooping(k.exited(137, { ran: 20 })), { container });
  const refused = 'Liveness probe failed: Get "http://10.1.0.9:8080/up": dial tcp: connect: connection refused';
  const [fix] = fixesFor('probe.liveness-kills', [
    k.deployment({}, template(container)),
    k.replicaSet(2, 0),
    pod,
    k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main' }),
    k.event(pod, 'Unhealthy', refused, { container: 'main' }),
  ]);
  const [{ startupProbe }] = JSON.parse(fix.command!.at(-1)!).spec.template.spec.containers;
  expect(startupProbe).toEqual({ httpGet, timeoutSeconds: 5, periodSeconds: 5, failureThreshold: 60 });
});

test('there is no rolling back to a revision whose pods crash too', () => {
  const titlesWith = (state: object) =>
    fixesFor('image.not-found', [
      k.deployment(),
      k.replicaSet(1, 1),
      k.replicaSet(2, 0, { image: 'corp/api:8' }),
      k.pod('old', state, { revision: 1 }),
      k.pod('new', k.waiting('ErrImagePull', 'corp/api:8: not found'), { container: { image: 'corp/api:8' } }),
    ]).map(({ title }) => title);
  expect(titlesWith(k.running())).toContain('Roll back to revision 1');
  expect(titlesWith({ ...OUT_OF_MEMORY, ...k.running(1), restartCount: 5 })).not.toContain('Roll back to revision 1');
});

describe('a selector', () => {
  const fixOf = (selector: object, ...pods: object[]) =>
    fixesFor('service.selector-mismatch', [service('db', { selector }), ...pods])[0];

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

test('the command for a Service’s port fails if another port has taken its place', () => {
  const wrong = service('db', { ports: [{ port: 5432, targetPort: 8080 }] });
  const [{ command }] = fixesFor('service.port-mismatch', [wrong, server('db')]);
  expect(JSON.parse(command!.at(-1)!)[0]).toEqual({ op: 'test', path: '/spec/ports/0/port', value: 5432 });
});
