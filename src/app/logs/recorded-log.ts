import { keyMasker } from '../../core/redact/keys';
import type { LogOptions, LogTarget, LogView } from '../../protocol/logs';
import type { Assessment } from '../views/assessment';
import { membersOf, newestRevisionOf } from './choice';
import type { Entry, Note } from './entries';
import { LogEvidence } from './evidence';
import { logView, savedText, type Framing } from './log-view';
import { Transcript } from './transcript';
import { emptyNotes, noMembersNote, titleOf } from './wording';

const END: Note = { text: 'This is a recording. It holds only the logs that its diagnosis read.', tone: 'note' };

/** The log excerpts that a recording holds. They have no times, so each container's lines stand together. */
export class RecordedLog {
  private readonly transcript: Transcript;
  private readonly framing: Framing;

  constructor(
    target: LogTarget,
    options: LogOptions,
    assessment: Assessment,
    private readonly emit: (view: LogView) => void,
  ) {
    const { world } = assessment;
    // A recording is redacted as it is opened.
    const transcript = (this.transcript = new Transcript((lines) => lines, unchanging(options)));
    const members = membersOf(assessment, target);
    const logs = members.map((member) => ({ member, lines: world.quotedLog(member.pod.ref, member.container.name) }));
    const [lead] = members;
    transcript.novelty.newest = newestRevisionOf(members);
    let failure: Entry | undefined;
    for (const { member, lines = [] } of logs) {
      const { pod, container } = member;
      const writer = transcript.writers.create(pod.ref.name, container.name, pod.revisionHash);
      const maskKeys = keyMasker();
      for (const text of lines.map(maskKeys)) transcript.addLine(writer, { printed: text, text, time: NaN, order: 0 });
      if (member.hasCrashed) transcript.pinFatalLine(writer, 0, 'latest');
      if (member === lead && member.isFailing) failure = transcript.pinFatalLine(writer, 0, 'opening');
    }
    const silent = logs.flatMap(({ member, lines }) => (lines?.length === 0 ? member : []));
    const unsaved = logs.flatMap(({ member, lines }) => (lines ? [] : member));
    const empty = new Map([
      ...emptyNotes(silent, 'No lines from'),
      ...emptyNotes(unsaved, 'The recording holds no log of'),
    ]);
    this.framing = {
      top: [{ text: `${titleOf(target)}.`, tone: 'note' }],
      bottom: [...(lead ? new Set(empty.values()) : [noMembersNote(assessment, target)]), END],
      world,
      namespace: target.object.namespace,
      evidence: new LogEvidence(assessment, target, members),
      focus: failure ?? (lead?.isFailing ? empty.get(lead) : undefined) ?? END,
    };
  }

  refocus(): void {
    this.emit(logView(this.transcript, this.framing));
  }

  setOptions(options: LogOptions): void {
    const isRegrouped = options.isGrouped !== this.transcript.options.isGrouped;
    this.transcript.setOptions(unchanging(options));
    const focus = isRegrouped ? this.framing.focus : undefined;
    this.emit({ ...logView(this.transcript, { ...this.framing, focus }), isAsked: true });
  }

  savedText(): string {
    return savedText(this.transcript, this.framing.top);
  }
}

/** A recording has no more lines to come, and no secrets to show. */
function unchanging(options: LogOptions): LogOptions {
  return { ...options, isPaused: false, isUnmasked: false };
}
