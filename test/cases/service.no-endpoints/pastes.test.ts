import { describe, expect, test } from 'vitest';
import { explain, testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const endpoints = (name: string) =>
    `till-0   1/1   Running   0   9m\n$ kubectl get endpoints\nNAME             ENDPOINTS   AGE\n${name.padEnd(17)}<none>      9m`;

  testPastes([
    [endpoints('till'), ['warning service.no-endpoints Service/till']],
    [endpoints('kube-scheduler'), []],
  ]);
});

describe('a proxy in front of a Service', () => {
  const traefik = (words: string) => `level=error ${words} serviceName=till namespace=shop providerName=kubernetes`;
  const envoy = (answer: string, host: string) =>
    `[2026-03-01T10:00:00.000Z] "GET / HTTP/1.1" ${answer} - "-" 0 19 0 - "-" "till:80" "-" outbound|80||${host} -`;

  testPastes([
    [traefik('msg="Skipping service: no endpoints found"'), ['warning service.no-endpoints Service/till']],
    [traefik('msg="Skipping event"'), []],
    ['ERR error="no servers found for shop/till"', ['warning service.no-endpoints Service/till']],
    ['ERR error="no servers found for till"', []],
    [envoy('503 UH no_healthy_upstream', 'till.shop.svc.cluster.local'), ['warning service.no-endpoints Service/till']],
    [envoy('503 UH no_healthy_upstream', 'pay.example.com'), ['error route.upstream-error']],
  ]);

  test.each([
    traefik('msg="Skipping service: no endpoints found"'),
    'ERR error="no servers found for shop/till"',
    envoy('503 UH no_healthy_upstream', 'till.shop.svc.cluster.local'),
  ])('names the Service: %s', (hit) => {
    expect(explain(hit).findings[0].summary).toMatch(/Service "?till\b/);
  });
});
