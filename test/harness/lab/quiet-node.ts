// Runs before each file. The node is slow to start pods while it still removes those of the file before.
import { beforeAll } from 'vitest';
import { attachLab } from './lab';
import { waitFor } from './wait';

beforeAll(async () => {
  const lab = attachLab();
  const isQuiet = async () => {
    const [namespaces, pods] = await Promise.all([lab.get(['namespaces']), lab.get(['pods', '-A'])]);
    const leaving = namespaces.items.flatMap(({ metadata }: any) => (metadata.deletionTimestamp ? metadata.name : []));
    return !pods.items.some(({ metadata }: any) => leaving.includes(metadata.namespace));
  };
  // A pod that a failed test left stuck must not fail every later file.
  await waitFor('the pods of deleted namespaces to go', isQuiet, { timeoutMs: 90_000, intervalMs: 1000 }).catch(
    (error: Error) => console.warn(error.message),
  );
});
