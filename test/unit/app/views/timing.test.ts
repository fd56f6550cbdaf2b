import { expect, test } from 'vitest';
import { routeTiming } from '../../../../src/app/views/timing';
import type { StreamRecord } from '../../../../src/core/model/stream';
import { legendOf } from '../../../../src/webview/legend';
import { cut, probed, stream } from '../../../harness/rules/streams';

const drawn = (...streams: StreamRecord[]) =>
  routeTiming(probed(streams, { protocols: ['http/1.1'] }).diagnosis, 'ctx');
const quiet = { test: 'silent' };
const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];

test('a healthy verdict gives its seconds as the length of the test, and not as a limit', () => {
  const answered = stream({ test: 'headers', asked: 3 });
  expect(drawn(answered, stream({ ...quiet, asked: 66 })).verdict).toBe(
    'Watches are healthy: they stayed open for the whole 65 s test.',
  );
  expect(drawn(answered, stream({ ...quiet, asked: 8 })).verdict).toBe(
    'Incomplete: no fault in the first 8 s. Longer watches were not tested.',
  );
});

test.each([
  ['stream.backend-restart', EIGHT.map((index) => cut(3 * index, 40 - 3 * index, quiet))],
  ['stream.cut', EIGHT.map((index) => cut(0, 5 + 4 * index, quiet))],
])('%s draws as many watches as it counts', (cause, streams) => {
  const [{ verdict, title, lanes }, ...others] = drawn(...streams).groups;
  expect([verdict?.cause, title, lanes.length, others]).toEqual([cause, expect.stringMatching(/^8 watches/), 8, []]);
});

test('a legend has the shapes that are drawn, and explains each term that is used', () => {
  const legend = (more: object) =>
    legendOf(drawn(stream({ ...quiet, ...more })).groups[0]).map(({ name, meaning }) =>
      meaning ? `${name}: …` : name,
    );
  const plain = ['waiting', 'first answer', 'open'];
  expect(legend({})).toEqual(plain);
  expect(legend({ test: 'pinged' })).toEqual([...plain, 'PING: …']);
  const marks = ['bookmark', 'goaway'].map((type) => ({ type, atMs: 1000 }));
  expect(legend({ marks })).toEqual([...plain, 'bookmark: …', 'GOAWAY: …']);
});
