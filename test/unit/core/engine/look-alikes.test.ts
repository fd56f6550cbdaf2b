// Texts that resemble a fault's, and faults that the same text shows fixed.
import { expect, test } from 'vitest';
import { DOCUMENTS } from '../../../harness/pastes';
import { explain } from '../../../harness/rules/text';

const QUOTA = 'pods "till-0" is forbidden: exceeded quota: team, requested: pods=1, used: pods=4, limited: pods=4';

test.each([
  'WARN metrics service port not found in config, using default 9090',
  'DEBUG router: endpoints not found for api/v2, falling back to v1',
  'INFO ldap: no servers found for dc1/site-a, using the default',
  'INFO mailfilter drop: Policy denied for sender bob',
  'level=debug msg="mounting \\"/var/lib/data\\" to rootfs at \\"/data\\""',
  "DEBUG getaddrinfo(host='db.shop.svc.cluster.local', port=5432) -> 10.96.3.4",
])('a program’s own words are no fault of the cluster: %s', (line) => {
  expect(explain(line).outline).toEqual([]);
});

test.each([
  ['api.unreachable', 'apiserver: Stopped', 'apiserver: Running'],
  ['api.cert-expired', 'apiserver   Mar 01, 2026 10:00 UTC   <invalid>', 'Done renewing certificates.'],
  [
    'api.unauthorized',
    'could not find a JWS signature in the cluster-info ConfigMap for token ID "abcdef"',
    'This node has joined the cluster:',
  ],
])('%s is history once the text shows it fixed', (cause, fault, fixed) => {
  expect(explain(fault, fixed).outline).toEqual([`info ${cause}`]);
  expect(explain(fixed, fault).outline).toEqual([`error ${cause}`]);
});

test('tab-separated fields before a time are no CI job’s name', () => {
  expect(explain(`FailedCreate\t${QUOTA}\t2026-03-01T10:00:00Z`).outline).toEqual(['error admission.quota']);
});

test.each(['postgres://app:ab|Zq9hunter2x@db/x', 'password=ab|Zq9hunter2x'])(
  'a secret with a bar is masked in a Markdown table: %s',
  (secret) => {
    const { findings } = explain(`| E | x | ${QUOTA} ${secret} |`);
    expect(findings[0].evidence[0].text).toContain('[redacted]');
    expect(JSON.stringify(findings)).not.toContain('hunter2');
  },
);

test.each(['{code}', '</code>', 'x```'])('a value that ends in %s does not end its object', (mark) => {
  const [, yaml] = DOCUMENTS.find(([, text]) => /^metadata:$/m.test(text))!;
  const marked = yaml.replace(/^metadata:$/m, `metadata:\n  generateName: https://example.com/a ${mark}`);
  expect(explain(marked).outline).toEqual(explain(yaml).outline);
});
