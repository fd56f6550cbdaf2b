import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { applyPatch } from 'rfc6902';
import { describe, expect, test } from 'vitest';
import { withAmounts } from '../../../../src/core/fixes/amounts';
import { withCommands } from '../../../../src/core/fixes/command';
import { diffLines, failedTest, reversePatch } from '../../../../src/core/fixes/difference';
import { managerOf } from '../../../../src/core/kinds/shared/managers';
import type { Action } from '../../../../src/core/model/action';
import { isReadOnly } from '../../../../src/core/model/read-only';
import { shellLine, shellOf } from '../../../../src/core/model/shell';

const web = { kind: 'Deployment', namespace: 'shop', name: 'web' };

describe('a command', () => {
  test('is read back by a POSIX shell as the same words', () => {
    const word = fc.string({ unit: fc.constantFrom(...`a=-~'"\\$\`!*?;&|<>(){}[]# é`.split('')), minLength: 1 });
    const words = fc.sample(word, { seed: 6, numRuns: 500 });
    const printed = execFileSync('sh', ['-c', shellLine(['printf', '%s\\n', ...words])], { encoding: 'utf8' });
    expect(printed.split('\n').slice(0, -1)).toEqual(words);
  });

  test.for([
    ['/usr/bin/zsh', `kubectl -p '{"a":"it'\\''s $5"}'`],
    ['/opt/bin/fish', `kubectl -p '{"a":"it\\'s $5"}'`],
    ['C:\\Program Files\\PowerShell\\7\\pwsh.exe', `kubectl -p '{"a":"it''s $5"}'`],
    ['C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\PowerShell.exe', `kubectl -p '{\\"a\\":\\"it''s $5\\"}'`],
    ['C:\\Windows\\System32\\cmd.exe', `kubectl -p "{\\"a\\":\\"it's $5\\"}"`],
  ])('is quoted for %s', ([program, line]) => {
    expect(shellLine(['kubectl', '-p', `{"a":"it's $5"}`], shellOf(program))).toBe(line);
  });

  const setEnv = (value: string, name = 'web'): Action[] => [
    { type: 'setEnv', target: { ...web, name }, container: 'app', name: 'URL', value },
  ];
  test('from a text is given, and never carried out', () => {
    expect(withCommands({ title: 'Set', actions: setEnv('a') }, { isText: true })).toEqual({
      title: 'Set',
      command: 'kubectl -n shop set env deployment/web -c app URL=a'.split(' '),
    });
  });

  test.for([
    ['a masked secret', setEnv('db://app:[redacted-1]@db')],
    ['an escape code', setEnv('\x1b[2J')],
    ['a name that reads as a flag', setEnv('a', '--all')],
  ] as const)('with %s is neither given nor carried out', ([, actions]) => {
    expect(withCommands({ title: 'Set', actions }, { context: 'prod' })).toEqual({ title: 'Set' });
  });
});

test.for([
  ['prod-eu', ['*'], true],
  ['arn:aws:eks:eu-west-1:1:cluster/Prod', ['dev', '*prod*'], true],
  ['prod', ['prod'], true],
  ['prod-eu', ['prod'], false],
  ['ab', ['ab*b'], false],
  ['prodXeu', ['prod.eu'], false],
  ['prod', [], false],
] as const)('%s against %j is read-only: %s', ([context, patterns, expected]) => {
  expect(isReadOnly(context, patterns)).toBe(expected);
});

test('an edit changes the title and the action, and can add nothing', () => {
  const action = { type: 'setResources', target: web, container: 'app', field: 'limits' } as const;
  const proposal = { title: 'Raise the limit to 64Mi', actions: [{ ...action, amounts: { memory: '64Mi' } }] };
  expect(withAmounts(proposal, { memory: ' 1Gi ', cpu: '9' })).toEqual({
    title: 'Raise the limit to 1Gi',
    actions: [{ ...action, amounts: { memory: '1Gi' } }],
  });
  expect(withAmounts(proposal, { memory: '16Mi' }).title).toBe('Set the limit to 16Mi');
  for (const memory of ['', '-1Gi', '0', '1GB', '1Gi; ls'])
    expect(() => withAmounts(proposal, { memory })).toThrow(/no amount/);
});

test('the reverse patch restores any spec', () => {
  const leaf = fc.oneof(fc.integer({ min: 0, max: 3 }), fc.constantFrom('a', 'b'));
  const key = fc.constantFrom('x', 'y', 'a/b', '~');
  const spec = fc.dictionary(key, fc.oneof(leaf, fc.array(fc.dictionary(key, leaf), { maxLength: 4 })));
  const object = (body: object) => JSON.parse(JSON.stringify({ metadata: { name: 'web', uid: '1' }, spec: body }));
  fc.assert(
    fc.property(spec, spec, (before, after) => {
      const now = object(after);
      const patch: any[] = reversePatch(object(before), now);
      expect(failedTest(now, patch)).toBeUndefined();
      // Unlike the server, this library does not take null for absent.
      const strict = patch.filter(({ value }) => value !== null);
      expect(applyPatch(now, strict).filter(Boolean)).toEqual([]);
      expect(now).toEqual(object(before));
    }),
    { seed: 6, numRuns: 500 },
  );
});

test.for([
  ['the second of two that it removes', 'a=1', 'a=1 b=2 c=3', 'a=1 b=2 c=9', '/spec/env/2'],
  ['which one stands where it changes a value', 'a=1', 'a=2', 'z=2 a=2', '/spec/env/0/name'],
  ['one that it does not touch', 'a=1 b=1', 'a=2 b=1', 'a=2 b=9', undefined],
])('the reverse patch, after someone has changed %s', ([, before, after, now, path]) => {
  const object = (pairs = '') => ({
    metadata: { uid: '1' },
    spec: { env: pairs.split(' ').map((pair) => ({ name: pair[0], value: pair[2] })) },
  });
  expect(failedTest(object(now), reversePatch(object(before), object(after)))).toBe(path);
});

test('a diff places its lines, and leaves out what the server writes', () => {
  const object = (port: number) => ({
    metadata: { name: 'web', resourceVersion: `${port}` },
    spec: { a: 1, b: 2, probe: { c: 3, d: 4, port } },
    status: { port },
  });
  expect(diffLines(object(80), object(8080)).map(({ type, text }) => `${type} ${text.trim()}`)).toEqual([
    'path spec.probe',
    'same c: 3',
    'same d: 4',
    'removed port: 80',
    'added port: 8080',
  ]);
});

test.for([
  [{ labels: { 'app.kubernetes.io/managed-by': 'Helm', 'app.kubernetes.io/instance': 'shop' } }, 'Helm release shop'],
  [
    { labels: { 'app.kubernetes.io/managed-by': 'Helm' }, managedFields: [{ manager: 'argocd-controller' }] },
    'Argo CD application',
  ],
  [{ labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } }, 'Flux Kustomization apps'],
  [
    { labels: { 'helm.toolkit.fluxcd.io/name': 'shop', 'app.kubernetes.io/managed-by': 'Helm' } },
    'Flux HelmRelease shop',
  ],
  [{ ownerReferences: [{ kind: 'Kafka', name: 'bus', controller: true }] }, 'Kafka bus'],
  [{ labels: { 'app.kubernetes.io/instance': 'shop' } }, undefined],
] as const)('%j is owned by %s', ([metadata, owner]) => {
  expect(managerOf({ metadata }, web)?.warning.split(' owns ')[0]).toBe(owner);
});
