import type { Message } from '../model/facts';
import type { EvidenceResult } from '../model/observations';
import { MessageKeeper } from '../patterns/message-keeper';

const known = new WeakMap<readonly string[], readonly Message[]>();

/** The lines of a fetched log that show a pattern, so that rules read them as they read a paste. */
export function logMessages({
  pod,
  container,
  lines,
  origins,
}: Extract<EvidenceResult, { type: 'log' }>): readonly Message[] {
  // A pasted log's lines are messages already.
  if (origins) return [];
  let messages = known.get(lines);
  if (!messages) {
    const keeper = new MessageKeeper();
    const speaker = { section: { isLog: true, lines: lines.length }, subject: pod, container };
    lines.forEach((text, index) =>
      keeper.offer(text, speaker, () => ({ type: 'log', pod, container, line: index + 1 })),
    );
    known.set(lines, (messages = keeper.messages));
  }
  return messages;
}
