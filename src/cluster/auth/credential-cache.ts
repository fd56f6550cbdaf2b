import { EventEmitter } from 'node:events';
import { basename } from 'node:path';
import { messageOf } from '../../core/model/input-error';
import type { LoginWait } from '../../core/model/login';
import { backoffMs } from '../../core/util/backoff';
import type { Credential, CredentialSpec, Issued, Refusal } from './credential-spec';
import type { HostEnvironment } from './host-environment';
import { runPlugin } from './plugin';
import { providerCredential } from './provider';

export interface IssuerTuning {
  /** Long enough to find a phone and log in with a browser. */
  timeoutMs: number;
  /** A run that ends sooner is not worth a notice. */
  noticeAfterMs: number;
  /** The first and the longest pause between runs that do not help. Each may open a browser. */
  pauseMs: readonly [number, number];
}

const TUNING: IssuerTuning = { timeoutMs: 300_000, noticeAfterMs: 1000, pauseMs: [10_000, 300_000] };

export interface CredentialRequest {
  spec: CredentialSpec;
  refusal?: Refusal;
  /** Past failures do not count. */
  isRetry: boolean;
}

/** Another thread's issuer. */
export type Lender = (ask: CredentialRequest, onWait: (wait: LoginWait) => void) => Promise<Issued>;

interface Slot {
  issued?: Issued;
  failure?: Error;
  running?: Promise<Issued>;
  wait?: LoginWait;
  /** Until then a failure stands, and so does a credential that was refused. */
  restsUntil: number;
  /** Runs in a row that did not help. */
  strikes: number;
  /** The lender has been asked since the user last wanted another try. */
  hasAsked?: boolean;
}

/** Runs plugins and auth providers, and keeps what they give for every context and connection of this thread. */
export class CredentialCache extends EventEmitter<{ wait: [wait: LoginWait]; done: [id: number] }> {
  /** Set in a thread that leaves the running to another. It keeps what comes back, and asks only for what it lacks. */
  lender?: Lender;

  private readonly slots = new Map<string, Slot>();
  private readonly queues = new Map<string, Promise<unknown>>();
  private readonly aborts = new Map<number, AbortController>();
  private runs = 0;

  constructor(
    private readonly host: HostEnvironment,
    private readonly tuning = TUNING,
  ) {
    super();
    this.setMaxListeners(0);
  }

  issue(spec: CredentialSpec, refusal?: Refusal): Promise<Issued> {
    const slot = this.slotOf(spec);
    const { issued, failure, running } = slot;
    if (running) return running;
    const isResting = Date.now() < slot.restsUntil;
    if (failure && isResting) return Promise.reject(failure);
    const isRefused = !!issued && refusal?.run === issued.run && !isResting;
    if (issued && !failure && !isRefused && Date.now() < (issued.expiresAt ?? Infinity)) return Promise.resolve(issued);
    if (refusal?.hadWorked) slot.strikes = 0;
    return (slot.running = this.lender
      ? this.borrow(slot, this.lender, { spec, refusal, isRetry: !slot.hasAsked })
      : this.keep(slot, this.run(spec, slot), isRefused));
  }

  waitOf(spec: CredentialSpec): LoginWait | undefined {
    return this.slots.get(JSON.stringify(spec))?.wait;
  }

  cancel(id: number): void {
    this.aborts.get(id)?.abort(new Error('the login was cancelled. Reconnect to try again'));
  }

  /** The user has asked for another try. */
  forgetFailures(spec: CredentialSpec): void {
    Object.assign(this.slotOf(spec), { restsUntil: 0, strikes: 0, hasAsked: false });
  }

  private slotOf(spec: CredentialSpec): Slot {
    const key = JSON.stringify(spec);
    const slot = this.slots.get(key) ?? { restsUntil: 0, strikes: 0 };
    this.slots.set(key, slot);
    return slot;
  }

  /** The lender alone keeps failures and pauses, so that a login for one context ends them for all. */
  private async borrow(slot: Slot, lender: Lender, ask: CredentialRequest): Promise<Issued> {
    slot.hasAsked = true;
    try {
      return (slot.issued = await lender(ask, (wait) => this.emit('wait', (slot.wait = wait))));
    } finally {
      slot.running = undefined;
      this.endWait(slot);
    }
  }

  private endWait(slot: Slot): void {
    const { wait } = slot;
    slot.wait = undefined;
    if (wait) this.emit('done', wait.id);
  }

  private async keep(slot: Slot, run: Promise<Issued>, wasRefused: boolean): Promise<Issued> {
    const rest = (): number => Date.now() + backoffMs(this.tuning.pauseMs, slot.strikes++);
    try {
      const issued = await run;
      if (!wasRefused) slot.strikes = 0;
      slot.restsUntil = wasRefused ? rest() : 0;
      slot.failure = undefined;
      // A clock that runs ahead must not have the plugin run for every request.
      const isBornExpired = (issued.expiresAt ?? Infinity) <= Date.now();
      return (slot.issued = isBornExpired ? { ...issued, expiresAt: Date.now() + this.tuning.pauseMs[0] } : issued);
    } catch (error) {
      slot.restsUntil = Math.max(slot.restsUntil, rest());
      throw (slot.failure = error instanceof Error ? error : new Error(messageOf(error)));
    } finally {
      slot.running = undefined;
    }
  }

  private async run(spec: CredentialSpec, slot: Slot): Promise<Issued> {
    const { timeoutMs, noticeAfterMs } = this.tuning;
    const wait: LoginWait = { id: ++this.runs, program: basename(spec.program), prompt: '' };
    const abort = new AbortController();
    this.aborts.set(wait.id, abort);
    const announce = (): void => void this.emit('wait', (slot.wait = { ...wait }));
    const notice = setTimeout(announce, noticeAfterMs);
    let limit: NodeJS.Timeout | undefined;
    const start = async (): Promise<Credential> => {
      abort.signal.throwIfAborted();
      limit = setTimeout(() => abort.abort(new Error(`it did not finish within ${timeoutMs / 1000} s`)), timeoutMs);
      if (spec.type === 'provider') return providerCredential(spec);
      return runPlugin(spec, this.host, abort.signal, (progress) => {
        Object.assign(wait, progress);
        if (slot.wait?.id === wait.id) announce();
      });
    };
    const leftQueue = new Promise<never>((_, reject) => {
      abort.signal.addEventListener('abort', () => limit ?? reject(abort.signal.reason));
    });
    try {
      return { ...(await Promise.race([this.inTurn(spec, start), leftQueue])), run: wait.id };
    } catch (error) {
      // Nobody is there, or they said no: another browser tab would not help.
      if (abort.signal.aborted) slot.restsUntil = Infinity;
      throw new Error(`credential plugin ${spec.program} failed: ${messageOf(error)}`);
    } finally {
      clearTimeout(notice);
      clearTimeout(limit);
      this.aborts.delete(wait.id);
      this.endWait(slot);
    }
  }

  /** Runs of one program would fight over its callback port and its cache, and any two over the terminal. */
  private inTurn({ program }: CredentialSpec, start: () => Promise<Credential>): Promise<Credential> {
    const queue = this.host.hasTerminal ? '' : program;
    const turn = (this.queues.get(queue) ?? Promise.resolve()).then(start, start);
    this.queues.set(queue, turn);
    return turn;
  }
}
