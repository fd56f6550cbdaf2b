import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('a client’s own words', () => {
  const sandbox = (answer: string) =>
    eventRow(
      'FailedCreatePodSandBox',
      9,
      `Failed to create pod sandbox: plugin type="azure-vnet" failed (add): ${answer}`,
    );

  testPastes([
    [sandbox('no IPs available, waiting on Azure CNS'), ['error network.ip-exhausted']],
    [sandbox('connection refused'), ['error rollout.stalled']],
  ]);
});
