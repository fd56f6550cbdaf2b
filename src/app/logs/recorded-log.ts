import { keyMasker } from '../../core/redact/keys';
import type { LogTarget, LogView } from '../../protocol/logs';
import type { Assessment } from '../views/assessment';
import { membersOf, prefixOf } from './choice';
import type { Note } from './entries';
import { Transcript } from './transcript';
import { emptyNotes, noMembersNote, titleOf } from './wording';

/** The log excerpts that a recording holds. They have no times, so each container's lines stand together. */
export function recordedLog(assessment: Assessment, target: LogTarget): LogView {
  const { world } = assessment;
  // A recording is redacted as it is opened.
  const transcript = new Transcript(target.object.namespace, (text) => text);
  const members = membersOf(assessment, target);
  const logs = members.map((member) => ({ member, lines: world.quotedLog(member.pod.ref, member.container.name) }));
  const [lead] = members;
  let failure;
  for (const { member, lines = [] } of logs) {
    const maskKeys = keyMasker();
    const prefix = prefixOf(target, member);
    for (const line of lines) transcript.addLine({ key: member.key, prefix, time: NaN, raw: maskKeys(line), order: 0 });
    if (member === lead && member.isFailing) failure = transcript.pinFatalLine(member.key);
  }
  const silent = logs.flatMap(({ member, lines }) => (lines?.length === 0 ? member : []));
  const unsaved = logs.flatMap(({ member, lines }) => (lines ? [] : member));
  const empty = new Map([
    ...emptyNotes(silent, 'No lines from'),
    ...emptyNotes(unsaved, 'The recording holds no log of'),
  ]);
  const end: Note = { text: 'This is a recording. It holds only the logs that its diagnosis read.', tone: 'note' };
  return transcript.view({
    top: [{ text: `${titleOf(target)}.`, tone: 'note' }],
    bottom: [...(lead ? new Set(empty.values()) : [noMembersNote(assessment, target)]), end],
    world,
    focus: failure ?? (lead?.isFailing ? empty.get(lead) : undefined) ?? end,
  });
}
