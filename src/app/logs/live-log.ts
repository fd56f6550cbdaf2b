import type { LogOptions, LogTarget, LogView } from '../../protocol/logs';
import type { LogAccess } from '../source';
import type { Assessment } from '../views/assessment';
import { chosenOf, membersOf, newestRevisionOf, type Member } from './choice';
import type { Entry, Note, NoteEntry } from './entries';
import { LogEvidence } from './evidence';
import { historyWords } from './history';
import { logView, savedText } from './log-view';
import { MemberLog } from './member-log';
import { Transcript } from './transcript';
import { cutNote, emptyNotes, endNote, leftOutNotes, noMembersNote, PAUSED, stateNote, titleOf } from './wording';

/** VS Code takes a document whole, so a long one is sent less often. It renews lenses only in a pause of 250 ms. */
const BATCH = { firstMs: 100, leastMs: 400, charactersPerMs: 1000 };
/** The other containers get this long to load, so that the view does not jump once it is at the crash. */
const SETTLE_MS = 2000;
/** Cuts that follow each other within this share a marker. */
const SAME_CUTS_MS = 600_000;

/** One log document of a cluster: chooses the containers, follows them, and sends the text as it changes. */
export class LiveLog {
  private readonly transcript: Transcript;
  private readonly logs = new Map<string, MemberLog>();
  private readonly leaving = new Set<MemberLog>();
  private readonly openedAt: number;
  private members: Member[] = [];
  private evidence?: LogEvidence;
  private cuts?: { entry: NoteEntry; count: number; at: number };
  private focusWantedAt? = performance.now();
  private leadsUntil = performance.now() + SETTLE_MS;
  private timer?: NodeJS.Timeout;
  private sent = { text: '', drawn: '' };
  private isClosed = false;

  constructor(
    private readonly target: LogTarget,
    options: LogOptions,
    private assessment: Assessment,
    private readonly access: LogAccess,
    private readonly emit: (view: LogView) => void,
  ) {
    const { namespace } = target.object;
    this.transcript = new Transcript(
      (lines) => access.redactLines(lines, namespace),
      options,
      () => access.secretCount(namespace),
    );
    const { history } = options;
    const { buffer, selection } = this.transcript.live;
    if (history.type === 'earlier') buffer.end = history.until ?? Infinity;
    // A filter keeps what it wants of any number of lines.
    buffer.keepsOldest = history.type === 'since' && !selection;
    this.openedAt = assessment.world.now ?? Date.now();
    this.update(assessment);
  }

  update(assessment: Assessment): void {
    const isBack = this.assessment.contact.state === 'lost' && assessment.contact.state === 'live';
    this.assessment = assessment;
    if (isBack) for (const { follower } of this.logs.values()) follower.reconnect();
    this.members = membersOf(assessment, this.target);
    this.evidence = undefined;
    this.transcript.novelty.newest = newestRevisionOf(this.members) ?? this.transcript.novelty.newest;
    if (this.hasEnded()) return this.schedule();
    const present = new Map(this.members.map((member) => [member.key, member]));
    const chosen = new Set(chosenOf(this.members, ({ key }) => this.logs.get(key)?.isStarted === true));
    for (const [key, log] of this.logs) {
      const member = present.get(key);
      if (member) log.update(member);
      else if (assessment.world.covers('Pod', this.target.object.namespace)) this.retire(log);
      if (member && !chosen.has(member)) log.stop();
    }
    for (const member of this.isLeadAlone() ? this.members.slice(0, 1) : chosen)
      (this.logs.get(member.key) ?? this.join(member)).start();
    this.schedule();
  }

  refocus(): void {
    this.focusWantedAt = performance.now();
    this.schedule();
  }

  setOptions(options: LogOptions): void {
    const isRegrouped = options.isGrouped !== this.transcript.options.isGrouped;
    this.transcript.setOptions(options);
    this.emit({ ...this.view(isRegrouped), isAsked: true });
  }

  savedText(): string {
    return savedText(this.transcript, this.topNotes());
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    for (const log of [...this.logs.values(), ...this.leaving]) log.stop();
  }

  /** A part of the history that stops before the present is read once. */
  private hasEnded(): boolean {
    const logs = [...this.logs.values()];
    if (this.leadsUntil > 0 || !logs.every(({ follower, isStarted }) => follower.hasBacklog || !isStarted))
      return false;
    const { buffer } = this.transcript.live;
    if (buffer.keepsOldest) this.transcript.read();
    buffer.keepsOldest = false;
    if (buffer.end < Infinity) for (const log of logs) log.stop();
    return buffer.end < Infinity;
  }

  /** A failing container is read first and its crash pinned, or the others' newer lines could push it out. */
  private isLeadAlone(): boolean {
    const [lead] = this.members;
    const log = lead && this.logs.get(lead.key);
    if (this.leadsUntil === 0) return false;
    if (lead?.isFailing && !(log && hasAnswered(log)) && performance.now() < this.leadsUntil) return true;
    this.leadsUntil = 0;
    if (lead?.isFailing) log?.failure();
    return false;
  }

  private join(member: Member): MemberLog {
    const log = new MemberLog(member, {
      access: this.access,
      transcript: this.transcript,
      history: this.transcript.options.history,
      isNew: (member.pod.createdAt ?? 0) >= this.openedAt - 1000,
      onCut: (afterMs) => this.onCut(afterMs),
      onChange: () => this.schedule(),
    });
    this.logs.set(member.key, log);
    return log;
  }

  private retire(log: MemberLog): void {
    this.logs.delete(log.member.key);
    this.leaving.add(log);
    const { ref, uid } = log.member.pod;
    const why = this.assessment.world.pod(ref)?.uid === uid ? 'has another owner now' : 'was deleted';
    void log.finish(why).then(() => this.leaving.delete(log));
  }

  private onCut(afterMs: number): void {
    const { cuts, transcript } = this;
    const at = Date.now();
    if (cuts && at - cuts.at < SAME_CUTS_MS && transcript.holds(cuts.entry)) {
      cuts.at = at;
      cuts.entry.note = cutNote(++cuts.count, afterMs, at);
    } else {
      this.cuts = { entry: transcript.addNote(cutNote(1, afterMs, at)), count: 1, at };
    }
  }

  private schedule(): void {
    if (this.isClosed) return;
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        this.publish();
      },
      this.sent.text === '' ? BATCH.firstMs : BATCH.leastMs + this.sent.text.length / BATCH.charactersPerMs,
    );
  }

  private publish(): void {
    if (this.leadsUntil > 0) return this.update(this.assessment);
    const isSettling = performance.now() - (this.focusWantedAt ?? -Infinity) < SETTLE_MS;
    if (isSettling && !this.started().every(hasAnswered)) return this.schedule();
    const before = this.sent;
    const view = this.view(false);
    if (view.focus !== undefined || this.sent.text !== before.text || this.sent.drawn !== before.drawn) this.emit(view);
  }

  private view(goesToEnd: boolean): LogView {
    const { assessment, members, target, transcript } = this;
    const hasEnded = this.hasEnded();
    const logs = this.started();
    const silent = logs.filter(isKnownEmpty).map(({ member }) => member);
    const empty = emptyNotes(silent, 'No lines from');
    const streams = logs.map(({ member, follower }) => ({ member, state: follower.state }));
    const following = transcript.options.isPaused ? PAUSED : stateNote(assessment.contact, streams);
    const state = hasEnded ? endNote(transcript.live.buffer.end) : following;
    const top = this.topNotes();
    const view = logView(transcript, {
      top,
      bottom: [...(members.length === 0 ? [noMembersNote(assessment, target)] : new Set(empty.values())), state],
      world: assessment.contact.state === 'live' ? assessment.world : undefined,
      namespace: target.object.namespace,
      evidence: (this.evidence ??= new LogEvidence(assessment, target, members)),
      focus: this.takeFocus(logs, empty, top[0], state) ?? (goesToEnd ? state : undefined),
    });
    const addresses = view.addresses.map(({ text, places }) => [text, places.length]);
    this.sent = { text: view.text, drawn: JSON.stringify([addresses, view.marks, view.chains]) };
    return view;
  }

  private started(): MemberLog[] {
    return this.members.flatMap(({ key }) => this.logs.get(key) ?? []).filter(({ isStarted }) => isStarted);
  }

  private topNotes(): Note[] {
    const { history } = this.transcript.options;
    const { buffer } = this.transcript.live;
    const lacksPrevious = history.type === 'previous' && !this.members.some(({ container }) => container.restarts > 0);
    const text = `${titleOf(this.target)}, ${historyWords(history)}.${lacksPrevious ? ' No container has restarted.' : ''}`;
    const isRead = ({ key }: Member): boolean =>
      buffer.end < Infinity ? this.logs.has(key) : !!this.logs.get(key)?.isStarted;
    return [{ text, tone: 'note' }, ...leftOutNotes(this.members.filter((member) => !isRead(member)))];
  }

  private takeFocus(
    logs: readonly MemberLog[],
    empty: Map<Member, Note>,
    start: Note | undefined,
    end: Note,
  ): Entry | Note | undefined {
    const { type } = this.transcript.options.history;
    const lead = logs.find(({ member }) => member.isFailing || (type === 'previous' && member.container.restarts > 0));
    if (this.focusWantedAt === undefined || (lead && !lead.follower.hasBacklog)) return undefined;
    this.focusWantedAt = undefined;
    if (type === 'since' || (type === 'earlier' && this.transcript.live.buffer.end === Infinity)) return start;
    return (lead && type !== 'earlier' ? (empty.get(lead.member) ?? lead.failure()) : undefined) ?? end;
  }
}

/** A container that started while its log could not be read may have written anything. */
function isKnownEmpty({ follower: { hasBacklog, state }, hasLines }: MemberLog): boolean {
  return hasBacklog && !hasLines && state.type !== 'denied' && state.type !== 'retrying';
}

function hasAnswered({ follower }: MemberLog): boolean {
  return follower.hasBacklog || follower.state.type !== 'connecting';
}
