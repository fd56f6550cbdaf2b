import { describe, expect, test } from 'vitest';
import { dying } from '../../harness/rules/containers';
import * as k from '../../harness/rules/world';

const crash = k.stalling('container.crash');

describe('container.port-in-use', () => {
  const containers = [{ name: 'main' }, { name: 'proxy', ports: [{ containerPort: 8080 }] }];

  test.each([
    ['listen tcp :8080: bind: address already in use'],
    ['Error: listen EADDRINUSE: address already in use :::8080'],
    [
      'nginx: [emerg] bind() to 0.0.0.0:8080 failed (98: Address already in use)',
      'nginx: [emerg] still could not bind()',
    ],
    [
      'APPLICATION FAILED TO START',
      '',
      'Description:',
      '',
      'Web server failed to start. Port 8080 was already in use.',
    ],
    ["OSError: [Errno 98] error while attempting to bind on address ('0.0.0.0', 8080): address already in use"],
    [
      '1:M 01 Mar 2026 10:00:00.000 # Could not create server TCP listening socket *:8080: bind: Address in use',
      '1:M 01 Mar 2026 10:00:00.000 # Failed listening on port 8080 (TCP), aborting.',
    ],
  ])('%s', (...lines) => {
    const { outline, first } = dying(lines, { spec: { containers } });
    expect([outline, first.brief]).toEqual([k.stalling('container.port-in-use'), 'port 8080 is taken by proxy']);
  });

  test('is not a bind that worked on a later try', () => {
    expect(dying(['bind :8080: address already in use', 'listening on :8080', 'FATAL no licence']).outline).toEqual(
      crash,
    );
  });
});
