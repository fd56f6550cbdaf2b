import { describe, expect, test } from 'vitest';
import { explain } from './text';
import * as k from './world';

export const IMAGE = 'reg.example/corp/api:7';

export const RESOLVE = `failed to pull and unpack image "${IMAGE}": failed to resolve reference "${IMAGE}":`;

export const pulling = (answer: string, spec = {}) =>
  k.pod('a', k.waiting('ErrImagePull', answer), { container: { image: IMAGE }, spec });

// As containerd, Docker and CRI-O pass on the answers of public registries. The lab has only containerd.
/** Tests each answer in a pod and as a bare line. */
export function testPullAnswers(cause: string, cases: string[]) {
  describe.each(cases)('%s', (answer) => {
    test('live', () => expect(k.diagnose([...k.stuck(), pulling(answer)]).outline).toEqual(k.stalling(cause)));
    test('as a bare line', () =>
      expect(explain(`Failed to pull image "${IMAGE}": ${answer}`).outline).toEqual([`error ${cause}`]));
  });
}
