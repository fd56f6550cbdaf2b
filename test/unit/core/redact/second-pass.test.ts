// What only several objects together give away.
import { expect, test } from 'vitest';
import { afterSecondPass, observationsOf, redactRecording } from '../../../../src/app/recorded';
import { emptyRecording } from '../../../../src/app/snapshot';
import { templateChanges } from '../../../../src/core/analysis/rollouts/changes';
import { Redactor } from '../../../../src/core/redact/redactor';
import { SecondPass } from '../../../../src/core/redact/second-pass';
import { explain } from '../../../harness/rules/text';
import { crashLooping, exited, NS, pod } from '../../../harness/rules/world';

const PASSWORD = 'Mango-Harbor-9921';
const FATAL = `FATAL cannot connect as ledger/${PASSWORD}`;
const fromSecret = { env: [{ name: 'LOGIN', valueFrom: { secretKeyRef: { name: 'db', key: 'login' } } }] };
const crashing = (options: object, message = '') => pod('api-1', crashLooping(exited(1, { message })), options);

/** Masks each object as it arrives, as a snapshot and the watches do. */
function read(objects: any[], lines: string[] = []) {
  const redactor = new Redactor();
  const secondPass = new SecondPass(redactor);
  const recording = emptyRecording({ namespace: NS });
  recording.answers.push({ type: 'log', pod: { kind: 'Pod', namespace: NS, name: 'api-1' }, container: 'main', lines });
  recording.objects = objects.map((object) => redactor.firstPass(object));
  const observations = observationsOf(recording);
  return {
    ...secondPass.observations(observations),
    saved: afterSecondPass(recording, observations.facts, secondPass),
  };
}

function revision(name: string, password: string) {
  const env = [
    { name: 'DB_PASSWORD', value: password },
    { name: 'CONNECT', value: 'ledger/old-opal-7731@db' },
  ];
  const template = { spec: { containers: [{ name: 'main', env, args: ['sh', '-c', 'login "old-opal-7731"'] }] } };
  return { kind: 'ReplicaSet', metadata: { name, namespace: NS }, spec: { template } };
}

test.each([
  ['old-opal-7731', 'new-jade-4410'],
  ['new-jade-4410', 'old-opal-7731'],
])('an old password is masked in the revision that still holds it, and is no change: %s, then %s', (first, second) => {
  const { facts, saved } = read([revision('a', first), revision('b', second)]);
  expect(JSON.stringify([facts, saved])).not.toMatch(/opal|jade/);
  const [before, after] = facts.map(({ template }: any) => template);
  expect(templateChanges(before, after).map(({ label }) => label)).toEqual(['DB_PASSWORD']);
});

test.each(['sunflower', 'Tig3r!x'])('an old password as weak as %s is masked in another revision’s login', (old) => {
  const [newer, older] = [revision('b', 'new-jade-4410'), revision('a', old)];
  newer.spec.template.spec.containers[0].env[1].value = `ledger/${old}@db`;
  const { facts, saved } = read([newer, older]);
  expect(JSON.stringify([facts, saved])).not.toContain(old);
});

test('a summary is masked again when a later object tells a secret, and is otherwise the same object', () => {
  const redactor = new Redactor();
  const secondPass = new SecondPass(redactor);
  const observations = observationsOf({
    ...emptyRecording({}),
    objects: [redactor.firstPass(revision('b', 'new-jade-4410'))],
  });
  expect(secondPass.observations(observations).facts[0]).toBe(observations.facts[0]);
  redactor.firstPass(revision('a', 'old-opal-7731'));
  expect(JSON.stringify(secondPass.observations(observations))).not.toContain('opal');
});

const mounting = (volume: object, mountPath = '/etc/db') => ({
  container: { volumeMounts: [{ name: 'v', mountPath }] },
  spec: { volumes: [{ name: 'v', ...volume }] },
});
const besideInit = (volumeMounts: object[]) => ({
  container: { volumeMounts },
  spec: {
    volumes: [{ name: 'v', emptyDir: {} }],
    initContainers: [{ name: 'render', image: 'corp/render:1', ...fromSecret, volumeMounts }],
  },
});

test.each([
  ['a variable', { container: fromSecret }],
  ['all its keys', { container: { envFrom: [{ secretRef: { name: 'db' } }] } }],
  ['a volume', mounting({ secret: { secretName: 'db' } })],
  ['a projected volume', mounting({ projected: { sources: [{ secret: { name: 'db' } }] } })],
  ['the Secrets Store driver', mounting({ csi: { driver: 'secrets-store.csi.k8s.io' } }, '/mnt/secrets')],
  ['a file that its init container writes', besideInit([{ name: 'v', mountPath: '/etc/app' }])],
])('a container that takes a Secret by %s gives away no password', (_, options) => {
  const basic = btoa(`ledger:${PASSWORD}`);
  const { answers, facts, saved } = read([crashing(options, FATAL)], [`sent ${basic}`, FATAL]);
  expect(answers).toMatchObject([{ lines: ['sent [redacted]', 'FATAL cannot connect as ledger/[redacted]'] }]);
  expect(JSON.stringify([facts, saved])).not.toContain('Mango');
});

test.each([
  ['takes no Secret', {}],
  ['mounts only a ConfigMap', mounting({ configMap: { name: 'db' } })],
  ['shares nothing with the one that does', besideInit([])],
  ['has the word in its spec', { container: { ...fromSecret, args: [`--track=${PASSWORD}`] } }],
])('the log of a container that %s stays whole', (_, options) => {
  expect(read([crashing(options)], [FATAL]).answers).toMatchObject([{ lines: [FATAL] }]);
});

test('the log of a pod that is gone is masked, and so is a probe’s output', () => {
  expect(JSON.stringify(read([], [FATAL]).saved)).not.toContain('Mango');
  const event = { kind: 'Event', metadata: { name: 'e', namespace: NS }, reason: 'Unhealthy', message: FATAL };
  expect(JSON.stringify(read([crashing({ container: fromSecret }), event]).saved)).not.toContain('Mango');
});

test('a recording that an earlier release saved is masked when it is opened', () => {
  const { saved } = read([crashing({})], [FATAL]);
  expect(JSON.stringify(redactRecording({ ...saved, objects: [crashing({ container: fromSecret })] }))).not.toContain(
    'Mango',
  );
});

test.each([
  [{ container: fromSecret }, 'ledger/[redacted]'],
  [{}, `ledger/${PASSWORD}`],
])('a pasted log is masked if the paste shows that its container takes a Secret: %#', (options, shown) => {
  const json = JSON.stringify({ apiVersion: 'v1', ...crashing(options) }, undefined, 2);
  const { report, marks } = explain(
    `$ kubectl get pod api-1 -n ${NS} -o json`,
    json,
    `$ kubectl logs api-1 -n ${NS}`,
    FATAL,
  );
  expect(JSON.stringify(report)).toContain(shown);
  expect(JSON.stringify([report, marks]).includes('Mango')).toBe(shown.includes('Mango'));
});

test('a masked label still matches its selector, on a node too, and no other', () => {
  const [selecting, same, other]: any[] = new Redactor().objects([
    crashing({ spec: { nodeSelector: { 'join-token': 'plum' } } }),
    { kind: 'Node', metadata: { labels: { 'join-token': 'plum' } } },
    { kind: 'Node', metadata: { labels: { 'join-token': 'pear' } } },
  ]);
  expect(same.metadata.labels).toEqual({ 'join-token': '[redacted-1]' });
  expect(selecting.spec.nodeSelector).toEqual(same.metadata.labels);
  expect(selecting.spec.nodeSelector).not.toEqual(other.metadata.labels);
});

test.each([PASSWORD, 'mango-harbor-9921'])('a log pasted alone loses the password %s, and no other word', (word) => {
  const { report } = explain('$ kubectl logs api-1', `FATAL cannot connect as ledger/${word} for Blue-Canary-2026`);
  expect(JSON.stringify(report)).toContain('ledger/[redacted] for Blue-Canary-2026');
  expect(JSON.stringify(report)).not.toContain(word);
});
