import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import { deployment, diagnose, event, pod, replicaSet, running, settled } from '../../harness/rules/world';

const webhook = (tail: string) =>
  `Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: Post "https://checker.policy.svc:443/validate?timeout=10s": ${tail}`;

test.each([
  webhook('no endpoints available for service "checker"'),
  webhook('dial tcp 10.96.0.1:443: connect: connection refused'),
  webhook('x509: certificate signed by unknown authority'),
  webhook('x509: certificate has expired or is not yet valid'),
  webhook('proxy error from 127.0.0.1:6443 while dialing 10.42.0.9:10250, code 502: 502 Bad Gateway'),
  'Internal error occurred: failed calling admission webhook "check.example.com": the server is currently unable to handle the request',
  'Error from server: conversion webhook for example.com/v1, Kind=Widget failed: Post "https://conv.ops.svc:443/convert?timeout=30s": Address is not allowed',
])('%s', (text) => {
  expect(explain(text).outline).toEqual(['error api.webhook-unavailable']);
});

test('names a webhook’s Service, and why the call failed', () => {
  expect(explain(webhook('service "checker" not found')).findings[0]?.summary).toBe(
    'The API server cannot call the webhook check.example.com at Service policy/checker: its Service does not exist.',
  );
});

describe('in a cluster', () => {
  const refusal = `Error creating: ${webhook('no endpoints available for service "checker"')}`;

  test('a webhook that is down explains a rollout without pods', () => {
    const conditions = [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: refusal }];
    const objects = [
      deployment({ replicas: 0, updatedReplicas: 0 }),
      replicaSet(2, 0, {}, { replicas: 0, conditions }),
    ];
    expect(diagnose(objects).outline).toEqual([
      'error api.webhook-unavailable Deployment/api',
      '→ error rollout.stalled Deployment/api',
    ]);
  });

  test('a refusal is history once the pods exist', () => {
    const objects = [...settled(), pod('api-a', running())];
    expect(diagnose([...objects, event(objects[1], 'FailedCreate', refusal)]).outline).toEqual([]);
  });
});
