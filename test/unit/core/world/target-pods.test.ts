import { expect, test } from 'vitest';
import { pathsOfObject } from '../../../../src/core/analysis/request-path/layout';
import { podsOfTarget } from '../../../../src/core/world/target-pods';
import { World } from '../../../../src/core/world/world';
import { ago, NS, object, observe, ownedBy, pod, running, settled } from '../../../harness/rules/world';

const run = (name: string, age: number) => [
  object('Job', name, {}, {}, { ...ownedBy('CronJob', 'report'), creationTimestamp: ago(age) }),
  pod(`${name}-x`, running(), {
    meta: { ...ownedBy('Job', name), labels: {} },
    container: { ports: [{ containerPort: 9090 }] },
  }),
];
const world = new World(
  observe([
    ...settled(),
    pod('api-1', running()),
    object('Service', 'front', { selector: { 'pod-template-hash': 'r2' } }, {}),
    object('CronJob', 'report', {}, {}),
    ...run('report-1', 600),
    ...run('report-2', 60),
  ]),
);

test.each([
  ['Pod', 'api-1', ['api-1']],
  ['Pod', 'gone', []],
  ['Deployment', 'api', ['api-1']],
  ['Service', 'front', ['api-1']],
  ['Job', 'report-1', ['report-1-x']],
  ['CronJob', 'report', ['report-2-x', 'report-1-x']],
])('the pods of %s %s', (kind, name, pods) => {
  expect(podsOfTarget(world, { kind, namespace: NS, name }).map(({ ref }) => ref.name)).toEqual(pods);
});

test('a trace of a CronJob goes to the pods of its Jobs', () => {
  const paths = pathsOfObject(world, { kind: 'CronJob', namespace: NS, name: 'report' });
  expect(paths.map(({ name, targets }) => [name, targets.length])).toEqual([['report-2-x:9090', 2]]);
});
