import { expect, test } from 'vitest';
import { readInput } from '../../../../src/core/engine/check/manifests';
import { contains, holdsSecret } from '../../../../src/core/engine/check/updates';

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
