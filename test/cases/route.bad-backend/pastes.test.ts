import { describe, expect, test } from 'vitest';
import { explain, testPastes } from '../../harness/rules/text';

describe('a backend', () => {
  const backend = (name: string) => `  /   ${name}:80 (<error: endpoints "${name}" not found>)`;

  testPastes([
    [backend('till'), ['error route.bad-backend']],
    [backend('default-http-backend'), []],
    ['Failed build model due to unable to find port 81 on service shop/till', ['error route.bad-backend']],
    ['found port 80 on service shop/till', []],
  ]);
});

describe('a proxy in front of a Service', () => {
  const traefik = (words: string) => `level=error ${words} serviceName=till namespace=shop providerName=kubernetes`;

  testPastes([
    [traefik('msg="Cannot create service: service not found"'), ['error route.bad-backend']],
    [traefik('msg="Cannot create service: subset not found"'), ['warning service.no-endpoints Service/till']],
    ['ERR error="kubernetes service not found: shop/till"', ['error route.bad-backend']],
    ['ERR service not found: shop/till', []],
  ]);

  test.each([
    traefik('msg="Cannot create service: service not found"'),
    'ERR error="kubernetes service not found: shop/till"',
  ])('names the Service: %s', (hit) => {
    expect(explain(hit).findings[0].summary).toMatch(/Service "?till\b/);
  });
});
