import { expect, test } from 'vitest';
import { runHostTests } from '../harness/editor/host';
import { attachLab } from '../harness/lab/lab';

test('in the extension host, every command is registered and the cluster can be read', async () => {
  await expect(
    runHostTests({ testsPath: 'test/editor/in-host.ts', kubeconfig: attachLab().kubeconfig }),
  ).resolves.toBeUndefined();
});
