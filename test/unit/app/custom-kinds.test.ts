import { expect, test } from 'vitest';
import { diagnose, type DiagnoseRequest } from '../../../src/app/diagnose';
import { Redactor } from '../../../src/core/redact/redactor';
import { explore } from '../../harness/explorer';
import { startFakeServer } from '../../harness/fake-server';

const GROUP = 'toys.example.com';
const KINDS = Array.from({ length: 45 }, (_, index) => `Toy${index + 10}`);
const failing = (kind: string) => ({
  apiVersion: `${GROUP}/v1`,
  kind,
  metadata: { name: 'top', namespace: 'shop' },
  status: { conditions: [{ type: 'Ready', status: 'False', reason: 'Failed', message: 'it cannot spin' }] },
});

/** A server from before aggregated discovery. */
function oldServer(itemsOf: (kind: string) => object[]) {
  const resources = KINDS.map((kind) => ({
    kind,
    name: `${kind.toLowerCase()}s`,
    namespaced: true,
    verbs: ['list', 'watch'],
  }));
  const others: Record<string, object[]> = {
    namespaces: [{ metadata: { name: 'shop' } }],
    configmaps: [{ metadata: { name: 'web', namespace: 'shop' } }],
  };
  return startFakeServer(({ url = '' }, response) => {
    const [path, query = ''] = url.split('?');
    const plural = path.split('/').at(-1)!;
    const kind = resources.find(({ name }) => name === plural)?.kind;
    if (query.includes('watch=')) return response.flushHeaders();
    const reply =
      path === '/apis'
        ? { groups: [{ name: GROUP, versions: [{ version: 'v1' }] }] }
        : path === `/apis/${GROUP}/v1`
          ? { resources }
          : { metadata: { resourceVersion: '1' }, items: kind ? itemsOf(kind) : (others[plural] ?? []) };
    response.end(JSON.stringify(reply));
  });
}

async function report(kubeconfig: string, request: DiagnoseRequest = {}) {
  const { findings, gaps } = (await diagnose({ kubeconfig, ...request })).report;
  return { subjects: findings.flatMap(({ subject }) => subject?.kind ?? []), gaps };
}

const unread = (kinds: string) => `Did not list ${kinds}; diagnose an object by name to read its kind`;

test('a namespace has every kind read, and one object a budget of them besides its own', async () => {
  const kubeconfig = await oldServer((kind) => (kind === 'Toy54' ? [failing(kind)] : []));
  expect(await report(kubeconfig)).toEqual({ subjects: ['Toy54'], gaps: [] });
  expect(await report(kubeconfig, { target: { kind: 'toy54', name: 'top' } })).toEqual({
    subjects: ['Toy54'],
    gaps: [unread('toy50s, toy51s, toy52s and 1 more custom kind')],
  });
});

test('a kind with too many objects is named as not read', async () => {
  const kubeconfig = await oldServer((kind) => (kind === 'Toy10' ? Array(2001).fill({ metadata: { name: 'x' } }) : []));
  expect(await report(kubeconfig)).toEqual({ subjects: [], gaps: [unread('toy10s')] });
});

test('the sidebar watches a bounded number of kinds, and says which failing ones it left out', async () => {
  const kubeconfig = await oldServer((kind) => [failing(kind)]);
  const { rows, panel } = await explore({ type: 'cluster', kubeconfig, namespaces: ['shop'] });
  await expect.poll(rows, { timeout: 20_000 }).toHaveLength(30);
  expect(panel({ kind: 'Namespace', name: 'shop' }).gaps).toEqual([
    unread('toy40s, toy41s, toy42s and 12 more custom kinds'),
  ]);
});

test('of a custom resource only references, switches and the status are kept', () => {
  const source = { name: 'main', kind: 'Bucket' };
  const kept = new Redactor().object({
    ...failing('Toy'),
    data: { pin: 'walnut' },
    spec: { suspend: true, pin: 4711, chart: { sourceRef: { ...source, phrase: 'walnut' }, phrase: 'walnut' } },
    status: { phase: 'Failed', history: [{ values: { phrase: 'walnut' } }] },
  });
  expect(kept).toEqual({
    ...failing('Toy'),
    spec: { suspend: true, chart: { sourceRef: source } },
    status: { phase: 'Failed', history: [{}] },
  });
});

test('in a recording, a custom resource has a row, a diagnosis and YAML', async () => {
  const { explorer, rows, panel } = await explore({ type: 'recording', file: 'media/demo.json.gz', label: 'Demo' });
  const object = { kind: 'KafkaTopic', namespace: 'warehouse', name: 'stock-levels' };
  expect(rows().filter((row) => row.includes('KafkaTopic'))).toEqual([
    'stock-levels, error, ReconcileFailed · KafkaTopic',
  ]);
  expect(panel(object).verdict).toContain('larger than available brokers: 1');
  expect((await explorer.document({ type: 'field', object, path: [] })).text).toContain('kind: KafkaTopic');
});
