import { describe, expect, test } from 'vitest';
import { trace, verdict } from '../../harness/rules/stream-logs';
import { explain } from '../../harness/rules/text';

describe('curl', () => {
  test('a bare watch cut at 60 s gets an edit, and then a proxy as the alternative', () => {
    const lines = trace('watch&labelSelector=a', 60);
    expect(verdict(...lines)).toEqual(['error stream.bare-watch likely 60']);
    expect(explain(...lines).findings[0].fixes).toMatchObject([
      { edit: { origin: { line: 1 }, find: '?watch', replace: '?watch=true' } },
      { title: expect.stringContaining('idle timeout') },
    ]);
  });
});
