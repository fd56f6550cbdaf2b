import { expect, test } from 'vitest';
import { testRefusals } from '../../harness/rules/admission';
import { explain } from '../../harness/rules/text';

testRefusals('admission.pod-security', [
  [
    'violates PodSecurity "baseline:latest": host namespaces (hostNetwork=true), privileged (container "a" must not set securityContext.privileged=true)',
    /"baseline" refuses the pod: host namespaces and privileged\.$/,
  ],
  [
    'unable to validate against any security context constraint: [provider "anyuid": Forbidden: not usable by user or serviceaccount, spec.containers[0].securityContext.runAsUser: Invalid value: 0: must be in the ranges: [1000, 1999]]',
    /SCC .* runAsUser\.$/,
  ],
  [
    'PodSecurityPolicy: unable to admit pod: [spec.volumes[0]: Invalid value: "hostPath": not allowed]',
    /volumes hostPath/,
  ],
]);

test('a Pod Security warning refuses nothing', () => {
  expect(
    explain('Warning: would violate PodSecurity "restricted:latest": runAsNonRoot != true (pod must set it)').outline,
  ).toEqual(['info admission.pod-security']);
});
