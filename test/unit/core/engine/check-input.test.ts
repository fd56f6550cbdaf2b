import { expect, test } from 'vitest';
import { readInput } from '../../../../src/core/engine/check/manifests';
import { contains, holdsSecret, isApplied, updatePatch } from '../../../../src/core/engine/check/updates';
import { secret } from '../../../harness/manifests';

const read = (text: string) => {
  const { manifests, malformed, gaps } = readInput([{ file: 'a.yaml', text }]);
  return [manifests.length, malformed.map(({ origin }) => origin.line), gaps.length];
};
const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n';

test.for<[string, string, unknown[]]>([
  ['values', 'image: web\nservice:\n  kind: x\n', [0, [], 0]],
  ['a workflow that is not YAML', 'on: [push\n', [0, [], 1]],
  ['a kustomization', 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: {}\n', [0, [], 0]],
  ['a patch', `${HEAD}  name: a\n$patch: delete\n`, [0, [], 0]],
  ['a template that parses', `${HEAD}  name: {{ name }}\n`, [0, [], 1]],
  ['one that does not', `{{- if .Values.on }}\n${HEAD}  name: a\n{{- end }}\n`, [0, [], 1]],
  ['a placeholder', `${HEAD}  name: a-\${STAGE}\n`, [0, [], 1]],
  ['another program’s template', `${HEAD}  name: a\ndata:\n  alert: |\n    {{ .Labels }} \${HOME}\n`, [1, [], 0]],
  ['a broken document beside a whole one', `${HEAD}  name: a\n---\n${HEAD}  name: a\n\tb: c\n`, [1, [10], 0]],
  ['no name', `${HEAD}  labels: {}\n`, [0, [3], 0]],
  ['a name that is a path', `${HEAD}  name: ../a\n`, [0, [4], 0]],
  ['an alias of itself', `${HEAD}  name: a\ndata: &a { b: *a }\n`, [0, [1], 0]],
])('%s', ([, text, expected]) => {
  expect(read(text)).toEqual(expected);
});

test.for(['*hunter2', '"\\hunter2"', '@hunter2', '!hunter2!x y', '"a" hunter2', '|hunter2', ']hunter2', 'hunter2!'])(
  'an error gives the line of a Secret’s value, and not the value: %s',
  (value) => {
    const { malformed } = readInput([
      { file: 'a', text: `apiVersion: v1\nkind: Secret\nmetadata: { name: a }\ndata:\n  k: ${value}\n` },
    ]);
    expect(malformed[0].origin.line).toBe(5);
    expect(JSON.stringify(malformed)).not.toMatch(/unter|@/);
  },
);

test('Helm’s tests are not applied, and a wrapped Secret is not sent', () => {
  const hook = (phases: string) => ({ metadata: { annotations: { 'helm.sh/hook': phases } } });
  expect([hook('test'), hook('pre-delete,pre-upgrade'), {}].map(isApplied)).toEqual([false, true, true]);
  expect([{ objects: [secret('a', { k: 'v' })] }, { ref: { kind: 'Secret', name: 'a' } }].map(holdsSecret)).toEqual([
    true,
    false,
  ]);
});

test('an update removes what its applier set before, and keeps what others set', () => {
  const managedFields = [
    { fieldsV1: { 'f:spec': { 'f:replicas': {} } } },
    {
      fieldsV1: {
        'f:spec': {
          'f:selector': {},
          'f:paused': {},
          'f:strategy': { 'f:type': {}, 'f:rollingUpdate': { 'f:maxSurge': {} } },
        },
      },
    },
  ];
  const live = {
    metadata: { managedFields },
    spec: {
      replicas: 3,
      paused: true,
      selector: { a: '1' },
      strategy: { type: 'x', rollingUpdate: { maxSurge: 1 } },
    },
  };
  expect(updatePatch({ spec: { selector: { b: '2' }, strategy: { type: 'Recreate' } } }, live)).toEqual({
    spec: { paused: null, selector: { a: null, b: '2' }, strategy: { type: 'Recreate', rollingUpdate: null } },
  });
});

test.for([
  ['apiVersion: apps/v1\nKind: Deployment\nmetadata:\n  name: web\n', /needs a kind/],
  ['apiVersion: a.test/v1\nkind: Rule\nspec:\n  summary: "{{ $pod }} down"\n bad: 1\n', /YAML cannot be read/],
] as const)('%j is malformed, and not passed over', ([text, said]) => {
  expect(readInput([{ file: 'a.yaml', text }]).malformed.map((each) => each.text)).toEqual([
    expect.stringMatching(said),
  ]);
});

test('a Secret that is wrapped as a text is not sent', () => {
  const wrapping = (manifest: string) => holdsSecret({ kind: 'ConfigMap', data: { manifest } });
  expect([wrapping('kind: Secret\nstringData:\n  a: b'), wrapping('kind: SecretStore\ndata: {}')]).toEqual([
    true,
    false,
  ]);
});

test('what the server drops or rewrites is no change', () => {
  const live = { cpu: '500m', hostNetwork: true };
  const manifests = [{ cpu: 0.5, delay: 0, value: '' }, { cpu: 1 }, { hostNetwork: false }];
  expect(manifests.map((manifest) => contains(live, manifest))).toEqual([true, false, false]);
});
