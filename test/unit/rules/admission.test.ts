import { describe, expect, test } from 'vitest';
import { summarize } from '../../../src/core/kinds/summarize';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const NO_ACCOUNT = 'error looking up service account prod/api: serviceaccount "api" not found';

function refused(why: string) {
  const conditions = [
    { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: `pods "api-r2-" is forbidden: ${why}` },
  ];
  return [k.deployment({ replicas: 0, updatedReplicas: 0 }), k.replicaSet(2, 0, {}, { replicas: 0, conditions })];
}

// The SCC and PodSecurityPolicy wordings are OpenShift's and Kubernetes 1.24's, which the lab does not run.
describe.each([
  ['missing-service-account', NO_ACCOUNT, /^ServiceAccount "api" does not exist in prod\.$/],
  [
    'pod-security',
    'violates PodSecurity "baseline:latest": host namespaces (hostNetwork=true), privileged (container "a" must not set securityContext.privileged=true)',
    /"baseline" refuses the pod: host namespaces and privileged\.$/,
  ],
  [
    'pod-security',
    'unable to validate against any security context constraint: [provider "anyuid": Forbidden: not usable by user or serviceaccount, spec.containers[0].securityContext.runAsUser: Invalid value: 0: must be in the ranges: [1000, 1999]]',
    /SCC .* runAsUser\.$/,
  ],
  [
    'pod-security',
    'PodSecurityPolicy: unable to admit pod: [spec.volumes[0]: Invalid value: "hostPath": not allowed]',
    /volumes hostPath/,
  ],
  [
    'webhook-denied',
    'admission webhook "owner.example" denied the request: needs an owner',
    /owner\.example denies the request: needs an owner/,
  ],
  [
    'webhook-denied',
    "ValidatingAdmissionPolicy 'tags' with binding 'all' denied request: no latest",
    /^Policy tags denies the request: no latest/,
  ],
  [
    'quota',
    'exceeded quota: q, requested: services=1, used: services=4, limited: services=4',
    /services needs 1 more, with 4 of 4/,
  ],
  [
    'quota',
    'maximum storage usage per PersistentVolumeClaim is 2Gi, but request is 5Gi',
    /refuses the claim: .* is 5Gi\.$/,
  ],
  [
    'quota',
    'insufficient quota to match these scopes: [{PriorityClass In [system-node-critical]}]',
    /system-node-critical/,
  ],
])('admission.%s: %s', (cause, why, summary) => {
  const quota = k.object('ResourceQuota', 'q', {}, { hard: { services: 4 }, used: { services: 4 } });

  test('of a controller', () => {
    const { outline, first } = k.diagnose([...refused(why), quota]);
    expect(outline).toEqual(k.stalling(`admission.${cause}`));
    expect(first.summary).toMatch(summary);
  });

  test.each([
    'Error from server (Forbidden): error when creating "a.yaml"',
    'Error: UPGRADE FAILED: failed to create resource',
  ])('after %s', (client) => {
    const { outline, findings } = explain(`${client}: things "a" is forbidden: ${why}`);
    expect(outline).toEqual([`error admission.${cause}`]);
    expect(findings[0].summary).toMatch(summary);
  });

  test('is history once the pods exist', () => {
    const [deployment, set] = k.settled();
    expect(k.diagnose([deployment, set, quota, k.event(set, 'FailedCreate', why)]).outline).toEqual([]);
  });
});

test('a ServiceAccount that exists now is only a wait', () => {
  const facts = [summarize(k.object('ServiceAccount', 'api', {}, {}))!];
  const { outline } = k.diagnose(refused(NO_ACCOUNT), {
    answers: [{ type: 'list', kind: 'ServiceAccount', namespace: k.NS, facts }],
  });
  expect(outline).toEqual(['info admission.missing-service-account Deployment/api']);
});

test('a Pod Security warning refuses nothing', () => {
  expect(
    explain('Warning: would violate PodSecurity "restricted:latest": runAsNonRoot != true (pod must set it)').outline,
  ).toEqual(['info admission.pod-security']);
});

describe('a quota beside what is missing', () => {
  const quota = (resource: string, used: string, hard: string) =>
    k.object('ResourceQuota', 'q', {}, { hard: { [resource]: hard }, used: { [resource]: used } });
  const ofQuota = (objects: object[]) => k.diagnose(objects).outline.filter((line) => line.includes('admission.'));

  test('a Service whose workload is there', () => {
    const caller = k.pod('a', k.running(), { container: { env: [{ name: 'CART', value: 'cart:7070' }] } });
    const cart = k.object(
      'Deployment',
      'cart',
      { replicas: 1 },
      { replicas: 1, updatedReplicas: 1, availableReplicas: 1 },
    );
    expect(k.diagnose([...k.settled(), caller, cart, quota('services', '2', '2')]).outline[0]).toBe(
      'error admission.quota ResourceQuota/q',
    );
    expect(ofQuota([...k.settled(), caller, cart, quota('services', '1', '2')])).toEqual([]);
    expect(ofQuota([...k.settled(), caller, quota('services', '2', '2')])).toEqual([]);
  });

  test('a claim', () => {
    const waiting = [
      ...k.stuck(),
      k.unscheduled('a', '0/1 nodes are available: persistentvolumeclaim "data" not found.'),
    ];
    expect(k.diagnose([...waiting, quota('requests.storage', '1Gi', '1Gi')]).outline[0]).toBe(
      'error admission.quota ResourceQuota/q',
    );
    expect(ofQuota([...waiting, quota('requests.storage', '1Gi', '50Gi')])).toEqual([]);
  });
});
