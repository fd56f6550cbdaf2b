import type { SecretStorage } from 'vscode';
import type { UndoRecord } from '../../protocol/fix';

const KEY = 'undo';

/** Keeps Undo across reloads. A record may hold a password from a pod's env, so it goes in the encrypted storage. */
export class UndoStore {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly secrets: Pick<SecretStorage, 'get' | 'store'>) {}

  all(): Promise<UndoRecord[]> {
    return this.update((records) => records);
  }

  async set(id: number, record: UndoRecord | undefined): Promise<void> {
    await this.update((records) => [...records.filter((each) => each.id !== id), ...(record ? [record] : [])]);
  }

  /** One at a time, and read afresh each time, since all windows share the storage. */
  private update(change: (records: UndoRecord[]) => UndoRecord[]): Promise<UndoRecord[]> {
    const updated = this.last.then(async () => {
      const stored = (await this.secrets.get(KEY)) ?? '[]';
      const records = change(JSON.parse(stored) as UndoRecord[]).filter(({ expiresAt }) => expiresAt > Date.now());
      const json = JSON.stringify(records);
      if (json !== stored) await this.secrets.store(KEY, json);
      return records;
    });
    this.last = updated.catch(() => {});
    return updated;
  }
}
