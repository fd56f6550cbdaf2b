import { LogFollower, type FollowEvent } from '../../cluster/logs/log-follower';
import { MAX_LOG_LINES } from '../../core/logs/buffer';
import { keyMasker } from '../../core/redact/keys';
import { counted } from '../../core/util/format';
import type { LogAccess } from '../source';
import type { Member } from './choice';
import type { Entry, NoteEntry } from './entries';
import type { Transcript } from './transcript';
import { exitWords, nameOf } from './wording';

export const BACKLOG_LINES = 500;

export interface MemberLogOptions {
  access: LogAccess;
  transcript: Transcript;
  prefix: string;
  /** Its pod came after the log was opened, so nothing of it is history. */
  isNew: boolean;
  onCut(afterMs: number): void;
  onChange(): void;
}

/** Writes one container's lines, exits and restarts into a transcript. */
export class MemberLog {
  readonly follower: LogFollower;
  hasLines = false;

  private stopped?: AbortController;
  private following = Promise.resolve();
  private order = 0;
  private readonly maskKeys = keyMasker();
  /** The marker of the last exit, with the id at which that run began. */
  private exit?: { entry: NoteEntry; afterId: number; words: string; cause: string; sequel: string };

  constructor(
    public member: Member,
    private readonly options: MemberLogOptions,
  ) {
    const { access, isNew } = options;
    this.follower = new LogFollower(member.container, {
      request: (request) => access.request({ ...request, pod: member.pod.ref, container: member.container.name }),
      status: async () => {
        const pod = await access.pod(member.pod.ref).catch(() => undefined);
        if (pod?.uid !== member.pod.uid) return undefined;
        return pod?.containers.find(({ name }) => name === member.container.name);
      },
      mayHold: () => access.mayHold(),
      now: () => access.now(),
      onEvent: (event) => this.onEvent(event),
      backlogLines: isNew ? MAX_LOG_LINES : BACKLOG_LINES,
      startAt: isNew ? 'first' : member.hasCrashed ? 'ended' : 'latest',
    });
  }

  get isStarted(): boolean {
    return this.stopped !== undefined;
  }

  start(): void {
    if (this.stopped) return;
    const { signal } = (this.stopped = new AbortController());
    this.following = this.following.then(() => this.follower.follow(signal));
  }

  stop(): void {
    this.stopped?.abort();
    this.stopped = undefined;
  }

  update(member: Member): void {
    this.member = member;
    this.follower.update(member.container);
    this.wordExit();
  }

  /** Its pod is gone. Resolves once its last lines are in. */
  async finish(why: string): Promise<void> {
    this.follower.update(undefined);
    await this.following;
    if (this.stopped) this.note(`${nameOf(this.member)} is gone: its pod ${why}.`, 'note');
    this.options.onChange();
  }

  /** Where its log shows why it fails. */
  failure(): Entry | undefined {
    const { member, exit } = this;
    const { transcript } = this.options;
    if (!member.hasCrashed || !exit) return transcript.pinFatalLine(member.key, exit?.entry.id);
    return transcript.pinFatalLine(member.key, exit.afterId, exit.entry.id) ?? exit.entry;
  }

  private onEvent(event: FollowEvent): void {
    const { transcript, prefix } = this.options;
    const name = nameOf(this.member);
    if (event.type === 'lines') {
      this.hasLines = true;
      for (const { time, text } of event.lines) {
        if (time > this.order) this.order = time;
        transcript.addLine({ key: this.member.key, prefix, time, raw: this.maskKeys(text), order: this.order });
      }
    } else if (event.type === 'ended') {
      this.order = Math.max(this.order, event.run.finishedAt ?? 0);
      const { isFailing, pod } = this.member;
      const isExpected = pod.deletedAt !== undefined || (event.run.exitCode === 0 && !isFailing);
      const entry = this.note('', isExpected ? 'note' : 'warning');
      if (!isExpected) entry.note.action = 'diagnose';
      const words = `${name} ${exitWords(event.run)}`;
      const sequel = event.isLogGone ? " The node no longer has that run's log." : '';
      this.exit = { entry, afterId: this.exit?.entry.id ?? 0, words, cause: '', sequel };
      this.wordExit();
    } else if (event.type === 'restarted' && this.exit) {
      this.exit.entry.note.action = 'diagnose';
      this.exit.sequel += ` Restart ${event.restarts} follows.`;
      this.wordExit();
    } else if (event.type === 'missed') {
      this.note(`${counted(event.runs, 'run')} of ${name} ended unseen. The node keeps only the last.`, 'warning');
    } else if (event.type === 'gap') {
      const why = 'its log was rotated or removed, or grew too fast, while the stream was down';
      this.note(`Lines of ${name} may be missing here: ${why}.`, 'warning');
    } else if (event.type === 'cut') {
      this.options.onCut(event.afterMs);
    }
    this.options.onChange();
  }

  /** The diagnosis may come after the exit. A plain crash needs none: its lines are just above. */
  private wordExit(): void {
    const { exit } = this;
    if (!exit) return;
    const { cause, hasCrashed, container } = this.member;
    const isOfLastRun = hasCrashed && cause?.container === container.name;
    if (isOfLastRun) exit.cause = cause.cause === 'container.crash' ? '' : `: ${cause.brief}`;
    exit.entry.note.text = `${exit.words}${exit.cause}.${exit.sequel}`;
  }

  private note(text: string, tone: 'note' | 'warning'): NoteEntry {
    return this.options.transcript.addNote({ text, tone }, this.order || undefined);
  }
}
