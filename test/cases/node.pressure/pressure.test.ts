import { describe, expect, test } from 'vitest';
import { pending, worker } from '../../harness/rules/placement';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const STALLED = '→ error rollout.stalled Deployment/api';

describe('node.pressure', () => {
  const evicted = (message: string) =>
    k.pod('e', undefined, { status: { phase: 'Failed', reason: 'Evicted', message } });
  const forMemory = evicted('The node was low on resource: memory. Container main was using 3Gi, request is 0.');

  test('explains its taint', () => {
    const taints = [{ key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' }];
    const node = worker('n1', { taints }, {}, [{ type: 'DiskPressure', status: 'True' }]);
    const refused = pending('1 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }');
    const { outline, first } = k.diagnose([...k.stuck(), node, refused]);
    expect(outline).toEqual(['error node.pressure Node/n1', '→ error schedule.taint Deployment/api', `→ ${STALLED}`]);
    expect(first.brief).toBe('n1 is low on disk space');
  });

  test('is not a pod that was evicted once', () => {
    expect(k.diagnose([...k.settled(), worker('n1'), k.pod('a', k.running()), forMemory]).outline).toEqual([]);
  });

  test('a pod’s own limit is not laid on the node', () => {
    const overLimit = evicted('Pod ephemeral local storage usage exceeds the total limit of containers 10Mi.');
    const { outline, first } = k.diagnose([...k.settled(), worker('n1'), k.pod('a', k.running()), overLimit]);
    expect(outline).toEqual(['error node.pressure Deployment/api']);
    expect(first.brief).toBe('evicted: wrote over 10Mi');
  });
});

testPastes([
  [
    '0/1 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }.',
    ['error node.pressure', '→ error schedule.taint'],
  ],
  ['The node was low on resource: ephemeral-storage.', ['error node.pressure']],
]);
