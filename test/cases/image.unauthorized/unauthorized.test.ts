import { expect, test } from 'vitest';
import { IMAGE, pulling, RESOLVE, testPullAnswers } from '../../harness/rules/images';
import * as k from '../../harness/rules/world';

const HEAD = 'Head "https://reg.example/v2/corp/api/manifests/7":';

testPullAnswers('image.unauthorized', [
  `${RESOLVE} pull access denied, repository does not exist or may require authorization`,
  `${RESOLVE} failed to authorize: failed to fetch anonymous token: unexpected status: 403 Forbidden`,
  `${RESOLVE} pulling from host reg.example failed with status code [manifests 7]: 401 Unauthorized`,
  `Error response from daemon: ${HEAD} no basic auth credentials`,
  'unable to retrieve auth token: invalid username/password: unknown: bad login',
  'repository corp/api not found: does not exist or no pull access',
]);

test('a refusal names the pull Secret that is missing', () => {
  const pod = pulling(`${RESOLVE} 401 Unauthorized`, { imagePullSecrets: [{ name: 'regcred' }] });
  const summary = (...names: string[]) =>
    k.diagnose([...k.stuck(), pod], { answers: [{ type: 'secret-names', namespace: k.NS, names }] }).first.summary;
  const refuses = `Registry reg.example refuses the pull of ${IMAGE}`;
  expect(summary('regcreds')).toBe(`${refuses}: pull Secret "regcred" does not exist; the nearest name is "regcreds".`);
  expect(summary('regcred')).toBe(`${refuses}.`);
});
