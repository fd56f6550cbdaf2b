import { collectionPath } from '../cluster/collection';
import type { ApiClient } from '../cluster/http/client';
import { PODS } from '../core/kinds/pod';

/** Soon, because an API server that has just started denies everyone. */
const FIRST_RETRY_MS = 10_000;
const RETRY_MS = 60_000;

/** All namespaces were asked for and denied, so the view holds one, until the permission turns up. */
export class NamespaceFallback {
  private asksAt = performance.now() + FIRST_RETRY_MS;

  constructor(
    private readonly client: ApiClient,
    private readonly signal: AbortSignal,
  ) {}

  askSoon(): void {
    this.asksAt = 0;
  }

  /** False too if it is not yet time to ask again. */
  async isOver(): Promise<boolean> {
    if (performance.now() < this.asksAt) return false;
    this.asksAt = performance.now() + RETRY_MS;
    const path = collectionPath({ kind: PODS }, { limit: 1 });
    return this.client.json(path, { signal: this.signal, isSentOnce: true }).then(
      () => true,
      () => false,
    );
  }
}
