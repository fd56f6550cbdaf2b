import { describe, expect, test } from 'vitest';
import { explain } from './text';
import * as k from './world';

export function refused(why: string) {
  const conditions = [
    { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: `pods "api-r2-" is forbidden: ${why}` },
  ];
  return [k.deployment({ replicas: 0, updatedReplicas: 0 }), k.replicaSet(2, 0, {}, { replicas: 0, conditions })];
}

// The SCC and PodSecurityPolicy wordings are OpenShift's and Kubernetes 1.24's, which the lab does not run.
/** Tests each refusal as a controller and as a client meet it. */
export function testRefusals(cause: string, cases: [why: string, summary: RegExp][]) {
  describe.each(cases)('%s', (why, summary) => {
    const quota = k.object('ResourceQuota', 'q', {}, { hard: { services: 4 }, used: { services: 4 } });

    test('of a controller', () => {
      const { outline, first } = k.diagnose([...refused(why), quota]);
      expect(outline).toEqual(k.stalling(cause));
      expect(first.summary).toMatch(summary);
    });

    test.each([
      'Error from server (Forbidden): error when creating "a.yaml"',
      'Error: UPGRADE FAILED: failed to create resource',
    ])('after %s', (client) => {
      const { outline, findings } = explain(`${client}: things "a" is forbidden: ${why}`);
      expect(outline).toEqual([`error ${cause}`]);
      expect(findings[0].summary).toMatch(summary);
    });

    test('is history once the pods exist', () => {
      const [deployment, set] = k.settled();
      expect(k.diagnose([deployment, set, quota, k.event(set, 'FailedCreate', why)]).outline).toEqual([]);
    });
  });
}
