import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const REFUSED = 'AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity';

test('names the service account and the role', () => {
  const role = 'arn:aws:iam::111122223333:role/till';
  const pod = { spec: { serviceAccountName: 'till' }, container: { env: [{ name: 'AWS_ROLE_ARN', value: role }] } };
  const { outline, first } = k.dyingWith(`panic: ${REFUSED}`, pod);
  expect(outline).toEqual(k.crashing('cloud.identity-denied'));
  expect(first.summary).toContain(`(system:serviceaccount:prod:till, ${role})`);
});

test('explains a mount that fails for it, until the pod runs', () => {
  const said = 'MountVolume.SetUp failed for volume "keys" : AADSTS70021: No matching federated identity record found';
  const outlineOf = (pod: object) => k.diagnose([pod, k.event(pod, 'FailedMount', said)]).outline;
  expect(outlineOf(k.pod('a', k.waiting('ContainerCreating'), { ip: '' }))).toEqual([
    'error cloud.identity-denied Deployment/api',
    '→ error volume.mount-failed Deployment/api',
    '→ → error rollout.stalled Deployment/api',
  ]);
  expect(outlineOf(k.pod('a', k.running()))).toEqual([]);
});

test('needs no pod, and is neither a debug line nor a person’s login', () => {
  expect(explain(REFUSED).outline).toEqual(['error cloud.identity-denied']);
  expect(explain('level=debug msg="NoCredentialProviders: trying the next"').outline).toEqual([]);
  expect(explain('assumed-role/AWSReservedSSO_Dev/kim is not authorized to perform: s3:GetObject').outline).toEqual([]);
});
