import { expect, test } from 'vitest';
import { parseInvocation } from '../../../src/cli/arguments';
import { withoutToken } from '../../../src/cli/flags';

const parse = (line: string) => parseInvocation(line.split(' ').filter(Boolean));

test.each([
  ['deploy/web', 'Deployment'],
  ['Deployments.apps/web', 'Deployment'],
  ['deployment.v1.apps web', 'Deployment'],
  ['sts/web', 'StatefulSet'],
])('%s is spelled as kubectl takes it', (target, kind) => {
  expect(parse(`rollout status ${target} -n=shop`)).toMatchObject({
    request: { named: [{ kind, name: 'web' }], namespace: 'shop' },
  });
});

test.each([
  ['', 'No command given'],
  ['diagnoze', 'Unknown command "diagnoze"'],
  ['diagnose web', 'Expected one KIND/NAME'],
  ['diagnose -A -n shop', 'not both'],
  ['explain --json --markdown', 'Give --json or --markdown, not both'],
  ['diagnose deploy/web -A', 'needs its namespace'],
  ['diagnose -n ../x', 'not a namespace name'],
  ['diagnose --save=', '--save needs a value'],
  ['diagnose --duration 5s', 'diagnose does not take --duration'],
  ['diagnose --since 30', '--since takes a time such as 90s or 5m, not "30"'],
  ['diagnose --since yesterday', '--since takes a time'],
  ['diagnose --since=-5m', '--since takes a time'],
  ['diagnose --since 0', '--since must be at least 1s'],
  ['diagnose --since 9999h', '--since may be at most 500h'],
  ['explain --since 5m', 'explain does not take --since'],
  ['probe --duration 20', 'takes a time such as 90s'],
  ['probe --duration 2h', 'from 3s to 60m'],
  ['rollout undo deploy/web', 'Unknown command "rollout undo"'],
  ['rollout status job/x', 'Cannot wait for kind "job"'],
  ['rollout status deploy/web --watch=no', 'takes true or false'],
  ['rollout status', 'takes KIND/NAME, a kind, -f or -k'],
  ['rollout status deploy/a b', 'Expected one KIND/NAME'],
  ['rollout status deploy/', 'Expected one KIND/NAME'],
  ['rollout status deploy/a -f a.yaml', 'Give -f or a kind, not both'],
  ['rollout status -k base -R', '-k cannot go with -f or -R'],
  ['rollout status -f - -f -', 'only once'],
  ['rollout status deploy --fail-after soon', '--fail-after takes a time'],
  ['diagnose -n --token=secret', /^--namespace needs a value$/],
  ['diagnose --tokn=secret', /^Unknown option '--tokn';/],
  ['diagnose --insecure-skip-tls-verify=', 'takes true or false'],
  ['diagnose -v loud', '-v takes a number'],
  ['explain --token x', 'explain does not take --token'],
  ['rollout status deploy/web --version', 'does not take --version'],
  ['rollout status deploy/web --fail-fast -w=false', 'cannot fail fast'],
  ['diagnose --recording a.json --as ann', 'takes no --as'],
  ['diagnose --wat', "Unknown option '--wat'"],
])('"%s" is refused: %s', (line, message) => {
  expect(() => parse(line)).toThrow(message);
});

test('rollout status takes kubectl’s flags', () => {
  expect(parse('rollout status deploy web -w --timeout=1m30s --revision 2')).toMatchObject({
    request: { watch: true, timeoutMs: 90_000, revision: 2 },
  });
  expect(parse('rollout status deploy/web -w=false')).toMatchObject({ request: { watch: false, timeoutMs: 0 } });
});

test('an empty name does not stand for every workload', () => {
  expect(() => parseInvocation(['rollout', 'status', 'deploy', ''])).toThrow('A name is empty');
});

test('of a flag that is given twice the last wins, even if it is empty', () => {
  expect(parse('-n a --context=x diagnose -nb --context=')).toMatchObject({
    request: { namespace: 'b', context: undefined },
  });
});

test.each([[['--token sesame']], [['--token', 'Bearer', 'sesame']], [['--token=', 'sesame']]])(
  'a slip in quoting %j does not print the token',
  (words) => {
    const args = ['rollout', 'status', 'deploy/web', ...words];
    expect(() => parseInvocation(args)).toThrow('sesame');
    expect(withoutToken('not "sesame"', args)).toBe('not "[redacted]"');
  },
);
