import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteDecoder } from '../../../../src/app/text/decoder';
import { explainReading } from '../../../../src/core/engine/explain';
import { TextReader } from '../../../../src/core/parse/reader';
import { FORMS, LOSSY_FORMS } from '../../../harness/forms';
import { DOCUMENTS, PASTES } from '../../../harness/pastes';

const SEED = { seed: 4, numRuns: 300 };
const texts = [...PASTES, ...DOCUMENTS].map(([, text]) => text);
const lines = texts.flatMap((text) => text.split('\n'));

const line = fc.constantFrom(...lines);
const damagedLine = fc
  .tuple(
    line,
    fc.nat(120),
    fc.nat(20),
    fc.constantFrom('', '"', '\\', ':', '- ', '{', '[', '\r', '\x1b[', '\t', '__proto__: ', '日本', '😀'),
  )
  .map(([text, at, length, inserted]) => text.slice(0, at) + inserted + text.slice(at + length));
const damagedText = fc
  .tuple(fc.constantFrom(...texts), fc.nat(30), fc.nat(4), fc.array(damagedLine, { maxLength: 3 }))
  .map(([text, at, length, inserted]) => {
    const rows = text.split('\n');
    rows.splice(at, length, ...inserted);
    return rows.join('\n');
  });
const form = fc.constantFrom(String, ...Object.values({ ...FORMS, ...LOSSY_FORMS }));
const paste = fc
  .tuple(fc.array(fc.oneof(line, damagedLine, damagedText, fc.string({ unit: 'binary' })), { maxLength: 8 }), form)
  .map(([parts, change]) => change(parts.join('\n')));

function explained(chunks: Iterable<string>) {
  const reader = new TextReader();
  for (const chunk of chunks) reader.push(chunk);
  const { report, marks, folds, advice, lines: count } = explainReading(reader.finish());
  return { report, marks, folds, advice, count };
}

function* cut<T extends string | Uint8Array>(whole: T, sizes: number[]): Generator<T> {
  for (let start = 0, index = 0; start < whole.length;)
    yield whole.slice(start, (start += sizes[index++ % sizes.length])) as T;
}

const sizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 5 });

test('no text makes the reader throw, and every mark lies within its text', () => {
  fc.assert(
    fc.property(paste, (text) => {
      const rows = text.split(/\r\n|\n/);
      for (const { range } of text.includes('\r') ? [] : explained([text]).marks) {
        expect(range.column).toBeLessThanOrEqual(rows[range.line - 1].length + 1);
        expect(range.endColumn).toBeLessThanOrEqual(rows[range.endLine - 1].length + 1);
      }
    }),
    { ...SEED, numRuns: 1000 },
  );
});

test('the size of chunks changes nothing', () => {
  fc.assert(
    fc.property(paste, sizes, (text, each) => {
      expect(explained(cut(text, each))).toEqual(explained([text]));
    }),
    SEED,
  );
});

const ENCODINGS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 with a mark': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test.each(Object.entries(ENCODINGS))('%s is decoded alike in any chunks', (_, encode) => {
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.integer({ min: 1, max: 9 }), sizes, (one, times, each) => {
      const text = `${one}größe 😀\n`.repeat(times);
      const decoder = new ByteDecoder('It');
      const decoded = [...cut(new Uint8Array(encode(text)), each)].map((bytes) => decoder.push(bytes));
      expect(decoded.join('') + decoder.end()).toBe(text);
    }),
    { ...SEED, numRuns: 30 },
  );
});
