import type { CoreV1Event, EventsV1Event } from '@kubernetes/client-node';
import type { Message, EventFacts } from '../model/facts';
import { fieldsOf, type Wire } from '../model/wire';
import { numberOf, stringOf, timeOf } from '../util/json';
import type { KindDefinition, KindOf } from './definition';
import { namedRef, type Identity } from './shared/metadata';

export const EVENTS: KindDefinition = {
  kind: 'Event',
  group: '',
  plural: 'events',
  shortName: 'ev',
  namespaced: true,
  load: 'watched',
  summarize: summarizeEvent,
};

// Nearly all of a busy cluster's events are Normal, and only these bear on a diagnosis.
const RELEVANT_NORMAL_REASONS = new Set([
  'Killing',
  'TriggeredScaleUp',
  'Nominated',
  'NotTriggerScaleUp',
  'FailedBinding',
  'ExternalProvisioning',
  'WaitForFirstConsumer',
  'NodeNotReady',
  'Preempted',
  'JobAlreadyActive',
]);

/** Normal events that only the timeline shows. None of them is written for each pod of a rollout. */
const ROUTINE_REASONS = new Set([
  'ScalingReplicaSet',
  'SuccessfulRescale',
  'TaintManagerEviction',
  'NodeReady',
  'NodeNotSchedulable',
  'NodeSchedulable',
  'NodeHasDiskPressure',
  'NodeHasInsufficientMemory',
  'NodeHasInsufficientPID',
  'RemovingNode',
]);

export function isRelevantEvent(type: unknown, reason = ''): boolean {
  return type !== 'Normal' || RELEVANT_NORMAL_REASONS.has(reason);
}

export function isWarningEvent({ source, reason = '' }: Message): boolean {
  return source === 'event' && !RELEVANT_NORMAL_REASONS.has(reason);
}

/** Takes both core and events.k8s.io events. */
function summarizeEvent(
  raw: Wire<CoreV1Event & EventsV1Event>,
  identity: Identity,
  kindOf: KindOf,
): EventFacts | undefined {
  const reason = stringOf(raw.reason);
  const isRoutine = !isRelevantEvent(raw.type, reason);
  if (isRoutine && !ROUTINE_REASONS.has(reason ?? '')) return undefined;
  const involved = fieldsOf(raw.involvedObject ?? raw.regarding);
  const series = fieldsOf(raw.series);
  const firstAt = timeOf(raw.firstTimestamp) ?? timeOf(raw.eventTime) ?? identity.createdAt;
  const textField = 'note' in raw ? 'note' : 'message';
  return {
    type: 'event',
    ...identity,
    ...(isRoutine && { isRoutine }),
    statusMessages: [],
    message: {
      source: 'event',
      subject: namedRef(kindOf(involved), involved.name, involved.namespace),
      subjectUid: stringOf(involved.uid),
      container: /\{([^{}]+)\}$/.exec(stringOf(involved.fieldPath) ?? '')?.[1],
      reason,
      text: stringOf(raw[textField]) ?? '',
      firstAt,
      lastAt: timeOf(series.lastObservedTime) ?? timeOf(raw.lastTimestamp) ?? firstAt,
      count: numberOf(series.count) ?? numberOf(raw.count),
      origin: { type: 'field', object: identity.ref, path: [textField] },
    },
  };
}
