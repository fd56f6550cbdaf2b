import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { qualifiedKind } from '../../../../src/core/kinds/index';
import { summarize } from '../../../../src/core/kinds/summarize';
import { explain } from '../../../harness/rules/text';

test.each([
  ['Job', 'batch.volcano.sh/v1alpha1', 'Job.batch.volcano.sh'],
  ['Service', 'serving.knative.dev/v1', 'Service.serving.knative.dev'],
  ['NetworkPolicy', 'projectcalico.org/v3', 'NetworkPolicy.projectcalico.org'],
  ['Rollout', 'rollouts.kruise.io/v1beta1', 'Rollout.rollouts.kruise.io'],
  ['Secret', 'vault.example.org/v1', 'Secret.vault.example.org'],
  ['Rollout', 'argoproj.io/v1alpha1', 'Rollout'],
  ['Deployment', 'extensions/v1beta1', 'Deployment'],
  ['DeploymentConfig', 'v1', 'DeploymentConfig'],
  ['Event', 'events.k8s.io/v1', 'Event'],
  ['CloneSet', 'apps.kruise.io/v1alpha1', 'CloneSet'],
  ['Job', undefined, 'Job'],
])('%s of %s is known as %s', (kind, apiVersion, known) => expect(qualifiedKind(kind, apiVersion)).toBe(known));

const failed = (kind: string, apiVersion: string) => ({
  apiVersion,
  kind,
  metadata: { name: 'fit', namespace: 'ml' },
  status: {
    conditions: [
      { type: 'Failed', status: 'True' },
      { type: 'Ready', status: 'False' },
    ],
  },
});

test.each([
  ['YAML', stringify(failed('Job', 'batch.volcano.sh/v1alpha1')), 'Job.batch.volcano.sh'],
  ['JSON', JSON.stringify(failed('Node', 'longhorn.io/v1beta2')), 'Node.longhorn.io'],
  ['a row', 'NAME                       STATUS   AGE\njob.batch.volcano.sh/fit   Failed   5m', 'Job.batch.volcano.sh'],
])('another group’s object in %s is judged only by the conventions', (_, text, kind) => {
  expect(explain(text).outline).toEqual([`error object.unhealthy ${kind}/fit`]);
});

test.each([
  [
    'a description',
    'Name:  fit\nAPI Version:  apps.kruise.io/v1beta1\nKind:  StatefulSet\nSpec:\n  Replicas:  2\nStatus:\n  Replicas:  0',
    'StatefulSet.apps.kruise.io',
  ],
  [
    'a table that a command names',
    '$ kubectl get daemon\nNAME   DESIRED   CURRENT   READY   UP-TO-DATE   AVAILABLE   AGE\nfit    2         2         0       2            0           5m',
    'daemon',
  ],
])('another group’s object in %s that follows no convention leaves a gap', (_, text, kind) => {
  const { report, unread } = explain(text);
  const gap = `No rule judges ${kind} fit from this text`;
  expect([report, unread]).toEqual([{ findings: [], gaps: [gap] }, gap]);
});

test('the same fields fail a Job of Kubernetes’ own', () => {
  expect(explain(stringify(failed('Job', 'batch/v1'))).outline).toEqual(['error rollout.stalled Job/fit']);
});

test('columns that only resemble a ReplicaSet’s or a node’s are neither', () => {
  const { world, unread } = explain(
    'NAME   DESIRED   CURRENT   UPDATED   READY   AGE\nfit    2         2         2         0       5m',
  );
  expect([world.observations.facts, unread]).toEqual([[], 'The table at line 1 is not understood']);
  expect(explain('NAME   STATE      ZONE   AGE\nfit    NotReady   a      5m').outline).toEqual([
    'error object.unhealthy Object/fit',
  ]);
});

const VOLCANO = { apiVersion: 'batch.volcano.sh/v1alpha1', kind: 'Job', name: 'fit' };
const FAILED_POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'fit-0', namespace: 'ml', ownerReferences: [{ ...VOLCANO, controller: true }] },
  spec: { containers: [{ name: 'fit' }], restartPolicy: 'Never' },
  status: {
    phase: 'Failed',
    containerStatuses: [{ name: 'fit', state: { terminated: { exitCode: 137, reason: 'OOMKilled' } } }],
  },
};

test('an owner and an event’s object keep their group', () => {
  const subject = { kind: 'Job.batch.volcano.sh', namespace: 'ml', name: 'fit' };
  const event = { kind: 'Event', metadata: { name: 'e' }, involvedObject: { ...VOLCANO, namespace: 'ml' } };
  expect(summarize(FAILED_POD)?.owner).toEqual({ ...subject, group: 'batch.volcano.sh' });
  expect(summarize(event)).toMatchObject({ message: { subject } });
  expect(explain(stringify(event)).world.messages).toMatchObject([{ subject }]);
});

test('the failed pod of another group’s Job counts, also beside a finished Job of the same name', () => {
  const done = { ...failed('Job', 'batch/v1'), status: { conditions: [{ type: 'Complete', status: 'True' }] } };
  expect(explain(stringify(FAILED_POD), '---', stringify(done)).outline).toEqual([
    'error container.oom-killed Job.batch.volcano.sh/fit',
  ]);
});

test('an owner that a description names without its group is the one that the text shows', () => {
  const described = 'Name:  fit-0\nNamespace:  ml\nNode:  n1\nControlled By:  StatefulSet/fit';
  const { world } = explain(stringify(failed('StatefulSet', 'apps.kruise.io/v1beta1')), described);
  expect(world.pods[0].owner?.kind).toBe('StatefulSet.apps.kruise.io');
});
