import { expect, test } from 'vitest';
import { UndoStore } from '../../../../src/extension/fixes/undo-store';

test('Undo records are shared by windows, and are erased once dropped or expired', async () => {
  let stored: string | undefined;
  const secrets = { get: async () => stored, store: async (_: string, value: string) => void (stored = value) };
  const record = (id: number, expiresAt = Date.now() + 60_000) => ({ id, expiresAt, change: `change-${id}` });
  const [first, second] = [record(1), record(2)];
  stored = JSON.stringify([record(0, Date.now() - 1)]);
  const [here, there] = [new UndoStore(secrets), new UndoStore(secrets)];

  expect([await here.all(), stored]).toEqual([[], '[]']);
  await Promise.all([here.set(1, first), here.set(2, second)]);
  expect(await there.all()).toEqual([first, second]);
  await there.set(1, undefined);
  expect(await here.all()).toEqual([second]);
});
