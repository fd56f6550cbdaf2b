// Pasted events as messages: which container each is about, and which are history.
import { isRelevantEvent } from '../../kinds/event';
import type { ContainerFacts, Message, PodFacts } from '../../model/facts';
import { refKey } from '../../model/ref';
import { append } from '../../util/collections';
import type { World } from '../../world/world';
import type { EventRow } from '../shapes/parsed-object';
import { agoOnClock } from './clock';

const SET_UP = /^(?:Failed(?:Mount|AttachVolume|CreatePodSandBox)|NetworkNotReady)$/;
const NAMED_CONTAINER =
  /^(?:Container|Back-off restarting failed container|(?:Created|Started|Stopping) container:?) ([a-z\d-]+)(?: |$)/;
const PERSISTENT_COUNT = 10;
const IMAGE = /\bimage "([^"]+)"/i;

/** An error, the event that shows it overcome, and the words for that. */
const RECOVERIES: readonly [failureMessage: RegExp, recovery: RegExp, words: string][] = [
  [
    /^(?:FailedScheduling|NotTriggerScaleUp|FailedScaleUp)$/,
    /^(?:Scheduled|Pulling|Pulled|Created|Started)$/,
    'The pod was scheduled after this.',
  ],
  [SET_UP, /^(?:Pulling|Pulled|Created|Started)$/, 'The pod was set up after this.'],
  [/^FailedAttachVolume$/, /^SuccessfulAttachVolume$/, 'The volume was attached after this.'],
  [/^(?:Failed|InspectFailed)$/, /^Started$/, 'The container started after this.'],
  [/^FailedCreate$/, /^SuccessfulCreate$/, 'A pod was created after this.'],
  [/^(?:ProvisioningFailed|FailedBinding)$/, /^ProvisioningSucceeded$/, 'A volume was provisioned after this.'],
  [
    /LoadBalancerFailed$|^(?:AllocationFailed|FailedBuildModel)$/,
    /^(?:EnsuredLoadBalancer|IPAllocated|SuccessfullyReconciled)$/,
    'The load balancer was set up after this.',
  ],
  [/^(?:NodeNotReady|ContainerGCFailed)$/, /^NodeReady$/, 'The node was ready after this.'],
];

/** `world` has the text's objects, and no events yet. */
export function eventMessages(rows: readonly EventRow[], world: World): Message[] {
  const bySubject = new Map<string, EventRow[]>();
  const keyOf = ({ subject }: EventRow): string => (subject ? refKey(subject) : '');
  // One pod in a long watch can have thousands of events, and each error is held against each recovery.
  const recoveries = new Map(
    rows.filter(({ type }) => type === 'Normal').map((row) => [`${keyOf(row)} ${row.reason} ${row.text}`, row]),
  );
  for (const row of recoveries.values())
    if ((bySubject.get(keyOf(row))?.length ?? 0) < 200) append(bySubject, keyOf(row), row);
  const withEvents = new Set(rows.map(keyOf));
  const pulled = new Set(rows.filter(({ reason }) => /^(?:Failed|Pulled|Started)$/.test(reason)).map(keyOf));
  // The back-off of a pull is a Normal event, and may be all that is left of it.
  const isLastTrace = (row: EventRow): boolean =>
    row.reason === 'BackOff' && !pulled.has(keyOf(row)) && world.pods.length === 0;
  // A failed probe does not name its container, and the kill that follows does.
  const killed = new Map<string, string | undefined>();
  for (const row of rows) {
    const name = row.reason === 'Killing' && row.text.includes('probe') ? containerOf(row, undefined) : undefined;
    if (name) killed.set(keyOf(row), killed.has(keyOf(row)) && killed.get(keyOf(row)) !== name ? undefined : name);
  }
  return rows
    .filter((row) => isRelevantEvent(row.type, row.reason) || isLastTrace(row))
    .map((row): Message => {
      const { subject, reason, text, count, origin, section } = row;
      const pod = world.pod(subject);
      return {
        source: 'event',
        subject,
        container:
          row.container ??
          containerOf(row, pod) ??
          (reason === 'Unhealthy' && !pod?.containers.length ? killed.get(keyOf(row)) : undefined),
        reason,
        text,
        count,
        origin,
        section,
        firstAt: agoOnClock(row.firstAgeSeconds ?? row.ageSeconds),
        lastAt: agoOnClock(row.ageSeconds ?? 0),
        outdated: recoveryOf(row, bySubject.get(keyOf(row)) ?? [], world) ?? presentState(row, pod, world, withEvents),
      };
    });
}

function containerOf({ text, reason }: EventRow, pod: PodFacts | undefined): string | undefined {
  const containers = pod?.containers ?? [];
  if (!/^(?:Failed|InspectFailed|ErrImageNeverPull|BackOff|Unhealthy|Killing)$/.test(reason)) return undefined;
  if (containers.length === 1) return containers[0]?.name;
  const named = NAMED_CONTAINER.exec(text)?.[1];
  if (named && named !== 'failed' && named !== 'image' && named !== 'in') return named;
  const image = IMAGE.exec(text)?.[1];
  const probe = /^(liveness|readiness|startup) probe/.exec(text.toLowerCase())?.[1];
  const port = /:(\d{2,5})\b/.exec(text)?.[1];
  const actionOf = ({ probes }: ContainerFacts): string | undefined =>
    Object.entries(probes).find(([kind]) => kind === probe)?.[1]?.action;
  const tests: ((container: ContainerFacts) => unknown)[] = [
    (each) => each.image === image,
    (each) => port && actionOf(each)?.includes(`:${port}`),
    actionOf,
    ({ ready, state }) => !ready && !(state?.type === 'waiting' && state.reason === 'PodInitializing'),
  ];
  return tests.map((test) => containers.filter(test)).find(({ length }) => length === 1)?.[0]?.name;
}

function recoveryOf(row: EventRow, others: readonly EventRow[], world: World): string | undefined {
  // Where the counts are shown, they tell better whether pods are still lacking.
  const creator = world.object(row.subject);
  if (creator && 'desired' in creator && creator.existing < creator.desired) return undefined;
  const image = IMAGE.exec(row.text)?.[1];
  const isOfSameContainer = (other: EventRow): boolean =>
    other.reason !== 'Started' ||
    SET_UP.test(row.reason) ||
    !image ||
    others.some(({ reason, text }) => reason === 'Pulled' && text.includes(`"${image}"`));
  return RECOVERIES.find(
    ([failureMessage, recovery]) =>
      failureMessage.test(row.reason) &&
      others.some((other) => recovery.test(other.reason) && isLater(other, row) && isOfSameContainer(other)),
  )?.[2];
}

/** Ages are rounded, and events are listed by their first time or in no order. */
function isLater(other: EventRow, row: EventRow): boolean {
  const [age, failedAge] = [other.ageSeconds, row.ageSeconds];
  if (age !== undefined && failedAge !== undefined && age !== failedAge) return age < failedAge;
  const cannotComeBefore = row.reason === 'FailedScheduling' || SET_UP.test(row.reason);
  // A controller that has long been refused gets one pod through, and is refused the next.
  return cannotComeBefore || (other.origin.line > row.origin.line && (row.count ?? 1) < PERSISTENT_COUNT);
}

function presentState(
  { reason, subject }: EventRow,
  pod: PodFacts | undefined,
  world: World,
  withEvents: ReadonlySet<string>,
): string | undefined {
  if (reason === 'Killing' || reason === 'Preempted' || subject?.kind !== 'Pod') return undefined;
  if (pod) {
    const isCalm =
      pod.containers.every(({ restarts }) => restarts === 0) || (reason !== 'Unhealthy' && reason !== 'BackOff');
    return pod.ready && isCalm ? 'The pod is ready now.' : undefined;
  }
  const rollout = world.rolloutOf(subject);
  const others = world.podsOf(rollout);
  // A table and events may come from different tries, and then these are all that tell why its pods fail.
  const areAllAccountedFor = others.every(({ ref, ready }) => ready || withEvents.has(refKey(ref)));
  const isReplaced = others.length > 0 ? areAllAccountedFor : world.pods.length > 1 && !!world.workload(rollout);
  return isReplaced ? 'This pod is gone.' : undefined;
}
