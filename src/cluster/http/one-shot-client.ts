import { checkContact, isAnswer } from '../watch/heartbeat';
import { ANSWER_WITHIN_MS, ApiClient } from './client';
import { isOverLimit, RequestError } from './errors';
import { NO_ANSWER, type Reply, type RequestSettings } from './request';

/** The least that a check is given. One timeout, this and the heartbeat's second opinions stay well under 30 s. */
const LEAST_CHECK_MS = 6000;

/**
 * For a read that has to end. Each request has its own timeout, and against a frozen server those add up to minutes. So
 * one that goes unanswered is followed by a check of the server, and if that fails too, all others fail at once. There
 * is no deadline, so a server that keeps answering may take as long as it needs.
 */
export class OneShotClient extends ApiClient {
  /** Why the server was given up on. */
  lost?: RequestError;

  private readonly stopped = new AbortController();
  private checking?: Promise<RequestError | undefined>;
  private hasAnswered = false;

  /** The check reads a pod in `namespace`. */
  constructor(
    { endpoint, credentials }: ApiClient,
    readonly namespace: string,
  ) {
    super(endpoint, credentials);
  }

  /** Aborts when the server is given up on. */
  get signal(): AbortSignal {
    return this.stopped.signal;
  }

  override async text(path: string, settings: RequestSettings = {}): Promise<string> {
    const signal = AbortSignal.any([this.signal, ...(settings.signal ? [settings.signal] : [])]);
    const onReply = (reply: Reply): void => {
      this.hasAnswered = true;
      settings.onReply?.(reply);
    };
    const startedAt = performance.now();
    try {
      return await super.text(path, { ...settings, signal, onReply });
    } catch (thrown) {
      const error = RequestError.from(this.urlOf(path), thrown);
      if (this.lost) throw new RequestError(error.url, this.lost.message, this.lost.status, this.lost.code);
      // A request that skips the queue is being timed.
      if (signal.aborted || settings.skipsQueue || isAnswer(error) || isOverLimit(error)) throw error;
      if (error.code === NO_ANSWER && !this.hasAnswered) this.giveUp(error);
      else if (this.hasAnswered) await this.check(performance.now() - startedAt);
      throw error;
    }
  }

  /** Gives up on the server unless it answers a small request. The time already waited is taken off its timeout. */
  async check(waitedMs: number): Promise<void> {
    if (this.lost) return;
    this.checking ??= checkContact(this, this.namespace, Math.max(LEAST_CHECK_MS, ANSWER_WITHIN_MS - waitedMs));
    const error = await this.checking;
    this.checking = undefined;
    if (error) this.giveUp(error);
  }

  private giveUp(error: RequestError): void {
    this.lost ??= error;
    this.stopped.abort();
  }
}
