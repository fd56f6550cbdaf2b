import { expect, test } from 'vitest';
import { cluster, LIMITED, manifest, RAISE } from '../../../harness/rules/declared';
import { workspaceOf } from '../../../harness/workspace';

const base = (memory: string, name = 'api') => ({
  'base/api.yaml': manifest({ namespace: '', memory }).replace('name: api', `name: ${name}`),
  'base/kustomization.yaml': 'resources: [api.yaml]\n',
});
const overlay = (namespace: string, more = '') => ({
  [`${namespace}/kustomization.yaml`]: `namespace: ${namespace}\nresources: [../base]\n${more}`,
});
const PATCH = `apiVersion: apps/v1
kind: Deployment
metadata: { name: api }
spec:
  template:
    spec:
      containers:
        - name: main
          resources: { limits: { memory: "32Mi" } }
`;
const OPERATION = '- op: replace\n  path: /spec/template/spec/containers/0/resources/limits/memory\n  value: 32Mi\n';
const inline = (text: string) => `  - patch: |-\n${text.replace(/^(?=.)/gm, '      ')}`;
const TARGET = '    target: { kind: Deployment, name: a.* }\n';

test('a field that no overlay changes is in the base, whose edit says that it is shared', () => {
  const workspace = workspaceOf({ ...base('32Mi'), ...overlay('prod'), ...overlay('staging') }, cluster('oom'));
  expect(workspace.places()).toEqual(['base/api.yaml:16 32Mi']);
  expect(workspace.offers(RAISE)?.offers[0].note).toBe('This base is shared by 2 overlays.');
  expect(workspace.marks('base/api.yaml')).toEqual(['error prod/api', 'container.oom-killed base/api.yaml:16 32Mi']);
});

test.for([
  ['a patch', 'patches: [{ path: patch.yaml }]\n', PATCH, 'patch.yaml:9 "32Mi"'],
  ['an old-style patch', 'patchesStrategicMerge: [patch.yaml]\n', PATCH, 'patch.yaml:9 "32Mi"'],
  ['a JSON patch', `patches:\n  - path: patch.yaml\n${TARGET}`, OPERATION, 'patch.yaml:3 32Mi'],
  ['an inline patch', `patches:\n${inline(PATCH)}`, '', 'kustomization.yaml:13 "32Mi"'],
  ['an inline JSON patch', `patches:\n${inline(OPERATION)}${TARGET}`, '', 'kustomization.yaml:7 32Mi'],
])('%s is the source, and not the base or another environment’s', ([, lines, patch, place]) => {
  const files: Record<string, string> = {
    ...base('1Gi'),
    ...overlay('prod', lines),
    ...overlay('staging', lines),
    'prod/patch.yaml': patch,
    'staging/patch.yaml': patch,
  };
  const workspace = workspaceOf(files, cluster('oom'));
  const file = `prod/${place.split(':')[0]}`;
  expect(workspace.places()).toEqual([`prod/${place}`]);
  expect(workspace.edited(RAISE)).toEqual([{ [file]: files[file].replace('32Mi', '64Mi') }]);
  expect(Object.keys(files).flatMap((name) => workspace.marks(name))).toEqual(['error prod/api']);
});

test('a patch for other objects changes nothing', () => {
  const patches = `patches:\n${inline(OPERATION.replace('32', '99'))}    target: { labelSelector: tier=db }\n`;
  const workspace = workspaceOf({ ...base('32Mi'), ...overlay('prod', patches) }, cluster('oom'));
  expect(workspace.places()).toEqual(['base/api.yaml:16 32Mi']);
});

test('a prefix, a component and a loop are followed', () => {
  const files = {
    ...base('1Gi', 'pi'),
    ...overlay('prod', 'namePrefix: a\ncomponents: [../small]\nbases: [.]\n'),
    'small/kustomization.yaml': 'kind: Component\npatches: [{ path: patch.yaml }]\n',
    'small/patch.yaml': PATCH.replace('api }', 'pi }'),
  };
  expect(workspaceOf(files, cluster('oom')).places()).toEqual(['small/patch.yaml:9 "32Mi"']);
});

test('a tag that `images` sets is rolled back there, as a string', () => {
  const images = (tag: string) => overlay('prod', `images:\n  - name: corp/api\n    newTag: ${tag}\n`);
  const live = cluster('noImage', {
    container: { ...LIMITED, image: 'corp/api:v8' },
    earlier: { ...LIMITED, image: 'corp/api:1.10' },
  });
  const workspace = workspaceOf({ ...base('32Mi'), ...images('v8') }, live);
  expect(workspace.places()).toEqual(['prod/kustomization.yaml:5 v8']);
  expect(workspace.edited(/Roll back/)).toEqual([images('"1.10"')]);
});

test('another environment’s own manifest gets nothing', () => {
  const files = {
    'staging/api.yaml': manifest({ namespace: '' }),
    'staging/kustomization.yaml': 'namespace: staging\nresources: [api.yaml]',
  };
  const workspace = workspaceOf(files, cluster('oom'));
  expect([workspace.places(), workspace.marks('staging/api.yaml')]).toEqual([[], []]);
});
