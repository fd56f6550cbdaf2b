import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const FATAL = 'panic: strconv.Atoi: parsing "tcp://10.96.4.7:8080": invalid syntax';
const service = k.object('Service', 'till-api', { clusterIP: '10.96.4.7', ports: [{ port: 8080 }] }, {});

test('names the Service and its variable', () => {
  const { outline, first } = k.dyingWith(FATAL, {}, [service]);
  expect(outline).toEqual(k.stalling('config.service-link-collision'));
  expect(first.summary).toContain('reads TILL_API_PORT, which Kubernetes sets to the address of Service till-api');
  expect(explain(FATAL).outline).toEqual(['error config.service-link-collision']);
});

test('is not a value of the container’s own, nor a setting that it prints', () => {
  const container = { env: [{ name: 'PORT', value: 'tcp://10.96.4.7:8080' }] };
  expect(k.dyingWith(FATAL, { container }).outline).toEqual(k.stalling('container.crash'));
  expect(explain('KUBERNETES_PORT=tcp://10.96.0.1:443', 'using port tcp://10.96.0.1:443').outline).toEqual([]);
});
