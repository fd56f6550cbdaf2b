import { describe, expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

describe('rollout.scaled-to-zero', () => {
  const idle = [
    k.object('Deployment', 'db', { replicas: 0, template: { metadata: { labels: { app: 'db' } } } }, {}),
    k.object('Service', 'db', { clusterIP: '10.96.0.7', selector: { app: 'db' }, ports: [{ port: 5432 }] }, {}),
  ];
  const caller = (state: object) =>
    k.pod('a', state, { container: { env: [{ name: 'DB', value: 'pg://db:5432/x' }] } });

  test('is info while its callers are well', () => {
    const { outline } = k.diagnose([...idle, ...k.settled(), caller(k.running())]);
    expect(outline).toEqual(['info rollout.scaled-to-zero Deployment/db']);
  });

  test('is an error once one fails', () => {
    const answers = [k.logOf('a', 'FATAL dial tcp 10.96.0.7:5432: connect: connection refused')];
    const { outline, first } = k.diagnose([...idle, ...k.stuck(), caller(k.crashLooping(k.exited(1)))], { answers });
    expect(outline).toEqual([
      'error rollout.scaled-to-zero Deployment/db',
      '→ error service.no-endpoints Service/db',
      '→ → error container.dependency-unreachable Deployment/api',
      '→ → → error container.crash Deployment/api',
      '→ → → → error rollout.stalled Deployment/api',
    ]);
    expect(first.fixes[0].command?.slice(-3)).toEqual(['scale', 'deployment/db', '--replicas=1']);
  });
});
