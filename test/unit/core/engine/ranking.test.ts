import { describe, expect, test } from 'vitest';
import { cut } from '../../../harness/rules/streams';
import * as k from '../../../harness/rules/world';

describe('the explorer’s own watches', () => {
  test('a broken workload comes before a fault of the view', () => {
    const streams = [cut(0, 60), cut(60, 60), cut(120, 60)];
    const { outline } = k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(1)))], { streams });
    expect(outline).toEqual([...k.stalling('container.crash'), 'error stream.idle-timeout']);
  });
});
