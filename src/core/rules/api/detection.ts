// How a message about the API becomes a detection.
import { linesOf } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { messageEvidence } from '../../analysis/evidence';
import type { Detection, DetectionDetails } from '../../model/detection';
import type { Message, Section } from '../../model/facts';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

const RECOVERED = messagePattern(/Caches are synced|[Ss]uccessfully acquired lease|Successfully registered node/);

export function apiDetection(world: World, message: Message, details: DetectionDetails): Detection {
  const said = attribute(world, message);
  const later = answeredAfter(world, message);
  const isFirst = said.severity === 'error' && later.length === 0;
  const tier = details.tier ?? said.tier ?? (isFirst ? 'api-failure' : 'api-secondary');
  const detection: Detection = {
    ...said,
    certainty: 'confirmed',
    evidence: [messageEvidence(message)],
    ...details,
    tier,
  };
  const retry = later.find(({ command }) => command === message.section?.command);
  if (!retry) return detection;
  const worked = { text: 'The same command worked later', origin: retry.origin, note: 'it got through' };
  return { ...detection, severity: 'info', evidence: [...detection.evidence, worked], toSettle: undefined };
}

/** The commands that reached the cluster after the one that failed with this message. */
function answeredAfter(world: World, { section, source }: Message): Section[] {
  const { sections = [] } = world.observations;
  if (source !== 'text' || !section?.command || section.isLog || section.isAnswered) return [];
  return sections.slice(sections.indexOf(section) + 1).filter(({ isAnswered }) => isAnswered);
}

/** Components that start together log errors until the API server is up. Info, if the log goes on to say that it is. */
export function unlessRecovered(world: World, message: Message): Partial<Detection> {
  if (!message.section || message.level === 'fatal') return {};
  const recovery = world
    .matching(RECOVERED)
    .map((each) => each.message)
    .find(
      (later) =>
        later.section === message.section &&
        later.subject?.name === message.subject?.name &&
        lastLineOf(later) > lastLineOf(message),
    );
  return asHistory(message, recovery);
}

/** Info, if the text goes on to show this pattern. */
export function unlessFollowedBy(world: World, message: Message, recovery: MessagePattern): Partial<Detection> {
  return asHistory(
    message,
    world.matching(recovery).find((later) => lastLineOf(later.message) > lastLineOf(message))?.message,
  );
}

function asHistory(message: Message, recovery: Message | undefined): Partial<Detection> {
  if (!recovery) return {};
  const evidence = [messageEvidence(message), { ...messageEvidence(recovery), note: 'it got through' }];
  return { severity: 'info', evidence, toSettle: undefined };
}

function lastLineOf(message: Message): number {
  return linesOf(message).at(-1) ?? 0;
}
