import fc from 'fast-check';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { excerptOf } from '../../../../src/app/text/excerpt';
import { TextService } from '../../../../src/app/text/service';
import { pointAfter, shiftOf } from '../../../../src/extension/text/shift';
import { QUOTA_REFUSAL, routineLog } from '../../../harness/logs';

const seeded = { seed: 4, numRuns: 200 };

async function* inChunks(text: string, length: number) {
  for (let from = 0; from < text.length; from += length) yield text.slice(from, from + length);
}

function pointAt(text: string, offset: number) {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

test('a point outside an edit stays with its character', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n'), maxLength: 8 });
  fc.assert(
    fc.property(text, text, text, text, fc.boolean(), (head, removed, added, tail, isInHead) => {
      const withStar = (middle: string) => (isInHead ? [`${tail}*${head}`, middle, ''] : [head, middle, `${tail}*`]);
      const [before, after] = [withStar(removed).join(''), withStar(added).join('')];
      const start = withStar('')[0].length;
      const range = { start: pointAt(before, start), end: pointAt(before, start + removed.length) };
      const moved = pointAfter(pointAt(before, before.indexOf('*')), shiftOf({ range, text: added }));
      expect(moved).toEqual(pointAt(after, after.indexOf('*')));
    }),
    seeded,
  );
});

test('an excerpt is the lines around one, however the file is cut into chunks', async () => {
  const lines = Array.from({ length: 500 }, (_, index) => `line ${index + 1}`);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 5, max: 900 }), async (line, length) => {
      const firstLine = Math.max(1, line - 200);
      expect(await excerptOf(inChunks(lines.join('\r\n'), length), line)).toEqual({
        firstLine,
        lines: lines.slice(firstLine - 1, line + 200),
      });
    }),
    seeded,
  );
});

test('an excerpt cuts a long line, keeps a carriage return from adding one, and says when its line is gone', async () => {
  const text = `${'x'.repeat(1e6)}\n10%\r100%\n`;
  expect((await excerptOf(inChunks(text, 4096), 2)).lines).toEqual([`${'x'.repeat(4999)}…`, '10% 100%']);
  await expect(excerptOf(inChunks(text, 4096), 3)).rejects.toThrow('no longer has a line 3');
});

test('scans that are interleaved stay apart, and a selection keeps its lines', () => {
  const service = new TextService(() => {});
  service.begin(1, 'selection', 40);
  service.begin(2, 'quiet', 1);
  service.push(1, `first\n${QUOTA_REFUSAL.slice(0, 120)}`);
  service.push(2, routineLog(1000));
  service.push(1, QUOTA_REFUSAL.slice(120));
  expect(service.finish(1).marks.map(({ role, range }) => [role, range.line])).toEqual([['cause', 41]]);
  expect(service.finish(2)).toMatchObject({ marks: [], explanation: { health: 'unknown', chains: [] } });
});

test('a document of binary data, a missing file and a cancelled scan each end in an error', async () => {
  const service = new TextService(() => {});
  service.begin(1, 'core', 1);
  expect(() => service.push(1, '\x7fELF\x02\x01\x01\x03\x10\x05'.repeat(9))).toThrow('core is binary data');
  await expect(service.scanFile(2, '/no/such.log')).rejects.toThrow('Cannot read /no/such.log: no such file');
  const scan = service.scanFile(3, import.meta.filename);
  service.cancel(3);
  await expect(scan).rejects.toThrow('aborted');
});

test('a gzipped log is scanned and excerpted, and a truncated one is refused', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'wg-gzip-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [service, file] = [new TextService(() => {}), join(folder, 'mill.log.2.gz')];
  const packed = gzipSync(`first\n${QUOTA_REFUSAL}\n`);
  writeFileSync(file, packed);
  expect((await service.scanFile(1, file)).marks.map(({ range }) => range.line)).toEqual([2]);
  expect((await service.excerpt(file, 2)).lines).toEqual(['first', QUOTA_REFUSAL]);
  writeFileSync(file, packed.subarray(0, 40));
  await expect(service.scanFile(2, file)).rejects.toThrow('it is not whole gzip data');
});
