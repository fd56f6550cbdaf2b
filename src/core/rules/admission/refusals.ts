// Which refusals still hold, whether a controller met them or a client such as kubectl or Helm.
import { attribute } from '../../analysis/attribution';
import { latestMessages, stillCannotCreate } from '../../analysis/current';
import { messageEvidence } from '../../analysis/evidence';
import { isProse } from '../../analysis/prose';
import { latestStep, type RevisionStep } from '../../analysis/rollouts/revisions';
import type { DetectionDetails, Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { MessagePattern } from '../../patterns/message-pattern';
import type { Match, World } from '../../world/world';

/** An event that recurs is written again at least every 5 min. */
const EVENT_SECONDS = 360;

/** One for each message, by the first of the patterns that it shows. */
export function refusals(world: World, ...patterns: MessagePattern[]): Match[] {
  const matches = new Map(
    patterns
      .toReversed()
      .flatMap((each) => world.matching(each))
      .filter((each) => !isProse(each))
      .map((each) => [each.message, each]),
  );
  if (matches.size === 0) return [];
  // Every refusal is weighed, so that a later one for another reason outdates this one.
  const isRefusal = (message: Message): boolean =>
    message.source !== 'text' && (message.reason === 'FailedCreate' || matches.has(message));
  const latest = new Set(latestMessages(world, isRefusal));
  return [...matches.values()].filter(
    ({ message }) => message.source === 'text' || (latest.has(message) && stillHolds(world, message)),
  );
}

function stillHolds(world: World, message: Message): boolean {
  const facts = world.object(message.subject);
  if (facts?.type === 'workload' || facts?.type === 'revision') return stillCannotCreate(world, message);
  if (facts?.type === 'pod' && facts.ready) return false;
  return !world.hasClock || message.reason === 'FailedCreate' || (world.ageOf(message) ?? 0) < EVENT_SECONDS;
}

export function describeRefusal(world: World, message: Message, details: DetectionDetails): Detection {
  return {
    ...attribute(world, message),
    certainty: 'confirmed',
    evidence: [messageEvidence(message)],
    since: message.firstAt,
    ...details,
  };
}

/** What changed in the workload whose pods are refused. */
export function refusedStep(world: World, { subject, source }: Message): RevisionStep | undefined {
  return subject && source !== 'text' ? latestStep(world, world.workload(world.rolloutOf(subject))) : undefined;
}
