import { expect, test } from 'vitest';
import { eachGives, eachIsHarmless, kustomization, notReady } from '../../harness/rules/delivery';
import * as k from '../../harness/rules/world';

const env = 'core.EnvVar{Name:"MODE", Value:"fast"}, '.repeat(150);

eachGives('error apply.immutable-field', [
  [
    'Helm 3',
    'Error: UPGRADE FAILED: cannot patch "till" with kind Deployment: Deployment.apps "till" is invalid: spec.selector: Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"app":"b"}}: field is immutable',
    'Deployment till changes what is immutable: spec.selector',
  ],
  [
    'Terraform',
    '│ Error: StatefulSet.apps "db" is invalid: spec: Forbidden: updates to statefulset spec for fields other than \'replicas\' are forbidden',
    'StatefulSet db',
  ],
  [
    'a list of errors',
    'The Service "till" is invalid:\n* spec.clusterIPs[0]: Invalid value: []string{"None"}: may not change once set',
    'Service till changes what is immutable: spec.clusterIPs[0]',
  ],
  [
    'a template too long for one message',
    `The Job "seed" is invalid: spec.template: Invalid value: core.PodTemplateSpec{${env}}: field is immutable`,
    'spec.template: Invalid value: {…}: field is immutable',
  ],
]);

eachIsHarmless([
  ['a question', 'Why do I get "spec.selector: field is immutable"?'],
  [
    'an old revision',
    '$ helm history till\nREVISION  UPDATED                   STATUS    CHART       DESCRIPTION\n2         Mon Mar  2 10:00:00 2026  failed    till-1.2.0  Upgrade "till" failed: spec.selector: Invalid value: {}: field is immutable\n3         Mon Mar  2 11:00:00 2026  deployed  till-1.2.1  Upgrade complete',
  ],
]);

test('a Kustomization that is refused has the one finding', () => {
  const refusal =
    'Job/prod/seed dry-run failed (Invalid): Job.batch "seed" is invalid: spec.template: Invalid value: {}: field is immutable';
  const { outline } = k.diagnose([kustomization('apps', {}, notReady('ReconciliationFailed', refusal))]);
  expect(outline).toEqual(['error apply.immutable-field Kustomization/apps']);
});
