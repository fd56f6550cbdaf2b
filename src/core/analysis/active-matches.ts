// Which statuses, events and lines count as evidence.
import type { CauseId } from '../model/cause';
import type { Message } from '../model/facts';
import type { MessagePattern } from '../patterns/message-pattern';
import type { Match, World } from '../world/world';
import { lineOf } from './attribution';
import { latestMessages, stillCannotCreate } from './current';
import { isProse } from './prose';

/** What a fault of the API does to a pod that needs it. */
export const POD_EFFECTS: readonly CauseId[] = [
  'container.crash',
  'container.new-errors',
  'probe.flapping',
  'probe.liveness-kills',
  'probe.readiness-failing',
  'rollout.stalled',
];

/** For a server whose own failing readiness takes it down: links form no cycle. */
export const CALLER_EFFECTS = POD_EFFECTS.filter(
  (effect) => effect !== 'probe.readiness-failing' && effect !== 'probe.flapping',
);

/** An event that recurs is written again at least every 5 min. */
const EVENT_SECONDS = 360;
/** `curl -k` says what it would have refused. */
const WAIVED = /, continuing anyway/;

/** What programs said in these words and still holds, once for each message. */
export function activeMatches(world: World, ...patterns: MessagePattern[]): Match[] {
  const matches = new Map<Message, Match>();
  for (const each of patterns.flatMap((wording) => world.matching(wording))) {
    if (
      each.message.source !== 'client' &&
      !matches.has(each.message) &&
      !isProse(each) &&
      !WAIVED.test(each.message.text)
    )
      matches.set(each.message, each);
  }
  if (matches.size === 0) return [];
  const latest = new Set(latestMessages(world, (message) => message.source !== 'text' && matches.has(message)));
  return [...matches.values()].filter(
    ({ message }) => message.source === 'text' || (latest.has(message) && stillHolds(world, message)),
  );
}

export function linesOf({ origin, occurrences = [{ origin }] }: Message): number[] {
  return occurrences.map((each) => lineOf(each.origin));
}

/** The first thing that a pattern captured, whichever alternative matched. */
export function captured(pattern: RegExp, text: string): string | undefined {
  return pattern.exec(text)?.slice(1).find(Boolean);
}

function stillHolds(world: World, message: Message): boolean {
  if (message.reason === 'FailedCreate') return stillCannotCreate(world, message);
  if (message.source !== 'event') return true;
  if (world.hasClock && (world.ageOf(message) ?? 0) > EVENT_SECONDS) return false;
  const pod = world.pod(message.subject);
  if (!pod) return true;
  // A pod's events about the API are of its sandbox or its volumes, which are ready once a container has run.
  const hasRun = pod.containers.some(({ state, restarts }) => restarts > 0 || (state && state.type !== 'waiting'));
  return !pod.ready && (!hasRun || message.reason === 'Unhealthy');
}
