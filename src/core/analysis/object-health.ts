// What rules share about objects that are judged by their own status.
import { isWarningEvent } from '../kinds/event';
import type { Message, OtherFacts } from '../model/facts';
import type { Evidence } from '../model/finding';
import type { World } from '../world/world';
import { quote } from './evidence';

/** An event that recurs is written again at least every 5 min. */
const RECENT_SECONDS = 360;

/** Its deciding condition or field, with its message. */
export function healthEvidence({ health }: OtherFacts): Evidence[] {
  const { statement, message } = health ?? {};
  return message ? [{ text: quote([statement, message.text].filter(Boolean).join(': ')), origin: message.origin }] : [];
}

/** Newest first. */
export function recentWarnings(world: World, messages: readonly Message[]): Message[] {
  return messages
    .filter((each) => isWarningEvent(each) && !(world.hasClock && (world.ageOf(each) ?? 0) > RECENT_SECONDS))
    .sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
}
