import { expect, test } from 'vitest';
import { LISTENS, server, service } from '../../harness/rules/services';
import * as k from '../../harness/rules/world';

const beside = (container: object) =>
  k.diagnose([
    service('db'),
    server('db', { labels: { role: 'server' } }),
    server('backup', { container, labels: { app: 'db' } }),
  ]);

test('a pod that runs something else has the Service’s labels', () => {
  const { outline, first } = beside({ command: ['backup', '--daily'] });
  expect([outline, first?.fixes[0]?.title]).toEqual([
    ['warning service.bad-endpoint Service/db'],
    'Also select role=server',
  ]);
});

test.each([
  ['declares the port', LISTENS],
  ['names it in its command', { command: ['db', '--port=5432'] }],
  ['shows neither a command nor a port', {}],
])('no fault if the other pod %s', (_, container) => {
  expect(beside(container).outline).toEqual([]);
});
