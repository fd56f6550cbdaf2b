// How proxies, deployment tools and clients word a fault, each beside the nearest thing that is none.
import { describe, expect, test } from 'vitest';
import { causesIn, check, event, type Case } from '../../harness/rules/scraps';
import { explain } from '../../harness/rules/text';

describe('a proxy in front of a Service', () => {
  const traefik = (words: string) => `level=error ${words} serviceName=till namespace=shop providerName=kubernetes`;
  const envoy = (answer: string, host: string) =>
    `[2026-03-01T10:00:00.000Z] "GET / HTTP/1.1" ${answer} - "-" 0 19 0 - "-" "till:80" "-" outbound|80||${host} -`;
  const cases: Case[] = [
    [
      'service.missing',
      traefik('msg="Cannot create service: service not found"'),
      traefik('msg="Cannot create service: subset not found"'),
    ],
    ['service.missing', 'ERR error="kubernetes service not found: shop/till"', 'ERR service not found: shop/till'],
    ['service.no-endpoints', traefik('msg="Skipping service: no endpoints found"'), traefik('msg="Skipping event"')],
    ['service.no-endpoints', 'ERR error="no servers found for shop/till"', 'ERR error="no servers found for till"'],
    [
      'service.no-endpoints',
      envoy('503 UH no_healthy_upstream', 'till.shop.svc.cluster.local'),
      envoy('503 UH no_healthy_upstream', 'pay.example.com'),
    ],
  ];
  check(cases);

  test.each(cases)('%s names the Service: %s', (_, hit) => {
    expect(explain(hit).findings[0].summary).toMatch(/Service "?till\b/);
  });
});

describe('a deployment tool’s own words', () => {
  const stalled = (kind: string) => `failed early due to stalled resources: [${kind}/shop/till status: 'Failed']`;

  check([
    ['rollout.stalled', stalled('Deployment'), stalled('Bucket')],
    [
      'rollout.stalled',
      ' - deployment/till: could not stabilize within 10m0s',
      'voltage could not stabilize within 5s',
    ],
    ['rollout.stalled', "or become live: 'till' timed out waiting to be Ready", "'till' is waiting to be Ready"],
    [
      'rollout.stalled',
      "error: update acceptor rejected till-2: pods for rc 'shop/till-2' took longer than 600 seconds to become available",
      '--> Scaling till-2 to 1',
    ],
    [
      'api.unauthorized',
      'preflight: could not find a JWS signature in the cluster-info ConfigMap for token ID "abcdef"',
      '[discovery] Cluster info signature and contents are valid',
    ],
    ['api.unreachable', 'kubelet: Running\napiserver: Stopped', 'kubelet: Running\napiserver: Running'],
  ]);
});

describe('a client’s own words', () => {
  const watcher = (why: string) => `WARN kube_runtime::watcher: error reading a body from connection: ${why}`;
  const runc = (words: string) => `Error: failed to start container "till": rootfs_linux.go:76: ${words}`;
  const lookup = (answer: string) => `[ warn] [net] getaddrinfo(host='till.shop.svc', err=12): ${answer}`;
  const sandbox = (answer: string) =>
    event(
      'FailedCreatePodSandBox',
      9,
      `Failed to create pod sandbox: plugin type="azure-vnet" failed (add): ${answer}`,
    );

  check([
    ['network.dns', lookup('Timeout while contacting DNS servers'), lookup('Domain name not found')],
    ['stream.silent-drop', watcher('Connection timed out (os error 110)'), watcher('Connection reset (os error 104)')],
    ['volume.mount-failed', runc('mounting "/v/app" to rootfs at "/etc/app": not a directory'), runc('mounting done')],
    ['network.ip-exhausted', sandbox('no IPs available, waiting on Azure CNS'), sandbox('connection refused')],
    [
      'container.dependency-rejected',
      "redis.exceptions.ReadOnlyError: You can't write against a read only replica.",
      'sqlite3.ReadOnlyError: attempt to write a readonly database',
    ],
  ]);
});

test('componentstatuses’ check of a port that is switched off is no fault, and its check of etcd is', () => {
  const row = (name: string, url: string) =>
    `${name}   Unhealthy   Get "${url}": dial tcp ${new URL(url).host}: connect: connection refused`;
  expect(causesIn(row('scheduler', 'http://127.0.0.1:10251/healthz'))).toEqual([]);
  expect(causesIn(row('etcd-0', 'https://10.0.0.1:2379/health'))[0]).toBe('api.etcd-unhealthy');
});
