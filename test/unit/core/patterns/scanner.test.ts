import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteDecoder } from '../../../../src/app/text/decoder';
import { Scanner } from '../../../../src/core/patterns/scanner';

const SEEDED = { seed: 20261225, numRuns: 500 };
const spelled = (letters: string, minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...letters.split('')), minLength, maxLength });

test('the scanner finds the phrases that a plain search finds', () => {
  fc.assert(
    fc.property(fc.uniqueArray(spelled('abc', 2, 7), { minLength: 1 }), spelled('abcABé ', 0, 40), (phrases, text) => {
      const found = new Scanner(phrases.map((phrase) => [phrase, phrase])).scan(text) ?? [];
      expect(found.sort()).toEqual(phrases.filter((phrase) => text.toLowerCase().includes(phrase)).sort());
    }),
    SEEDED,
  );
});

test('a phrase is found wherever it lies in a text longer than the scanner’s buffer', () => {
  const scanner = new Scanner([['needle', true]]);
  const places = [32_768, 65_536].flatMap((edge) => Array.from({ length: 16 }, (_, index) => edge - 8 + index));
  expect(places.filter((at) => !scanner.scan(`${'x'.repeat(at)}needle${'x'.repeat(70_000)}`))).toEqual([]);
});

test('UTF-8 is decoded alike wherever it is cut, broken or not', () => {
  const encoded = (text: string) => [...new TextEncoder().encode(text)];
  const piece = fc.constantFrom(...['a', 'é', '€', '😀', '\ufeff'].map(encoded), [0xe2], [0x82], [0xf0, 0x9f]);
  fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 1, max: 5 }), (pieces, size) => {
      const [start, rest] = [Uint8Array.from(encoded(`\ufeff${'x'.repeat(5000)}`)), Uint8Array.from(pieces.flat())];
      const decoder = new ByteDecoder('text');
      let text = decoder.push(start);
      for (let at = 0; at < rest.length; at += size) text += decoder.push(rest.subarray(at, at + size));
      expect(text + decoder.end()).toBe(new TextDecoder().decode(Uint8Array.from([...start, ...rest])));
    }),
    SEEDED,
  );
});
