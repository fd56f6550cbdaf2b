import { PODS } from '../../core/kinds/pod';
import { collectionPath } from '../collection';
import type { ApiClient } from '../http/client';
import { RequestError } from '../http/errors';
import { pause } from '../pause';

const INTERVAL_MS = 4000;
const ANSWER_WITHIN_MS = 8000;
/** Enough for a server that is there. */
const SECOND_OPINION_MS = 1500;
const REFUSED_RETRY_MS = 60_000;
/** One key, however many pods there are. */
const NO_SUCH_POD = 'metadata.name=watchglass-heartbeat-no-such-pod';

const STORAGE_IS_SILENT = 'the server answers /version, but not a read of its storage';

export type Beat = { sentAt: number; error?: RequestError };

export function isStorageSilent(beat: Beat | undefined): boolean {
  return !!beat?.error?.message.startsWith(STORAGE_IS_SILENT);
}

/**
 * A quiet watch and a dead one look the same, so one small request on its own connection proves contact. Where
 * `namespace` gives one whose pods may be listed, it is a request that the server cannot answer without etcd.
 */
export async function runHeartbeat(
  client: ApiClient,
  signal: AbortSignal,
  namespace: () => string | undefined,
  onBeat: (beat: Beat) => void,
): Promise<void> {
  const heartbeat = new Heartbeat(client.sibling(), signal);
  while (!signal.aborted) {
    const sentAt = Date.now();
    const error = await heartbeat.beat(namespace());
    if (signal.aborted) break;
    onBeat({ sentAt, error });
    await pause(heartbeat.pauseMs, signal);
  }
  heartbeat.client.disconnect();
}

/** One beat, on a new connection. Gives the reason if there is no contact. */
export function checkContact(
  client: ApiClient,
  namespace: string,
  withinMs: number,
): Promise<RequestError | undefined> {
  const own = client.sibling();
  return new Heartbeat(own).beat(namespace, withinMs).finally(() => own.disconnect());
}

class Heartbeat {
  /** Until the next beat. */
  pauseMs = INTERVAL_MS;
  private readsFrom = 0;

  constructor(
    readonly client: ApiClient,
    private readonly signal?: AbortSignal,
  ) {}

  async beat(namespace: string | undefined, withinMs = ANSWER_WITHIN_MS): Promise<RequestError | undefined> {
    this.pauseMs = INTERVAL_MS;
    if (namespace === undefined || performance.now() < this.readsFrom) return this.askVersion(withinMs);
    const path = collectionPath({ kind: PODS, namespace, fieldSelector: NO_SUCH_POD }, {});
    const error = await this.ask(path, withinMs);
    if (!error) return undefined;
    if (isAnswer(error)) {
      // A bad login would be refused for /version too.
      this.readsFrom = performance.now() + (error.retryAfterMs ?? (error.status === 401 ? 0 : REFUSED_RETRY_MS));
      return undefined;
    }
    this.pauseMs = Math.max(this.pauseMs, error.retryAfterMs ?? 0);
    if (await this.askVersion(SECOND_OPINION_MS)) return error;
    // With no status, it may be only the first connection that was dead.
    if (error.status === undefined && isAnswer(await this.ask(path, SECOND_OPINION_MS))) return error;
    return new RequestError(error.url, `${STORAGE_IS_SILENT}: ${error.message}`, error.status);
  }

  private async askVersion(withinMs: number): Promise<RequestError | undefined> {
    const error = await this.ask('/version', withinMs);
    this.pauseMs = Math.max(this.pauseMs, error?.retryAfterMs ?? 0);
    return isAnswer(error) ? undefined : error;
  }

  private ask(path: string, answerWithinMs: number): Promise<RequestError | undefined> {
    return this.client.text(path, { signal: this.signal, answerWithinMs, skipsQueue: true }).then(
      () => undefined,
      (thrown: unknown) => RequestError.from(this.client.urlOf(path), thrown),
    );
  }
}

/** A refusal is an answer too. A 5xx may be a proxy's, with nothing behind it. */
export function isAnswer(error: RequestError | undefined): boolean {
  return !error || (error.status ?? 500) < 500;
}
