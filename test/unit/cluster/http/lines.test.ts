import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../../../../src/cluster/http/lines';

test('chunking changes nothing, even inside a character, and half a line is never handed out', () => {
  const bytes = Buffer.from('{"a":"é☸"}\n{"b":2}\n\n{"half":');
  const property = fc.property(fc.uniqueArray(fc.nat(bytes.length)), (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b), bytes.length];
    const splitter = new LineSplitter('/pods');
    expect(edges.slice(1).flatMap((end, i) => splitter.push(bytes.subarray(edges[i], end)))).toEqual([
      '{"a":"é☸"}',
      '{"b":2}',
    ]);
  });
  fc.assert(property, { seed: 7 });
});

test('an endless line meets the limit', () => {
  expect(() => new LineSplitter('/pods').push(Buffer.alloc(17 * 2 ** 20, 'x'))).toThrow('larger than 16 MiB');
});
