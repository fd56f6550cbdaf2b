import { expect, test } from 'vitest';
import { summarize } from '../../../src/core/kinds/summarize';
import { refused, testRefusals } from '../../harness/rules/admission';
import * as k from '../../harness/rules/world';

const NO_ACCOUNT = 'error looking up service account prod/api: serviceaccount "api" not found';

testRefusals('admission.missing-service-account', [[NO_ACCOUNT, /^ServiceAccount "api" does not exist in prod\.$/]]);

test('a ServiceAccount that exists now is only a wait', () => {
  const facts = [summarize(k.object('ServiceAccount', 'api', {}, {}))!];
  const { outline } = k.diagnose(refused(NO_ACCOUNT), {
    answers: [{ type: 'list', kind: 'ServiceAccount', namespace: k.NS, facts }],
  });
  expect(outline).toEqual(['info admission.missing-service-account Deployment/api']);
});
