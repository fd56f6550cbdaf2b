// How far back the evidence goes, so that silence is not read as health.
import { duration } from '../../util/format';
import type { Scope } from '../../world/scope';
import type { World } from '../../world/world';

/** The API server's default `--event-ttl`. No request tells the real one. */
const EVENT_TTL_MS = 3_600_000;

export function reachOf(world: World, scope: Scope): string {
  const { events, watched } = spansOf(world, scope);
  const ofEvents =
    events === 0
      ? 'Events could not be read'
      : `Events reach back about ${duration(events / 1000)}${events > EVENT_TTL_MS ? '' : ', if the cluster keeps them for the usual time'}`;
  const ofJournal =
    watched > 0 ? ` Watchglass has watched for ${watched < 120_000 ? 'under 2 min' : duration(watched / 1000)}.` : '';
  return `${ofEvents}. A pod keeps only its last exit and its last change of readiness.${ofJournal}`;
}

/** Where more is asked for than the evidence can show. */
export function beyondReach(world: World, scope: Scope): string[] {
  const { events, watched } = spansOf(world, scope);
  const reachMs = Math.max(events, watched);
  if ((scope.sinceMs ?? 0) <= reachMs) return [];
  return reachMs === 0
    ? ['Faults that have ended may be missing, because events could not be read']
    : [`Faults that ended more than ${duration(reachMs / 1000)} ago may be missing, because events expire`];
}

function spansOf(world: World, { namespace, target }: Scope): { events: number; watched: number } {
  const { now = 0, observations } = world;
  const watched = now - (observations.journal?.since ?? now);
  const isRead = observations.coverage.some(({ kind, state }) => kind === 'Event' && state === 'complete');
  const own = target?.namespace ?? namespace;
  if (own ? !world.covers('Event', own) : !isRead) return { events: 0, watched };
  const oldest = [...world.messages, ...world.routineEvents].reduce(
    (least, { source, lastAt = now }) => (source === 'event' ? Math.min(least, lastAt) : least),
    now,
  );
  return { events: Math.max(EVENT_TTL_MS, now - oldest), watched };
}
