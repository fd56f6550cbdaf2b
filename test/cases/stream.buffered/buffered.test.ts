import { describe, expect, test } from 'vitest';
import { clock, PODS, verdict } from '../../harness/rules/stream-logs';
import { probed, stream } from '../../harness/rules/streams';

describe('curl', () => {
  test.each([
    ['on time', 0, 12, []],
    ['early', 0, 5, ['warning stream.cut confirmed 5']],
    ['with its headers', 12, 12, ['warning stream.buffered likely 12']],
  ])('a clean end %s', (_, headersAt, endAt, expected) => {
    const lines = [
      `${clock(0)} > GET ${PODS}?watch=true&timeoutSeconds=12 HTTP/1.1`,
      `${clock(headersAt)} < HTTP/1.1 200 OK`,
      `${clock(endAt)} * Connection #0 to host k.example.com left intact`,
    ];
    expect(verdict(...lines)).toEqual(expected);
  });
});

describe('a hold', () => {
  const late = { test: 'headers', asked: 3, headers: 3 };
  test('is what arrives with the end', () => {
    expect(probed([stream(late)]).outline).toEqual(['error stream.buffered']);
  });

  test.each([
    ['a server that was slow to start the watch', { age: 6 }],
    ['a pause of our own', { lagMs: 2900 }],
  ])('is not %s', (_, more) => {
    expect(probed([stream({ ...late, ...more })]).outline).toEqual([]);
  });
});
