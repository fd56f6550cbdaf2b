import { describe, expect, test } from 'vitest';
import { eventRow, explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('an output', () => {
  test.each([
    ['$ kubectl cp a b\nerror: one of src or dest must be a remote file specification', 'remote file'],
    ['$ tillctl sync\nreading plan\nError: sync: shard 4: ledger is sealed', 'ledger is sealed'],
    ['Error: 1 error occurred:\n\t* ledger is sealed', 'ledger is sealed'],
    [
      'a.SyncException: sync\n\tat a.B.run(B.java:4)\nCaused by: a.LedgerException: sealed\n\tat a.C.open(C.java:9)',
      'LedgerException: sealed',
    ],
  ])('is quoted where it ends in an error: %s', (text, fact) => {
    const { outline, findings } = explain(text);
    expect(outline).toEqual(['warning unknown.error']);
    expect(findings[0]?.summary).toContain(fact);
  });

  test.each([
    '2026-03-01T10:00:00Z INFO started\n2026-03-01T10:00:01Z ERROR order 7 is invalid',
    '2026-03-01T10:00:01Z ERROR order 7\na.OrderException: invalid\n\tat a.B.run(B.java:4)',
    'Error: ledger is sealed\n2026-03-01T10:00:01Z INFO served order 8',
    '$ kubectl logs till-0\nerror: ledger is sealed',
    'till-0   1/1   Running   0   9m\nError: ledger is sealed',
    'Warning  LedgerFailed  50m (x3 over 55m)  kubelet  ledger is sealed',
    '$ tillctl sync\nError: ledger is sealed\n$ tillctl sync\ndone',
    '$ kubectl get pod till-0\nError from server (NotFound): pods "till-0" not found',
  ])('is no failure where its program goes on: %s', (text) => {
    expect(explain(text).outline).toEqual([]);
  });

  test('says nothing beside a named cause', () => {
    const refused = 'ERROR 1045 (28000): Access denied for user "till"';
    expect(explain(refused, 'Error: ledger is sealed').outline).toEqual(['error container.dependency-rejected']);
  });
});

describe('a Warning event', () => {
  const repeated = (pod: object, reason: string, count: number) => [
    pod,
    { ...k.event(pod, reason, 'ledger is sealed'), count },
  ];
  const waiting = k.pod('a', k.waiting('ContainerCreating'));

  test('counts while it repeats on a pod that is down', () => {
    const { outline, first } = k.diagnose(repeated(waiting, 'LedgerFailed', 5));
    expect(outline).toEqual(['warning unknown.error Deployment/api']);
    expect(first.summary).toContain('LedgerFailed: ledger is sealed');
    expect(k.diagnose(repeated(waiting, 'LedgerFailed', 1)).outline).toEqual([]);
    expect(k.diagnose(repeated(waiting, 'DNSConfigForming', 5)).outline).toEqual([]);
    expect(k.diagnose(repeated(k.pod('a', k.running()), 'LedgerFailed', 5)).outline).toEqual([]);
  });

  test('yields to a cause in the same workload', () => {
    const killed = k.pod('a', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })));
    const { outline } = k.diagnose([...k.stuck(), ...repeated(killed, 'LedgerFailed', 5)]);
    expect(outline).toEqual(k.stalling('container.oom-killed'));
  });

  test('needs no subject', () => {
    expect(explain(eventRow('LedgerFailed', 9, 'ledger is sealed')).outline).toEqual(['warning unknown.error']);
  });
});

test('a node’s condition counts if it tells of a problem', () => {
  const node = (status: string) => ({
    ...k.node('n1'),
    status: { conditions: [{ type: 'KernelDeadlock', status, reason: 'Hung', message: 'task blocked' }] },
  });
  expect(k.diagnose([node('True')]).outline).toEqual(['warning unknown.error Node/n1']);
  expect(k.diagnose([node('False')]).outline).toEqual([]);
});

test('a refusal is over once the pods exist, though they are not ready yet', () => {
  const starting = k.replicaSet(2, 0);
  const refusal = { ...k.event(starting, 'FailedCreate', 'Error creating: the moon is wrong'), count: 9 };
  const { outline } = k.diagnose([k.deployment(), starting, k.pod('p', k.waiting('ContainerCreating')), refusal]);
  expect(outline.join()).not.toContain('unknown.error');
});
