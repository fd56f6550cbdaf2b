import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { DEFINITIONS } from '../../../../src/core/kinds/index';

test('the manifests of docs/rbac.md grant each kind what its loading needs, and no more', () => {
  const page = readFileSync(new URL('../../../../docs/rbac.md', import.meta.url), 'utf8');
  const rules = [...page.matchAll(/```yaml\n(.*?)```/gs)]
    .flatMap(([, text = '']) => parseAllDocuments(text))
    .flatMap((document) => document.toJS().rules ?? []);
  const granted = rules.flatMap(({ apiGroups, resources, verbs }) =>
    resources.map((resource: string) => `${resource}.${apiGroups}: ${verbs}`),
  );
  const needed = DEFINITIONS.filter(({ load }) => load !== 'text').map(
    ({ group, plural, load }) => `${plural}.${group}: ${load === 'on-demand' ? 'get,list' : 'get,list,watch'}`,
  );
  expect(new Set(granted)).toEqual(new Set([...needed, 'pods/log.: get']));
});

test('no two kinds share a spelling', () => {
  const spellings = DEFINITIONS.flatMap(({ kind, plural, shortName = plural }) => [
    ...new Set([kind.toLowerCase(), plural, shortName]),
  ]);
  expect(spellings).toEqual([...new Set(spellings)]);
});
