import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('events alone', () => {
  testPastes([
    [
      eventRow('Failed', 3, 'Failed to pull image "corp/till:3": failed to copy: context canceled'),
      ['error image.registry-unreachable'],
    ],
    [eventRow('Failed', 3, 'Failed to pull image "corp/till:3": context canceled'), ['error rollout.stalled']],
  ]);
});
