import { expect, test } from 'vitest';
import { helmRevisions } from '../../../../src/core/evidence/helm-revisions';
import type { ApiGet } from '../../../../src/core/evidence/source';

const TIME = '2026-03-01T12:00:00Z';
const item = (release: string, version: string, more: object = {}) => ({
  metadata: {
    name: `sh.helm.release.v1.${release}.v${version}`,
    creationTimestamp: TIME,
    labels: { owner: 'helm', name: release, version, status: 'deployed', team: 'hunter2' },
    annotations: { copy: 'hunter2' },
    ...more,
  },
});
const page = (items: object[], token?: string) => ({
  kind: 'PartialObjectMetadataList',
  metadata: { continue: token },
  items,
});

async function fetchFrom(reply: (get: ApiGet) => object) {
  const asked: ApiGet[] = [];
  const api: any = { json: async (get: ApiGet) => (asked.push(get), reply(get)) };
  const { revisions } = await helmRevisions.fetch({ type: 'helm-revisions', namespace: 'prod' }, api, {} as any);
  return { asked, revisions };
}

test('asks by label for metadata alone, page by page, and keeps five fields', async () => {
  const { asked, revisions } = await fetchFrom(({ query }) =>
    query?.continue ? page([item('shop', '2')]) : page([item('shop', '1')], 'next'),
  );
  const at = Date.parse(TIME);
  expect(revisions).toEqual(
    [1, 2].map((number) => ({ release: 'shop', number, status: 'deployed', createdAt: at, modifiedAt: at })),
  );
  for (const { accept, query } of asked)
    expect([accept, query?.labelSelector]).toEqual([
      'application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io',
      'owner=helm',
    ]);
});

test('leaves out what is no revision, or could not be a word of a command', async () => {
  const items = [item('--debug', '1'), item('a b', '1'), item('shop', 'x'), item('shop', '1', { name: 'backup' }), {}];
  expect((await fetchFrom(() => page(items))).revisions).toEqual([]);
});

test('refuses whole Secrets, and a list with no end', async () => {
  await expect(fetchFrom(() => ({ kind: 'SecretList', items: [item('shop', '1')] }))).rejects.toThrow('metadata alone');
  await expect(fetchFrom(() => page([], 'more'))).rejects.toThrow('more than 5000');
});
