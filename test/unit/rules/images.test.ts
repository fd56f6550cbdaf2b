import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const IMAGE = 'reg.example/corp/api:7';
const RESOLVE = `failed to pull and unpack image "${IMAGE}": failed to resolve reference "${IMAGE}":`;
const HEAD = 'Head "https://reg.example/v2/corp/api/manifests/7":';
const pulling = (answer: string, spec = {}) =>
  k.pod('a', k.waiting('ErrImagePull', answer), { container: { image: IMAGE }, spec });

// As containerd, Docker and CRI-O pass on the answers of public registries. The lab has only containerd.
describe.each([
  ['unauthorized', `${RESOLVE} pull access denied, repository does not exist or may require authorization`],
  ['unauthorized', `${RESOLVE} failed to authorize: failed to fetch anonymous token: unexpected status: 403 Forbidden`],
  ['unauthorized', `${RESOLVE} pulling from host reg.example failed with status code [manifests 7]: 401 Unauthorized`],
  ['unauthorized', `Error response from daemon: ${HEAD} no basic auth credentials`],
  ['unauthorized', 'unable to retrieve auth token: invalid username/password: unknown: bad login'],
  ['unauthorized', 'repository corp/api not found: does not exist or no pull access'],
  ['not-found', `[rpc error: code = NotFound desc = ${RESOLVE} not found, failed to authorize: 401 Unauthorized]`],
  ['not-found', 'Error response from daemon: manifest for corp/unauthorized:7 not found: manifest unknown'],
  ['not-found', 'couldn\'t parse image name "corp/API": invalid reference format: repository name must be lowercase'],
  ['registry-unreachable', `${RESOLVE} failed to do request: ${HEAD} dial tcp: lookup reg.example: no such host`],
  [
    'registry-unreachable',
    `${RESOLVE} failed to authorize: failed to fetch anonymous token: dial tcp 192.0.2.9:443: i/o timeout`,
  ],
  [
    'registry-unreachable',
    `${RESOLVE} ${HEAD} tls: failed to verify certificate: x509: certificate signed by unknown authority`,
  ],
  ['registry-unreachable', `${RESOLVE} ${HEAD} x509: certificate has expired or is not yet valid`],
  ['registry-unreachable', `${RESOLVE} ${HEAD} http: server gave HTTP response to HTTPS client`],
  [
    'registry-unreachable',
    'pinging container registry reg.example: Get "https://reg.example/v2/": dial tcp 192.0.2.9:443: connect: connection refused',
  ],
  [
    'registry-unreachable',
    'Get https://reg.example/v2/: net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)',
  ],
  ['registry-unreachable', 'rpc error: code = Unknown desc = context deadline exceeded'],
  ['not-found', 'short-name "api" did not resolve to an alias and no unqualified-search registries are defined'],
  ['rate-limited', 'failed to copy: httpReadSeeker: failed open: unexpected status code: 429 Too Many Requests'],
  ['rate-limited', 'reading manifest 7 in reg.example/corp/api: toomanyrequests: Rate exceeded'],
  ['wrong-architecture', 'rpc error: code = NotFound desc = no match for platform in manifest: not found'],
  ['wrong-architecture', 'no matching manifest for linux/arm64/v8 in the manifest list entries'],
])('image.%s: %s', (cause, answer) => {
  test('live', () => expect(k.diagnose([...k.stuck(), pulling(answer)]).outline).toEqual(k.stalling(`image.${cause}`)));
  test('as a bare line', () =>
    expect(explain(`Failed to pull image "${IMAGE}": ${answer}`).outline).toEqual([`error image.${cause}`]));
});

test('a refusal names the pull Secret that is missing', () => {
  const pod = pulling(`${RESOLVE} 401 Unauthorized`, { imagePullSecrets: [{ name: 'regcred' }] });
  const summary = (...names: string[]) =>
    k.diagnose([...k.stuck(), pod], { answers: [{ type: 'secret-names', namespace: k.NS, names }] }).first.summary;
  const refuses = `Registry reg.example refuses the pull of ${IMAGE}`;
  expect(summary('regcreds')).toBe(`${refuses}: pull Secret "regcred" does not exist; the nearest name is "regcreds".`);
  expect(summary('regcred')).toBe(`${refuses}.`);
});

test('a row’s ErrImagePull does not outdate the answer in an event', () => {
  const { outline } = explain(
    'web   0/1   ErrImagePull   0   2m',
    `20s   Warning   Failed   pod/web   Failed to pull image "${IMAGE}": manifest unknown`,
  );
  expect(outline).toEqual(['error image.not-found Pod/web', '→ error rollout.stalled Pod/web']);
});

test.each([
  ['web   0/1   ImagePullBackOff   0   2m', 'error rollout.stalled Pod/web'],
  ['Back-off pulling image "corp/api:7"', 'error rollout.stalled'],
  ['  Warning  Failed  5s (x2 over 19s)  kubelet  Error: ImagePullBackOff', 'error rollout.stalled'],
])('%s says what to fetch', (line, finding) => {
  const { outline, findings } = explain(line);
  expect(outline).toEqual([finding]);
  expect(findings[0].toSettle).toMatch(/"Failed to pull image" event: kubectl describe pod/);
});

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
