import { describe, expect, test } from 'vitest';
import { caller, CRASHING, hearing, REFUSED, server, service } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const killed = () => server('db', { state: k.crashLooping(k.exited(137, { reason: 'OOMKilled' })) });

describe('an empty Service', () => {
  test('adds nothing while nobody calls it', () => {
    expect(k.diagnose([service('db'), killed()]).outline).toEqual(['error container.oom-killed Deployment/db']);
  });

  test('is the root where it selects nothing at all', () => {
    expect(hearing([caller(CRASHING), service('db')], REFUSED).outline).toEqual([
      'error service.no-endpoints Service/db',
      '→ error container.dependency-unreachable Deployment/api',
      '→ → error container.crash Deployment/api',
    ]);
  });

  test('is shown by a proxy’s complaint', () => {
    expect(
      explain('W0301 12:00:00.000000 7 controller.go:1112] Service "prod/db" does not have any active Endpoint.')
        .outline,
    ).toEqual(['warning service.no-endpoints Service/db']);
  });
});
