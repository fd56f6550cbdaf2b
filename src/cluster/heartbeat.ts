import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from './client';
import { RequestError } from './errors';

const INTERVAL_MS = 4000;
const ANSWER_WITHIN_MS = 8000;

export type Beat = { sentAt: number; error?: RequestError };

/** A quiet watch and a dead one look the same, so one small request on its own connection proves contact. */
export async function runHeartbeat(
  client: ApiClient,
  signal: AbortSignal,
  onBeat: (beat: Beat) => void,
): Promise<void> {
  const own = client.sibling();
  while (!signal.aborted) {
    const sentAt = Date.now();
    const error = await own.text('/version', { signal, answerWithinMs: ANSWER_WITHIN_MS }).then(
      () => undefined,
      (thrown: unknown) => RequestError.from(own.urlOf('/version'), thrown),
    );
    if (signal.aborted) break;
    // A refusal is an answer too. A 5xx may be a proxy's, with nothing behind it.
    onBeat({ sentAt, error: (error?.status ?? 500) >= 500 ? error : undefined });
    await sleep(INTERVAL_MS, undefined, { signal }).catch(() => {});
  }
  own.disconnect();
}
