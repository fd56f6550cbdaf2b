import { expect, test } from 'vitest';
import { parseInvocation } from '../../src/cli/arguments';

const parse = (line: string) => parseInvocation(line.split(' ').filter(Boolean));

test.each([
  ['deploy/web', 'Deployment'],
  ['Deployments.apps/web', 'Deployment'],
  ['deployment.v1.apps web', 'Deployment'],
  ['sts/web', 'StatefulSet'],
  ['cj/web', 'CronJob'],
  ['po/web', 'Pod'],
])('%s is spelled as kubectl takes it', (target, kind) => {
  expect(parse(`diagnose ${target} -n=shop`)).toMatchObject({
    request: { target: { kind, name: 'web' }, namespace: 'shop' },
  });
});

test.each([
  ['', 'No command given'],
  ['diagnoze', 'Unknown command "diagnoze"'],
  ['diagnose web', 'Expected one KIND/NAME'],
  ['diagnose secret/web', 'Cannot diagnose kind "secret"'],
  ['diagnose -A -n shop', 'not both'],
  ['diagnose deploy/web -A', 'needs its namespace'],
  ['diagnose -n ../x', 'not a namespace name'],
  ['diagnose --context=', '--context needs a value'],
  ['diagnose --wat', "Unknown option '--wat'"],
])('"%s" is refused: %s', (line, message) => {
  expect(() => parse(line)).toThrow(message);
});
