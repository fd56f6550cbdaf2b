import { describe, expect, test } from 'vitest';
import { answer, verdict } from '../../harness/rules/stream-logs';
import { explain } from '../../harness/rules/text';

describe('a kubectl trace', () => {
  test.each([
    ['until the PING', 12, 30_001, ['warning stream.http2-stall likely 30']],
    ['past the PING', 12, 61_000, ['warning stream.buffered possible 61']],
    ['by a server that is slow at everything', 7000, 8000, []],
    ['briefly', 12, 900, []],
  ])('headers held %s', (_, listMs, watchMs, expected) => {
    expect(verdict(answer(0, 'limit=500', listMs), answer(70, 'timeoutSeconds=400&watch=true', watchMs))).toEqual(
      expected,
    );
  });
});

describe('a rollout status beside a proxy’s configuration', () => {
  const [command, config] = [
    '$ kubectl -n till rollout status deploy/till',
    ['$ cat nginx.conf', 'listen 443 ssl http2;'],
  ];

  test('is a lead if it has no output', () => {
    expect(verdict(command, ...config)).toEqual(['info stream.http2-stall possible']);
    expect(explain(command, ...config).findings[0].toSettle).toContain('watchglass probe');
  });

  test('is nothing with output, or without the configuration', () => {
    expect(verdict(command, 'deployment "till" successfully rolled out', ...config)).toEqual([]);
    expect(verdict(command)).toEqual([]);
  });
});
