import { expect, test } from 'vitest';
import { explain, testWordings } from '../../harness/rules/text';

testWordings('error api.version-removed', {
  kubectl:
    'error: resource mapping not found for name: "web" namespace: "" from "web.yaml": no matches for kind "Ingress" in version "extensions/v1beta1"',
  'client-go':
    'E0301 10:00:00.000000       1 reflector.go:138] Failed to watch *v1beta1.CronJob: failed to list *v1beta1.CronJob: the server could not find the requested resource',
  Ansible:
    'Failed to find exact match for policy/v1beta1.PodDisruptionBudget by [kind, name, singularName, shortNames]',
  'Argo CD':
    'The Kubernetes API could not find version "v2beta2" of autoscaling/HorizontalPodAutoscaler for requested resource shop/web.',
  Java: 'Failure executing: GET at: https://10.96.0.1/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions. Message: Not Found.',
  'controller-runtime':
    'failed to get API group resources: unable to retrieve the complete list of server APIs: policy/v1beta1: the server could not find the requested resource',
});

test('names the release and the replacement of a removed version', () => {
  expect(
    explain(
      'error: resource mapping not found for name: "web" namespace: "" from "web.yaml": no matches for kind "Ingress" in version "extensions/v1beta1"',
    ).findings[0]?.summary,
  ).toBe('Kubernetes 1.22 stopped serving Ingress in extensions/v1beta1; use networking.k8s.io/v1.');
});
