import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('events alone', () => {
  const verdict = (rest: string) =>
    eventRow('FailedScheduling', 4, `0/4 nodes are available: 1 node(s) were unschedulable, 3 node(s) ${rest}.`);

  testPastes([
    [verdict('had volume node affinity conflict'), ['error schedule.cordoned']],
    [verdict('Insufficient cpu'), ['error schedule.insufficient-resources']],
  ]);
});
