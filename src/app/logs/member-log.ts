import { LogFollower, type FollowEvent } from '../../cluster/logs/log-follower';
import { keyMasker } from '../../core/redact/keys';
import { counted } from '../../core/util/format';
import type { LogHistory } from '../../protocol/logs';
import type { LogAccess } from '../source';
import type { Member } from './choice';
import type { Entry, NoteEntry, Writer } from './entries';
import { backlogOf } from './history';
import type { Transcript } from './transcript';
import { exitWords, nameOf } from './wording';

export interface MemberLogOptions {
  access: LogAccess;
  transcript: Transcript;
  history: LogHistory;
  /** Its pod came after the log was opened. */
  isNew: boolean;
  onCut(afterMs: number): void;
  onChange(): void;
}

/** Writes one container's lines, exits and restarts into a transcript. */
export class MemberLog {
  readonly follower: LogFollower;
  readonly writer: Writer;
  hasLines = false;

  private stopped?: AbortController;
  private following = Promise.resolve();
  private order = 0;
  private readonly maskKeys = keyMasker();
  /** The parts of the marker of the last exit. */
  private exit?: { entry: NoteEntry; words: string; cause: string; sequel: string };

  constructor(
    public member: Member,
    private readonly options: MemberLogOptions,
  ) {
    const { access, transcript, history, isNew } = options;
    this.writer = transcript.writers.create(member.pod.ref.name, member.container.name, member.pod.revisionHash);
    this.follower = new LogFollower(member.container, {
      request: (request) => access.request({ ...request, pod: member.pod.ref, container: member.container.name }),
      status: async () => {
        const pod = await access.pod(member.pod.ref).catch(() => undefined);
        if (pod?.uid !== member.pod.uid) return undefined;
        const containers = [...(pod?.containers ?? []), ...(pod?.ephemeralContainers ?? [])];
        return containers.find(({ name }) => name === member.container.name);
      },
      mayHold: () => access.mayHold(),
      now: () => access.now(),
      onEvent: (event) => this.onEvent(event),
      ...backlogOf(history, member, isNew),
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
    const { member, writer } = this;
    const { transcript, history } = this.options;
    const exit = member.hasCrashed || history.type === 'previous' ? writer.exit : undefined;
    return transcript.pinFatalLine(writer, writer.runs - Number(!!exit), 'opening') ?? exit;
  }

  private onEvent(event: FollowEvent): void {
    const { writer } = this;
    const { transcript } = this.options;
    const name = nameOf(this.member);
    if (event.type === 'lines') {
      this.hasLines = true;
      for (const { time, text } of event.lines) {
        if (time > this.order) this.order = time;
        transcript.addLine(writer, { printed: text, text: this.maskKeys(text), time, order: this.order });
      }
    } else if (event.type === 'ended') {
      this.order = Math.max(this.order, event.run.finishedAt ?? 0);
      const { isFailing, pod } = this.member;
      const isExpected = pod.deletedAt !== undefined || (event.run.exitCode === 0 && !isFailing);
      const entry = this.note('', isExpected ? 'note' : 'warning');
      if (!isExpected) entry.note.action = 'diagnose';
      const words = `${name} ${exitWords(event.run)}`;
      const sequel = event.isLogGone ? " The node no longer has that run's log." : '';
      if (!isExpected) transcript.pinFatalLine(writer, writer.runs, 'latest');
      writer.runs++;
      writer.exit = entry;
      entry.exitOf = writer;
      this.exit = { entry, words, cause: '', sequel };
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
