import { describe, expect, test } from 'vitest';
import { caller, CRASHING, hearing, server, service } from '../../harness/rules/services';
import * as k from '../../harness/rules/world';

const timeout = (ip: string) => `error: dial tcp ${ip}:5432: i/o timeout`;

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
