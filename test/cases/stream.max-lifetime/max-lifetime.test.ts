import { describe, expect, test } from 'vitest';
import { verdict, watches } from '../../harness/rules/stream-logs';
import { cut, probed } from '../../harness/rules/streams';
import { testWordings } from '../../harness/rules/text';

testWordings('warning stream.max-lifetime', {
  Envoy: ['[2024-04-12T08:00:00.120Z] "GET /api/v1/pods?watch=true HTTP/2" 200 UT 0 9120 15000 4 "-" "kubectl"'],
});

describe('a kubectl trace', () => {
  test('clean ends at one age are a timeout, or a lifetime if the watches were busy', () => {
    expect(verdict(...watches(20, 0, 400))).toEqual(['warning stream.idle-timeout likely 20']);
    expect(verdict(...watches(20, 7, 400))).toEqual(['warning stream.max-lifetime likely 20']);
  });
});

test('a fixed lifetime is not taken for an idle timeout when handshakes are slow', () => {
  const slow = { test: 'silent', connectMs: 0, sentMs: 900, headers: 0.92 };
  const busy = { test: 'busy', connectMs: 0, asked: 6, events: [4] };
  const streams = [cut(0, 5, slow), cut(0, 5, slow), cut(3, 5, slow), cut(8, 5, busy), cut(9, 5, busy)];
  expect(probed(streams).outline).toEqual(['error stream.max-lifetime']);
  const { outline, first } = probed(streams.slice(0, 4));
  expect([outline, first.certainty]).toEqual([['error stream.idle-timeout'], 'possible']);
});
