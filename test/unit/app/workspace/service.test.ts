import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../harness/files';
import { cluster, manifest } from '../../../harness/rules/declared';
import { workspaceOf } from '../../../harness/workspace';

test('the index follows files and folders that are made, changed, moved and deleted', () => {
  const { folder, service, places } = workspaceOf({}, cluster('oom'));
  const after = (...names: string[]) => [service.refresh(names.map((name) => join(folder, name))), ...places()];
  writeFiles(folder, { 'a/b/api.yaml': manifest(), 'notes.txt': '' });
  expect(after('notes.txt')).toEqual([false]);
  expect(after('a/b/api.yaml')).toEqual([true, 'a/b/api.yaml:16 32Mi']);
  writeFiles(folder, { 'a/b/api.yaml': `\n${manifest()}` });
  expect(after('a/b/api.yaml')).toEqual([true, 'a/b/api.yaml:17 32Mi']);
  writeFiles(folder, { 'a/kustomization.yaml': 'namespace: test\nresources: [b/api.yaml]' });
  expect(after('a/kustomization.yaml')).toEqual([true]);
  rmSync(join(folder, 'a/kustomization.yaml'));
  renameSync(join(folder, 'a'), join(folder, 'c'));
  expect(after('a', 'c')).toEqual([true, 'c/b/api.yaml:17 32Mi']);
  rmSync(join(folder, 'c'), { recursive: true });
  expect(after('c')).toEqual([true]);
});

test('unsaved text counts until it is dropped', () => {
  const { folder, service, marks } = workspaceOf({ 'api.yaml': manifest() }, cluster('oom'));
  service.setText(join(folder, 'api.yaml'), manifest({ memory: '64Mi' }));
  expect(marks('api.yaml')).toHaveLength(1);
  service.setText(join(folder, 'api.yaml'), undefined);
  expect(marks('api.yaml')).toHaveLength(2);
});

test('packages, huge files, links and what is outside the workspace are not read', () => {
  const outside = workspaceOf({ 'api.yaml': manifest() }, cluster('oom')).folder;
  const files = { 'node_modules/a/api.yaml': manifest(), 'huge.yaml': manifest() + '#'.repeat(2 ** 20) };
  const { folder, service, places } = workspaceOf(files, cluster('oom'));
  symlinkSync(outside, join(folder, 'link'));
  symlinkSync(join(outside, 'api.yaml'), join(folder, 'link.yaml'));
  const inside = [...Object.keys(files), 'link', 'link/api.yaml', 'link.yaml'].map((name) => join(folder, name));
  expect([service.refresh([...inside, join(outside, 'api.yaml')]), places()]).toEqual([false, []]);
});
