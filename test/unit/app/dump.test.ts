import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ZipFile } from 'yazl';
import { filesOf } from '../../../src/app/dump/files';
import { diagnose } from '../../../src/app/diagnose';
import { explainFiles } from '../../../src/app/explain';
import { openRecording } from '../../../src/app/recorded-source';
import { outline } from '../../harness/cli';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const root = mkdtempSync(join(tmpdir(), 'watchglass-dump-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string>) {
  const folder = mkdtempSync(join(root, 'dump-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

function tarOf(files: Record<string, string>) {
  const folder = folderOf(files);
  execFileSync('tar', ['czf', `${folder}.tar.gz`, '-C', folder, '.']);
  return `${folder}.tar.gz`;
}

async function zipOf(files: Record<string, string>) {
  const zip = new ZipFile();
  for (const [path, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), path);
  zip.end();
  const file = `${folderOf({})}.zip`;
  writeFileSync(file, Buffer.concat(await (zip.outputStream as any).toArray()));
  return file;
}

const PASSWORD = 'Quince-Lantern-4471';
const container = { env: [{ name: 'DB_PASSWORD', value: PASSWORD }] };
const pod = k.pod('api-r2-x', k.crashLooping(k.exited(1)), { container });
const [deployment, replicaSet] = k.stuck();
const bare = ({ kind: _kind, ...rest }: any) => rest;
const list = (kind: string, ...items: object[]) => ({ kind: `${kind}List`, items: items.map(bare) });
const FATAL = `panic: no schema for ${PASSWORD}`;
const marked = (name: string, log: string) =>
  `==== START logs for container ${name} of pod prod/api-r2-x ====\n${log}\n==== END logs for container ${name} of pod prod/api-r2-x ====\n`;
const clusterInfo = (ending: string, print: (value: object) => string) => ({
  [`prod/pods.${ending}`]: print(list('Pod', pod)),
  [`prod/deployments.${ending}`]: print(list('Deployment', deployment)),
  [`prod/replicasets.${ending}`]: print(list('ReplicaSet', replicaSet)),
  'prod/api-r2-x/logs.txt':
    marked('main', `${'INFO serving\n'.repeat(30_000)}${FATAL}`) + marked('other', 'panic: not this'),
});

const LAYOUTS: [string, Record<string, string>][] = [
  ['cluster-info in JSON', clusterInfo('json', JSON.stringify)],
  ['cluster-info in YAML', clusterInfo('yaml', stringify)],
  [
    'a must-gather',
    {
      'img/namespaces/prod/pods/api-r2-x/api-r2-x.yaml': `---\n${stringify(pod)}`,
      'img/namespaces/prod/apps/deployments.yaml': stringify(list('Deployment', deployment)),
      'img/namespaces/prod/apps/replicasets.yaml': stringify(list('ReplicaSet', replicaSet)),
      'img/namespaces/prod/pods/api-r2-x/main/main/logs/current.log': '2026-03-01T11:59:59.000000001Z starting\n',
      'img/namespaces/prod/pods/api-r2-x/main/main/logs/previous.log': `2026-03-01T11:59:50.000000001Z ${FATAL}\n`,
      'img/._pods.yaml': 'not: [yaml',
    },
  ],
  [
    'a support bundle',
    {
      'b/cluster-resources/pods/prod.json': JSON.stringify([bare(pod)]),
      'b/cluster-resources/deployments/prod.json': JSON.stringify([bare(deployment)]),
      'b/cluster-resources/replicasets/prod.json': JSON.stringify([bare(replicaSet)]),
      'b/cluster-resources/pods/logs/prod/api-r2-x/main-previous.log': FATAL,
    },
  ],
];

test.each(LAYOUTS)('%s gives one report as a folder, a tar and a zip, with its log and no secret', async (_, files) => {
  for (const dump of [folderOf(files), tarOf(files), await zipOf(files)]) {
    const { report, unread } = await explainFiles([dump]);
    expect([outline(report.findings), unread]).toEqual([k.stalling('container.crash'), undefined]);
    expect(report.findings[0].evidence[0].text).toMatch(/^panic: no schema for \[redacted/);
    expect(report.gaps).toContain('Could not list nodes: the dump does not hold them');
    expect(JSON.stringify((await openRecording(dump, 'dump')).observations())).not.toContain(PASSWORD);
  }
});

test('the same dump on standard output has its logs tied to their pods', () => {
  const { findings } = explain(stringify({ apiVersion: 'v1', ...pod }), marked('main', 'panic: no schema'));
  expect(findings[0]).toMatchObject({ cause: 'container.crash', summary: expect.stringContaining('no schema') });
});

test('a damaged file and a text of no pod are gaps, and the rest is read', async () => {
  const files = { ...LAYOUTS[0][1], 'prod/events.json': '{"items": [', 'notes.txt': 'it broke' };
  const { report, unread } = await explainFiles([folderOf(files)]);
  expect([outline(report.findings), unread]).toEqual([
    k.stalling('container.crash'),
    'prod/events.json could not be parsed',
  ]);
  expect(report.gaps).toContain('notes.txt names no pod of the dump: give it to explain by itself');
});

test('a folder with no objects is read as texts, and follows no link', async () => {
  const folder = folderOf({
    'a/get.txt': 'NAME   READY   STATUS      RESTARTS   AGE\nweb    0/1     OOMKilled   4          9m\n',
  });
  symlinkSync(folderOf(LAYOUTS[0][1]), join(folder, 'elsewhere'));
  const { findings } = (await explainFiles([folder])).report;
  expect(outline(findings)).toEqual(['error container.oom-killed Pod/web']);
  expect(findings[0].evidence[0].origin).toMatchObject({ file: join(folder, 'a/get.txt'), line: 2 });
  await expect(openRecording(folder, 'dump')).rejects.toThrow('holds no objects');
});

test('an archive that is cut short, or unpacks to too much, is refused', async () => {
  const whole = tarOf(LAYOUTS[0][1]);
  const cut = join(root, 'cut.tgz');
  writeFileSync(cut, readFileSync(whole).subarray(0, -200));
  await expect(explainFiles([cut])).rejects.toThrow(`Cannot read ${cut}`);
  const pass = async (limits: { bytes: number; files: number }) => {
    for await (const _ of filesOf(whole, limits));
  };
  await expect(pass({ bytes: 100_000, files: 100 })).rejects.toThrow('unpacks to more than');
  await expect(pass({ bytes: 1e9, files: 3 })).rejects.toThrow('more than 3 files');
});

const json = JSON.stringify;
const HEALTHY = { 'prod/pods.json': json(list('Pod', k.pod('web', k.running()))) };
const TABLE = 'NAME   READY   STATUS      RESTARTS   AGE\nweb    0/1     OOMKilled   4          9m\n';
const inNamespace = (namespace: string, object: any) => ({ ...object, metadata: { ...object.metadata, namespace } });

async function saved(files: Record<string, string>) {
  const folder = folderOf(files);
  const result = await diagnose({ recording: folder, save: `${folder}.json` });
  return { ...result, file: `${folder}.json`, text: readFileSync(`${folder}.json`, 'utf8') };
}

test('a dump that was read whole has a verdict', async () => {
  const { report, unread } = await saved({ ...HEALTHY, 'prod/web/logs.txt': 'up', 'prod/jobs.json': '{"items":null}' });
  expect([report.findings, unread]).toEqual([[], undefined]);
});

test.each([
  ['prod/events.json', '{"items": [', 'could not be parsed'],
  ['get.out', TABLE, 'names no pod'],
  ['prod/web/get.txt', TABLE, 'names no pod'],
  ['prod/pods.json.gz', 'x', 'is neither objects nor a log'],
  ['more.json', json({ kind: 'List', items: [bare(pod)] }), 'holds something with no kind'],
  ['more.json', json({ ...list('Pod'), metadata: { continue: 'abc' } }), 'is one page of a longer list'],
])('%s that is not read leaves no verdict, also once saved', async (path, text, why) => {
  const files = { ...HEALTHY, [path]: text };
  const first = await saved(files);
  for (const { report, unread } of [
    first,
    await explainFiles([folderOf(files)]),
    await diagnose({ recording: first.file }),
  ]) {
    expect([report.findings, unread]).toEqual([[], expect.stringContaining(`${path} ${why}`)]);
    expect(report.gaps).toContain(unread);
  }
});

test.each([
  ['secrets/pods.json', list('Pod', inNamespace('secrets', pod))],
  ['secrets/pods.json', [bare(inNamespace('secrets', pod))]],
  ['pods/secrets.json', [bare(inNamespace('secrets', pod))]],
  ['more.json', { kind: 'PodList', items: [{ ...pod, kind: '', apiVersion: '' }] }],
])('the pods in %s are read', async (path, content) => {
  const { report } = await saved({ ...HEALTHY, [path]: json(content) });
  expect(report.findings.map(({ cause }) => cause)).toEqual(['container.crash']);
});

test.each([
  ['prod/api-r2-x/logs.out', true, true],
  ['logs/api-r2-x_prod_main.log', true, true],
  ['logs/api-r2-x.log', false, true],
  ['logs/api-r2-x.log', true, false],
  ['stage/api-r2-x/logs.txt', true, false],
  ['stage/api-r2-x/logs.txt', false, false],
  ['prod/stage/api-r2-x/logs.txt', true, false],
])('%s, with a namesake in stage: %s, is the log of the pod in prod: %s', async (path, hasNamesake, isIts) => {
  const namesakes = hasNamesake ? [inNamespace('stage', k.pod('api-r2-x', k.running()))] : [];
  const { report } = await saved({ 'pods.json': json(list('Pod', pod, ...namesakes)), [path]: 'panic: no schema' });
  expect(json(report.findings).includes('no schema')).toBe(isIts);
});

test('a recording of a dump has no Secret, no value of one, and no spec of a custom resource', async () => {
  const metadata = { name: 'db', namespace: 'prod' };
  const { text } = await saved({
    'prod/pods.json': json(list('Pod', pod)),
    'prod/secrets.json': json(list('Secret', { metadata, data: { a: btoa('plum tree harbour') } })),
    'prod/toys.json': json({ apiVersion: 'example.org/v1', kind: 'Toy', metadata, spec: { login: 'fig-meadow' } }),
    'prod/api-r2-x/logs.txt': 'panic: no schema for plum tree harbour',
  });
  expect(text).toContain('no schema for [redacted');
  expect(text).not.toMatch(/plum tree|cGx1bS|fig-meadow|"kind": ?"Secret"/);
});

test('an empty list of nodes is whole', async () => {
  const { world } = await saved({ ...HEALTHY, 'nodes.json': json(list('Node')) });
  expect(world.covers('Node')).toBe(true);
});
