import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const twins = (ip: string) =>
    `till-0   1/1   Running   0   9m   10.88.0.4   edge-1\ntill-1   1/1   Running   0   9m   ${ip}   edge-2`;

  testPastes([
    [twins('10.88.0.4'), ['warning network.wrong-pod-subnet Pod/till-1']],
    [twins('10.88.0.5'), []],
  ]);
});
