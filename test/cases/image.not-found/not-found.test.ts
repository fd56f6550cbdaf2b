import { describe, expect, test } from 'vitest';
import { IMAGE, RESOLVE, testPullAnswers } from '../../harness/rules/images';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const OUT_OF_MEMORY = k.crashLooping(k.exited(137, { reason: 'OOMKilled' }));

test('there is no rolling back to a revision whose pods crash too', () => {
  const titlesWith = (state: object, ...before: string[]) => {
    const { outline, findings } = k.diagnose([
      k.deployment(),
      k.replicaSet(1, 1),
      k.replicaSet(2, 0, { image: 'corp/api:8' }),
      k.pod('old', state, { revision: 1 }),
      k.pod('new', k.waiting('ErrImagePull', 'corp/api:8: not found'), { container: { image: 'corp/api:8' } }),
    ]);
    expect(outline).toEqual([...before, ...k.stalling('image.not-found')]);
    return findings[before.length].fixes.map(({ title }) => title);
  };
  expect(titlesWith(k.running())).toContain('Roll back to revision 1');
  expect(
    titlesWith({ ...OUT_OF_MEMORY, ...k.running(1), restartCount: 5 }, 'error container.oom-killed Deployment/api'),
  ).not.toContain('Roll back to revision 1');
});

testPullAnswers('image.not-found', [
  `[rpc error: code = NotFound desc = ${RESOLVE} not found, failed to authorize: 401 Unauthorized]`,
  'Error response from daemon: manifest for corp/unauthorized:7 not found: manifest unknown',
  'couldn\'t parse image name "corp/API": invalid reference format: repository name must be lowercase',
  'short-name "api" did not resolve to an alias and no unqualified-search registries are defined',
]);

test('a row’s ErrImagePull does not outdate the answer in an event', () => {
  const { outline } = explain(
    'web   0/1   ErrImagePull   0   2m',
    `20s   Warning   Failed   pod/web   Failed to pull image "${IMAGE}": manifest unknown`,
  );
  expect(outline).toEqual(['error image.not-found Pod/web', '→ error rollout.stalled Pod/web']);
});

describe('image.not-found', () => {
  const backingOff = k.pod('a', k.waiting('ImagePullBackOff', 'Back-off pulling image "corp/api:7"'));
  const answer = (text: string, options = {}) =>
    k.event(backingOff, 'Failed', `Failed to pull image "corp/api:7": ${text}`, { container: 'main', ...options });

  // The runtimes' own wordings: containerd, Docker, CRI-O, and Harbor behind Docker.
  test.each([
    'rpc error: code = NotFound desc = failed to resolve reference "docker.io/corp/api:7": docker.io/corp/api:7: not found',
    'Error response from daemon: manifest for corp/api:7 not found: manifest unknown: manifest unknown',
    'reading manifest 7 in quay.io/corp/api: name unknown: repository name not known to registry',
    'Error response from daemon: unknown: artifact corp/api:7 not found',
  ])('takes the answer %s', (text) => {
    const { outline, first } = k.diagnose([...k.stuck(), backingOff, answer(text)]);
    expect(outline).toEqual(k.stalling('image.not-found'));
    expect(first.brief).toBe('image not found: api:7');
  });

  test.each([
    'failed to register layer: archive/tar: invalid tar header',
    'rpc error: code = NotFound desc = failed to unpack image: content digest sha256:0a1b: not found',
  ])('leaves "%s" as a stall that quotes it', (text) => {
    const { outline, evidence } = k.diagnose([
      ...k.stuck(),
      backingOff,
      answer('manifest unknown', { at: 900 }),
      answer(text),
    ]);
    expect(outline).toEqual(['error rollout.stalled Deployment/api']);
    expect(evidence?.[0]).toContain(text);
  });

  test('is history once the container runs', () => {
    expect(k.diagnose([...k.settled(), k.pod('a', k.running()), answer('manifest unknown')]).outline).toEqual([]);
  });
});
