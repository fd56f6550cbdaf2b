// Evictions that look like a node's pressure, and are the pod's own doing.
import { messageEvidence } from '../../analysis/evidence';
import { changed } from '../../fixes/template';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

const OVER_LIMIT = messagePattern(
  /(?:ephemeral local storage usage exceeds the total limit of containers|exceeded its local ephemeral storage limit|Usage of EmptyDir volume \S{1,260} exceeds the limit) \\?"?(\w{1,20})/,
);
/** Its replacement will fill up in its turn. */
const RECENT_SECONDS = 600;

export function isOwnLimit(world: World): boolean {
  return world.matching(OVER_LIMIT).length > 0;
}

export function overOwnLimit(world: World): Detection[] {
  return world.matching(OVER_LIMIT).flatMap(({ message, match: [, limit] }): Detection[] => {
    if (!isCurrent(world, message)) return [];
    const changes = changed(world, world.pod(message.subject), /./);
    return [
      {
        subject: message.subject ?? null,
        output: message.section,
        variant: 'own-limit',
        severity: 'error',
        certainty: 'confirmed',
        brief: `evicted: wrote over ${limit}`,
        summary: `The pod was evicted for using more local storage than its own limit of ${limit}.`,
        evidence: [messageEvidence(message), ...changes.evidence],
        since: message.firstAt,
        fixes: [...changes.fixes, { title: 'Raise the limit, or write less to the container’s disk' }],
      },
    ];
  });
}

function isCurrent(world: World, message: Message): boolean {
  if (!world.hasClock) return true;
  const pod = world.pod(message.subject);
  if (!pod || !pod.owner) return !!pod;
  const isSuperseded =
    world.object(pod.owner)?.type === 'revision' &&
    !world
      .podsOf(world.rolloutOf(pod.ref))
      .some(
        ({ revisionHash, phase }) => revisionHash === pod.revisionHash && (phase === 'Running' || phase === 'Pending'),
      );
  return !isSuperseded && (world.secondsSince(message.lastAt ?? pod.readyChangedAt) ?? Infinity) < RECENT_SECONDS;
}
