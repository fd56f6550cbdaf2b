import { expect, test } from 'vitest';
import { attachLab } from '../lab/lab';
import { runHostTests } from './harness/host';

test('in the extension host, every command is registered and the cluster can be read', async () => {
  await expect(
    runHostTests({ testsPath: 'test/editor/in-host.ts', kubeconfig: attachLab().kubeconfig }),
  ).resolves.toBeUndefined();
});
