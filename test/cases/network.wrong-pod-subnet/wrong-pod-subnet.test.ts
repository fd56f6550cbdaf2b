import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

test('one address on two nodes counts within a listing, and not across two', () => {
  const header = 'NAME     READY   STATUS    RESTARTS   AGE   IP           NODE';
  const row = (name: string, node: string) => `${name}   1/1     Running   0          9m    172.17.0.4   ${node}`;
  const listing = (context: string) => [`$ kubectl --context ${context} get pods -o wide`, header];
  const [till, cart] = [row('till-0', 'one'), row('cart-0', 'two')];
  expect(explain(...listing('a'), till, cart).outline).toEqual(['warning network.wrong-pod-subnet Pod/cart-0']);
  expect(explain(...listing('a'), till, ...listing('b'), cart).outline).toEqual([]);
});

const node = k.node('n1', { podCIDR: '10.1.0.0/24' });
const peer = (ip: string, more = {}) =>
  k.pod(`peer-${ip}`, k.running(), { ip, meta: { ownerReferences: [] }, ...more });
const crashing = (ip: string) => [...k.stuck(), k.pod('a', k.crashLooping(k.exited(2)), { ip })];
const noRoute = { answers: [k.logOf('a', 'Error: connect EHOSTUNREACH 10.96.0.1:443')] };
const chain = [
  'error network.wrong-pod-subnet Deployment/api',
  '→ error container.crash Deployment/api',
  '→ → error rollout.stalled Deployment/api',
];

test.each<[string, object[], object]>([
  ['a runtime’s default range', [node, ...crashing('10.88.0.4')], {}],
  ['peers that disagree', [node, peer('10.1.0.5'), ...crashing('172.29.0.4')], {}],
  [
    'a default range and peers, when nodes cannot be read',
    [peer('10.1.0.5'), ...crashing('172.17.0.4')],
    { denied: ['Node'] },
  ],
])('is shown by %s', (_, objects, options) => {
  expect(k.diagnose(objects, options).outline).toEqual(chain);
});

test('is shown by a routing error', () => {
  expect(k.diagnose([node, ...crashing('172.29.0.4')], noRoute).outline).toEqual([
    'error network.wrong-pod-subnet Deployment/api',
    '→ error api.service-ip-unreachable Deployment/api',
    '→ → error container.crash Deployment/api',
    '→ → → error rollout.stalled Deployment/api',
  ]);
});

test('a pod that still looks healthy gets a warning', () => {
  const { outline } = k.diagnose([node, ...k.settled(), k.pod('a', k.running(), { ip: '10.85.0.2' })]);
  expect(outline).toEqual(['warning network.wrong-pod-subnet Deployment/api']);
});

test.each<[string, object[]]>([
  ['a host-network pod', [node, peer('10.1.0.5'), peer('10.85.0.2', { spec: { nodeName: 'n1', hostNetwork: true } })]],
  ['a CNI that ignores podCIDR', [node, peer('192.168.7.3'), peer('192.168.90.4')]],
  ['such a CNI with one block inside podCIDR by chance', [node, peer('10.1.0.5'), peer('10.1.77.5')]],
  ['a cluster whose own range is a runtime’s default', [k.node('n1', { podCIDR: '10.88.0.0/24' }), peer('10.88.0.7')]],
  ['that cluster, when its nodes are not known', [peer('10.88.0.7'), peer('10.89.0.7')]],
])('is silent on %s', (_, objects) => {
  expect(k.diagnose(objects).outline).toEqual([]);
});

test('a routing error under a CNI that ignores podCIDR is not blamed on the address', () => {
  expect(k.diagnose([node, peer('192.168.7.3'), ...crashing('192.168.7.4')], noRoute).outline).toEqual([
    'error api.service-ip-unreachable Deployment/api',
    '→ error container.crash Deployment/api',
    '→ → error rollout.stalled Deployment/api',
  ]);
});
