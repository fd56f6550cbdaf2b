// What rules share about objects that are judged by their own status.
import { saysFailure } from '../kinds/conventions/words';
import { isWarningEvent } from '../kinds/event';
import type { Message, OtherFacts } from '../model/facts';
import type { Evidence } from '../model/finding';
import type { World } from '../world/world';
import { quote } from './evidence';

/** An event that recurs is written again at least every 5 min. */
const RECENT_SECONDS = 360;

const START_SECONDS = 120;

/** It says no more than "not ready", and has not said so for long. */
export function isStarting(world: World, { health, createdAt }: OtherFacts): boolean {
  const { text = '', firstAt } = health?.message ?? {};
  const isBare =
    !saysFailure(`${health?.statement} ${text}`) && /^$|not ?ready|unavailable|no \w+ available/i.test(text);
  // A text does not say how old its dates are, but a row gives the object's age.
  const since = firstAt === undefined ? createdAt : world.hasClock ? firstAt : undefined;
  return isBare && (world.secondsSince(since) ?? Infinity) < START_SECONDS;
}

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
