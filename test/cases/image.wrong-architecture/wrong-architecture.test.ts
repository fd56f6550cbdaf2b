import { describe, expect, test } from 'vitest';
import { testPullAnswers } from '../../harness/rules/images';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

testPullAnswers('image.wrong-architecture', [
  'rpc error: code = NotFound desc = no match for platform in manifest: not found',
  'no matching manifest for linux/arm64/v8 in the manifest list entries',
]);

describe('exec format error', () => {
  const answers = [k.logOf('a', 'exec /app/server: exec format error')];

  test('takes the place of the crash', () => {
    const { outline } = k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(255)))], { answers });
    expect(outline).toEqual(k.stalling('image.wrong-architecture'));
    expect(explain('standard_init_linux.go:228: exec user process caused: exec format error').outline).toEqual([
      'error image.wrong-architecture',
    ]);
  });

  test('is nothing in a pod that runs, or of a kernel module', () => {
    expect(k.diagnose([...k.settled(), k.pod('a', k.running())], { answers }).outline).toEqual([]);
    expect(explain("modprobe: could not insert 'x': Exec format error").outline).toEqual([]);
  });
});
