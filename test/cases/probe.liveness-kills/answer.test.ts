import { expect, test } from 'vitest';
import { eventRow, explain } from '../../harness/rules/text';

test('the status code is given, though the probe was refused since', () => {
  const { outline, findings } = explain(
    eventRow('Unhealthy', 9, 'Liveness probe failed: HTTP probe failed with statuscode: 401'),
    eventRow('Unhealthy', 2, 'Liveness probe failed: dial tcp 10.1.0.4:80: connect: connection refused'),
    eventRow('Killing', 3, 'Container failed liveness probe, will be restarted', 'Normal'),
  );
  expect(outline).toEqual(['error probe.liveness-kills']);
  expect(findings[0]?.summary).toContain('answers 401');
});
