import { MAX_LOG_CHARACTERS, MAX_LOG_LINES } from '../../core/logs/buffer';
import { LogCursor, type LogLine } from '../../core/logs/cursor';
import { endedRuns, lastRun, progressOf, replyOfRun } from '../../core/logs/runs';
import type { ContainerFacts, Termination } from '../../core/model/facts';
import { backoffMs } from '../../core/util/backoff';
import { isDenied, RequestError } from '../http/errors';
import { NO_ANSWER } from '../http/request';
import { jittered } from '../pause';
import { NODE_COMPLAINT, type LogRequest } from './log-request';

export const POLL_MS = 2000;
/** After this, a followed stream is tried again. */
const POLLING_SPELL_MS = 30_000;
const BACK_OFF_MS = { first: 300, longest: 15_000, denied: 60_000 };
/** How far the status and the log's stream may be apart in telling of an exit. */
const STATUS_LAG_MS = 2000;
/** For this long, an older status is a watch catching up. Later it is a node that has forgotten its count. */
const WATCH_LAG_MS = 120_000;
/** Only asking again tells a quiet log from a dropped connection, or from lines that a proxy holds back. */
const SILENCE_MS = { usual: 45_000, ifHeld: 3000 };
/** A stream that lasts this long was not turned away. */
const STEADY_MS = 1500;
/** The kubelet rotates a log at 10 MiB, unless it is told otherwise. */
const MAX_FILE_CHARACTERS = 100_000_000;

export type FollowState =
  /** `idle`: the container is not running, and all that it wrote has been read. */
  { type: 'connecting' | 'live' | 'polling' | 'idle' | 'denied' } | { type: 'retrying'; why: string };

export type FollowEvent =
  | { type: 'lines'; lines: LogLine[] }
  | { type: 'ended'; run: Termination; isLogGone: boolean }
  | { type: 'restarted'; restarts: number }
  /** Whole runs that began and ended unseen. */
  | { type: 'missed'; runs: number }
  /** The node no longer has the line at which we stopped. */
  | { type: 'gap' }
  | { type: 'cut'; afterMs: number }
  | { type: 'state' };

export interface FollowOptions {
  request(request: Omit<LogRequest, 'pod' | 'container'>): Promise<LogLine | undefined>;
  /** Asks for the status, which a watch on a faulty route may bring late. Undefined if that fails. */
  status(): Promise<ContainerFacts | undefined>;
  /** The route seems to hold streams back. */
  mayHold(): boolean;
  /** By the cluster's clock. */
  now(): number;
  onEvent(event: FollowEvent): void;
  /** What to show of each run that has begun already. */
  backlog: Pick<LogRequest['query'], 'sinceTime' | 'tailLines'>;
  /** `ended`: with the last run that ended, even if another is running. */
  startAt: 'first' | 'ended' | 'latest';
}

/** What is known of the run that is being read. */
interface RunReading {
  lines: number;
  isAnnounced: boolean;
  /** The last clean end of its stream, with the unfinished line that it left. */
  cleanEnd?: { at: number; rest?: LogLine };
}

/** Reads one container's log through restarts and cuts. Its owner tells it of each new status. */
export class LogFollower {
  state: FollowState = { type: 'connecting' };
  /** What was there at the start has been read. */
  hasBacklog = false;

  private readonly cursor = new LogCursor();
  /** How many runs have been read to their end. */
  private closedRuns: number;
  private run: RunReading = { lines: 0, isAnnounced: true };
  private isGone = false;
  private failures = 0;
  private pollUntil = 0;
  private askedAt = -Infinity;
  /** A clean end is a cut only if the run turns out to go on. */
  private suspectedCut?: FollowEvent;
  private stream?: AbortController;
  private wake?: () => void;

  constructor(
    private container: ContainerFacts,
    private readonly options: FollowOptions,
  ) {
    const startsEarlier = options.startAt === 'ended' || container.state?.type !== 'running';
    this.closedRuns = options.startAt === 'first' ? 0 : Math.max(0, endedRuns(container) - Number(startsEarlier));
  }

  /** Undefined once the pod is gone. */
  update(container: ContainerFacts | undefined): void {
    const isOlder = !!container && progressOf(container) < progressOf(this.container);
    if (isOlder && performance.now() - this.askedAt < WATCH_LAG_MS) return;
    const [wasOver, wasRunning] = [this.isRunOver(), this.isRunning()];
    this.isGone = !container;
    this.container = container ?? this.container;
    if (this.isRunOver() === wasOver && this.isRunning() === wasRunning) return;
    this.wake?.();
    const { stream } = this;
    if (stream) setTimeout(() => stream.abort(), STATUS_LAG_MS).unref();
  }

  /** After an outage, a connection that looks open may be dead, and a back-off need not be sat out. */
  reconnect(): void {
    this.stream?.abort();
    this.wake?.();
  }

  /** Resolves when it is stopped, or the pod is gone. A later call goes on from the same line. */
  async follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && !this.isGone) {
      try {
        await this.step(signal);
      } catch (thrown) {
        if (signal.aborted) break;
        const error = RequestError.from('', thrown);
        this.setState(isDenied(error) ? { type: 'denied' } : { type: 'retrying', why: error.message });
        const { first, longest, denied } = BACK_OFF_MS;
        const ms = isDenied(error) ? denied : backoffMs([first, longest], this.failures++);
        await this.pause(signal, jittered(ms));
      }
    }
    this.state = { type: 'connecting' };
  }

  private async step(signal: AbortSignal): Promise<void> {
    if (this.isRunOver()) return this.closeRun(signal);
    if (!this.isRunning()) {
      this.hasBacklog = true;
      this.setState({ type: 'idle' });
      return this.pause(signal, POLLING_SPELL_MS);
    }
    this.announce(this.container.restarts);
    const isPolling = performance.now() < this.pollUntil;
    if (this.hasBacklog && !isPolling) return this.streamRun(signal);
    await this.readRun(signal, false);
    this.hasBacklog = true;
    if (!isPolling) return;
    this.failures = 0;
    this.setState({ type: 'polling' });
    await this.pause(signal, POLL_MS);
  }

  private async streamRun(stopped: AbortSignal): Promise<void> {
    const stream = (this.stream = new AbortController());
    const signal = AbortSignal.any([stopped, stream.signal]);
    let openedAt: number | undefined;
    let steady: NodeJS.Timeout | undefined;
    const cut = (): FollowEvent => ({ type: 'cut', afterMs: performance.now() - (openedAt ?? 0) });
    try {
      await this.readRun(signal, true, () => {
        openedAt = performance.now();
        this.setState({ type: 'live' });
        steady = setTimeout(() => {
          this.failures = 0;
          this.confirmCut();
        }, STEADY_MS);
      });
    } catch (thrown) {
      if (signal.aborted) return this.setState({ type: 'connecting' });
      const error = RequestError.from('', thrown);
      if (error.code === NO_ANSWER) {
        this.setState({ type: 'connecting' });
        const { lines } = this.run;
        await this.readRun(stopped, false);
        if (openedAt === undefined || this.run.lines > lines) this.pollUntil = performance.now() + POLLING_SPELL_MS;
        return;
      }
      // A node that is out of inotify watches can still be read, though not followed.
      if (error.code === NODE_COMPLAINT) this.pollUntil = performance.now() + POLLING_SPELL_MS;
      else if (openedAt !== undefined) this.options.onEvent(cut());
      throw error;
    } finally {
      clearTimeout(steady);
      this.stream = undefined;
    }
    this.suspectedCut = cut();
    this.setState({ type: 'connecting' });
    const ms = Math.min(BACK_OFF_MS.longest, STATUS_LAG_MS * 1.5 ** this.failures++);
    if (!this.isRunOver()) await this.pause(stopped, jittered(ms));
    await this.askForStatus(stopped);
  }

  /** Reads on in the run that the status shows as running. */
  private async readRun(signal: AbortSignal, follow: boolean, onOpen?: () => void): Promise<void> {
    const isNew = this.cursor.resume();
    const left = new AbortController();
    let mayHaveGap = this.run.lines > 0;
    const onLines = async (lines: LogLine[]): Promise<void> => {
      if (mayHaveGap && lines[0] && !this.cursor.isBehind(lines[0])) {
        this.suspectedCut = undefined;
        if (await this.hasNodeMovedOn(signal)) left.abort();
        else if (!signal.aborted) this.options.onEvent({ type: 'gap' });
      }
      mayHaveGap = false;
      if (left.signal.aborted || signal.aborted) return;
      const fresh = lines.filter(isNew);
      if (fresh.length > 0) this.confirmCut();
      this.deliver(fresh);
    };
    const query = { ...this.position(), follow };
    const silenceMs = follow ? SILENCE_MS[this.options.mayHold() ? 'ifHeld' : 'usual'] : undefined;
    const either = AbortSignal.any([signal, left.signal]);
    try {
      const rest = await this.options.request({ query, signal: either, silenceMs, onOpen, onLines });
      // With no line to go by, a reply may be the next run's.
      if (follow && !either.aborted && !mayHaveGap) this.run.cleanEnd = { at: this.options.now(), rest };
    } catch (error) {
      if (!left.signal.aborted) throw error;
    }
  }

  /** Whether a reply that does not join up is the next run's, before the status says so. Else the file was rotated. */
  private async hasNodeMovedOn(signal: AbortSignal): Promise<boolean> {
    // At once: the node removes a run when the next one ends.
    const previous = await this.fetch(signal, true);
    if (previous?.[0] && this.cursor.isBehind(previous[0])) {
      this.deliver(previous.filter(this.cursor.resume()));
      this.run.cleanEnd = { at: Infinity };
      return true;
    }
    if (!this.isRunOver()) await this.pause(signal, STATUS_LAG_MS);
    await this.askForStatus(signal);
    return this.isRunOver();
  }

  /** Reads what is left of the last run that ended. */
  private async closeRun(signal: AbortSignal): Promise<void> {
    const { state, lastTermination } = this.container;
    const hasTwoToClose =
      state?.type === 'terminated' && !!lastTermination && endedRuns(this.container) - this.closedRuns > 1;
    const ended = endedRuns(this.container) - Number(hasTwoToClose);
    const run = (hasTwoToClose ? lastTermination : lastRun(this.container)) ?? {};
    const isPrevious = hasTwoToClose || this.isRunning();
    const continues = (lines: LogLine[] | undefined): boolean =>
      this.run.lines > 0 && !!lines?.[0] && this.cursor.isBehind(lines[0]);
    const likely = await this.fetch(signal, isPrevious);
    // The node may be a restart ahead of the status.
    const other = continues(likely) || isPrevious ? undefined : await this.fetch(signal, true);
    if (signal.aborted) return;
    const replies = [likely ?? [], other ?? []];
    const missed = ended - this.closedRuns - 1;
    const continued = missed === 0 ? replies.find(continues) : undefined;
    const { cleanEnd } = this.run;
    const wasReadWhole = !!cleanEnd && this.run.lines > 0 && (missed > 0 || cleanEnd.at >= (run.finishedAt ?? 0));
    const lines = continued ?? (wasReadWhole && missed === 0 ? [] : replyOfRun(replies, run));
    if (!continued && wasReadWhole) this.deliver([cleanEnd.rest ?? []].flat().filter(this.cursor.resume()));
    else if (!continued && this.run.lines > 0) this.options.onEvent({ type: 'gap' });
    if (missed > 0) {
      this.options.onEvent({ type: 'missed', runs: missed });
      this.run = { lines: 0, isAnnounced: false };
    }
    this.announce(ended - 1);
    this.deliver(lines?.filter(this.cursor.resume()) ?? []);
    this.options.onEvent({ type: 'ended', run, isLogGone: this.run.lines === 0 && likely?.length !== 0 });
    this.closedRuns = ended;
    this.run = { lines: 0, isAnnounced: false };
    this.suspectedCut = undefined;
    this.failures = 0;
    this.setState({ type: 'connecting' });
  }

  /** The newest lines of a run that is over, the unfinished last one too. Undefined if the node no longer has it. */
  private async fetch(signal: AbortSignal, previous: boolean): Promise<LogLine[] | undefined> {
    const lines: LogLine[] = [];
    const query = { ...this.position(), previous };
    const limit = query.tailLines ? 2 * MAX_LOG_CHARACTERS : MAX_FILE_CHARACTERS;
    let size = 0;
    const onLines = (more: LogLine[]): void => {
      for (const line of more) size += line.text.length;
      for (const line of more) lines.push(line);
      while (size > limit) size -= lines.shift()?.text.length ?? size;
    };
    try {
      const rest = await this.options.request({ query, signal, onLines });
      return rest ? [...lines, rest] : lines;
    } catch (thrown) {
      const { status, code } = RequestError.from('', thrown);
      if (status === 400 || status === 404 || code === NODE_COMPLAINT) return undefined;
      throw thrown;
    }
  }

  private async askForStatus(signal: AbortSignal): Promise<void> {
    if (this.isRunOver() || signal.aborted) return;
    const container = await this.options.status();
    if (!container || this.isGone) return;
    this.askedAt = performance.now();
    this.update(container);
  }

  private position(): LogRequest['query'] {
    const { sinceTime, tailLines } = this.options.backlog;
    return { sinceTime: this.cursor.sinceTime ?? sinceTime, tailLines: this.hasBacklog ? MAX_LOG_LINES : tailLines };
  }

  private deliver(lines: LogLine[]): void {
    if (lines.length === 0) return;
    this.run.lines += lines.length;
    this.run.cleanEnd = undefined;
    this.failures = 0;
    this.options.onEvent({ type: 'lines', lines });
  }

  private announce(restarts: number): void {
    if (!this.run.isAnnounced) this.options.onEvent({ type: 'restarted', restarts });
    this.run.isAnnounced = true;
  }

  private confirmCut(): void {
    if (this.suspectedCut && !this.isRunOver()) this.options.onEvent(this.suspectedCut);
    this.suspectedCut = undefined;
  }

  private isRunning(): boolean {
    return this.container.state?.type === 'running';
  }

  private isRunOver(): boolean {
    return this.isGone || endedRuns(this.container) > this.closedRuns;
  }

  private setState(state: FollowState): void {
    this.state = state;
    this.options.onEvent({ type: 'state' });
  }

  /** Ends early if the status changes. */
  private pause(signal: AbortSignal, ms: number): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      signal.addEventListener('abort', wake);
      this.wake = wake;
    });
  }
}
