import { describe, expect, test } from 'vitest';
import { pending, worker } from '../../harness/rules/placement';
import { SELECTOR, testVerdicts } from '../../harness/rules/schedule';
import * as k from '../../harness/rules/world';

describe('a bare verdict', () => {
  testVerdicts('schedule.host-port', [`1 node(s) didn't have free ports for the requested pod ports, 30 ${SELECTOR}.`]);
});

describe('a place that is held', () => {
  test('by another workload, on a host port', () => {
    const port = (hostPort: number) => ({ container: { ports: [{ containerPort: 80, hostPort }] } });
    const others = [
      k.pod('dns', k.running(), { ...port(53), meta: { ownerReferences: [] } }),
      k.pod('edge', k.running(), { ...port(443), meta: { ownerReferences: [] } }),
    ];
    const refused = pending("1 node(s) didn't have free ports for the requested pod ports", {}, port(443));
    const { outline, first } = k.diagnose([...k.stuck(), worker('n1'), ...others, refused]);
    expect(outline).toEqual(k.stalling('schedule.host-port'));
    expect(first.summary).toBe('No node that the pod could use has host port 443 free: Pod prod/edge holds it.');
  });
});
