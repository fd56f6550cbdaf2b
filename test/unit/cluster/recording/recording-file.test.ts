import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { diagnose } from '../../../../src/app/diagnose';
import { readRecording } from '../../../../src/cluster/recording/recording-file';
import { outline } from '../../../harness/cli';
import { scenarios } from '../../../harness/scenarios/all';
import { PASSWORD } from '../../../harness/scenarios/crash';
import { STREAM_INCIDENTS } from '../../../harness/scenarios/stream-incidents';

const DEMO = 'media/demo.json.gz';
/** Saved by the first release. Never regenerate it: every later release must open it whole. */
const FORMAT_1 = 'test/fixtures/recording-format-1.json.gz';
const gzipped = readFileSync(FORMAT_1);
const json = gunzipSync(gzipped).toString();
const folder = mkdtempSync(join(tmpdir(), 'watchglass-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content: string | Buffer): string {
  const file = join(folder, `${readdirSync(folder).length}.json`);
  writeFileSync(file, content);
  return file;
}
const outlineOf = async (request: object) => outline((await diagnose(request)).report.findings);

test('the demo gives the findings of the scenarios that it was recorded from, and holds no secret', async () => {
  const expected = scenarios.flatMap(({ demoNamespace, findings }) => (demoNamespace ? findings : []));
  expect((await outlineOf({ recording: DEMO })).sort()).toEqual(
    [...expected, ...Object.values(STREAM_INCIDENTS)].sort(),
  );
  expect(gunzipSync(readFileSync(DEMO)).toString()).not.toContain(PASSWORD);
});

test('a recording of format 1 opens whole', async () => {
  expect(await readRecording(FORMAT_1)).toMatchObject(JSON.parse(json));
  expect(await outlineOf({ recording: FORMAT_1, target: { kind: 'Deployment', name: 'checkout' } })).toEqual([
    'error container.crash Deployment/checkout',
    '→ error rollout.stalled Deployment/checkout',
    'error stream.http2-stall',
  ]);
});

test.each([
  ['plain', json],
  ['with a BOM and CRLF', `\ufeff${JSON.stringify(JSON.parse(json), null, 1).replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${json}`, 'utf16le')],
])('it opens %s', async (_, content) => {
  expect(await outlineOf({ recording: saved(content) })).toEqual(await outlineOf({ recording: FORMAT_1 }));
});

test.each([
  ['it is cut short', gzipped.subarray(0, 900)],
  ['it is damaged or cut short', json.slice(0, 900)],
  ['it is not a Watchglass recording', '{"kind":"Pod"}'],
  ['it is not a Watchglass recording', ''],
  ['it has format 2, and this Watchglass reads up to 1', json.replace('"version":1', '"version":2')],
  ['it is damaged at coverage.0.state', json.replace('"state":"complete"', '"state":7')],
])('a bad file is refused: %s', async (message, content) => {
  await expect(readRecording(saved(content))).rejects.toThrow(message);
});

test('a name that the recording lacks is an error, not health', async () => {
  await expect(diagnose({ recording: FORMAT_1, namespace: 'shpo' })).rejects.toThrow('no namespace "shpo"');
  await expect(diagnose({ recording: FORMAT_1, target: { kind: 'Job', name: 'x' } })).rejects.toThrow('no Job "x"');
});

test('a save that fails says why, and leaves nothing behind', async () => {
  const before = readdirSync(tmpdir()).filter((name) => name.startsWith(`${folder.split('/').at(-1)}.`));
  await expect(diagnose({ recording: FORMAT_1, save: folder })).rejects.toThrow('it is a folder');
  expect(readdirSync(tmpdir()).filter((name) => name.startsWith(`${folder.split('/').at(-1)}.`))).toEqual(before);
});
