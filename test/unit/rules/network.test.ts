// The lab's bridge enforces no policy and has addresses to spare. The wordings for spent addresses are from public bug
// reports; those of the other plugins, CoreDNS and kube-proxy were not checked against a source.
import { describe, expect, test } from 'vitest';
import { caller, CRASHING, hearing, server, service, thrice } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const SANDBOX =
  'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "c4": ';
const timeout = (ip: string) => `error: dial tcp ${ip}:5432: i/o timeout`;

describe('a sandbox with no network', () => {
  const cases = [
    [
      'network.ip-exhausted',
      'failed to allocate for range 0: no IP addresses available in range set: 10.1.0.1-10.1.0.254',
    ],
    ['network.ip-exhausted', 'add cmd: failed to assign an IP address to container'],
    [
      'network.ip-exhausted',
      'unable to allocate IP via local cilium agent: [POST /ipam][502] postIpamFailure  range is full',
    ],
    ['network.ip-exhausted', 'Failed to allocate address: No available addresses'],
    ['network.cni-not-ready', 'open /run/flannel/subnet.env: no such file or directory'],
    ['network.cni-not-ready', 'failed to find plugin "bridge" in path [/opt/cni/bin]'],
  ];
  test.each(cases)('%s: %s', (cause, words) => {
    const pod = k.pod('a', k.waiting('ContainerCreating'), { ip: '' });
    const event = k.event(pod, 'FailedCreatePodSandBox', SANDBOX + words);
    expect(k.diagnose([...k.stuck(), pod, event]).outline).toEqual(k.stalling(cause));
    expect(explain(SANDBOX + words).outline).toEqual([`error ${cause}`]);
    expect(k.diagnose([...k.settled(), k.pod('a', k.running()), event]).outline).toEqual([]);
  });

  test('is the node’s fault where its condition says so', () => {
    const message =
      'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized';
    const node = {
      ...k.node('n1'),
      status: { conditions: [{ type: 'Ready', status: 'False', reason: 'KubeletNotReady', message }] },
    };
    expect(k.diagnose([node]).outline[0]).toBe('error network.cni-not-ready Node/n1');
  });
});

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
    expect(found.outline[0]).toBe('error service.no-endpoints Service/db');
  });

  test('loops', () => {
    expect(explain('[FATAL] plugin/loop: Loop (127.0.0.1:55953 -> :53) detected for zone "."').outline).toEqual([
      'error network.dns',
    ]);
  });
});

describe('a NetworkPolicy', () => {
  const policy = (spec: object) =>
    k.object('NetworkPolicy', 'guard', { podSelector: { matchLabels: { app: 'db' } }, ...spec }, {});
  const under = (spec: object) =>
    hearing([caller(CRASHING), service('db'), server('db'), policy(spec)], timeout('10.96.5.5'));

  test.each([
    {},
    { ingress: [{ from: [{ podSelector: { matchLabels: { app: 'other' } } }] }] },
    { ingress: [{ ports: [{ port: 9187 }] }] },
  ])('blocks a call: %j', (spec) => {
    const found = under(spec);
    expect(found.outline).toEqual([
      'error network.policy-blocks Deployment/api',
      '→ error container.dependency-unreachable Deployment/api',
      '→ → error container.crash Deployment/api',
    ]);
    expect(found.first?.summary).toBe(
      'NetworkPolicy guard isolates db, and no rule allows ingress from api on port 5432.',
    );
  });

  test.each([
    { ingress: [{ from: [{ podSelector: {} }], ports: [{ port: 5000, endPort: 6000 }] }] },
    { policyTypes: ['Egress'] },
  ])('lets it pass: %j', (spec) => {
    expect(under(spec).outline).toEqual([
      'error container.dependency-unreachable Deployment/api',
      '→ error container.crash Deployment/api',
    ]);
  });
});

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
