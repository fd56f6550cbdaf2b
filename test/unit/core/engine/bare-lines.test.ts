import { describe, expect, test } from 'vitest';
import * as k from '../../../harness/rules/world';

describe('a bare line of text feeds the same rules', () => {
  test.each([
    ['image.not-found', 'Failed to pull image "a/b:1": manifest unknown'],
    ['config.missing-secret', 'Error: secrets "tls" not found'],
    ['probe.liveness-kills', 'Container web failed liveness probe, will be restarted'],
    ['schedule.insufficient-resources', '0/3 nodes are available: 3 Insufficient memory.'],
    ['admission.quota', 'pods "a" is forbidden: exceeded quota: q, requested: pods=1, used: pods=4, limited: pods=4'],
  ])('%s', (cause, line) => {
    const { outline, first } = k.diagnoseLine(line);
    expect(outline).toEqual([`error ${cause}`]);
    expect(first.evidence).toEqual([{ text: line, origin: expect.objectContaining({ type: 'text', line: 12 }) }]);
  });
});
