// What each probe last got for an answer.
import type { ContainerFacts, Message, PodFacts, Probe, ProbeKind } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { refKey, type ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { append } from '../../util/collections';
import { capitalized } from '../../util/format';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { containerOf, latestMessages } from '../current';
import { fieldEvidence } from '../evidence';

const FAILED = messagePattern(
  /(Liveness|Readiness|Startup) probe (?:failed|errored)(?:[^:]{0,80}: ?(.*)|$)|(Liveness|Readiness|Startup) probe for "[^"]{1,400}" (?:failed|errored)[^:]{0,20}: (.*)|probeType="(Liveness|Readiness|Startup)".{0,600}output=["<](.*)/,
);
// A gRPC probe says the same of a closed port as of one that speaks something else.
const REFUSED = /connection refused|failed to connect (?:service|to localhost)|Couldn't connect to server/i;
export const PROBE_KINDS: readonly ProbeKind[] = ['startup', 'liveness', 'readiness'];
/** The kubelet holds back a pod's events after a burst, and then sends one in five minutes. */
export const EVENT_LAG_SECONDS = 900;

export interface ProbeFailure {
  kind: ProbeKind;
  message: Message;
  /** The probe's output. */
  said: string;
  status?: number;
  /** Nothing took the connection. */
  isRefused: boolean;
  /** `answers 404`, `is refused`. */
  outcome: string;
  pod?: PodFacts;
  container?: ContainerFacts;
  probe?: Probe;
}

const byContainer = onceForEachWorld(indexFailures);

/** The newest failure of each probe. It may have passed since. */
export function probeFailures(world: World): ProbeFailure[] {
  return [...byContainer(world).values()].flat();
}

export function failureOf(
  world: World,
  pod: ObjectRef | undefined,
  container: string | undefined,
  kind: ProbeKind,
): ProbeFailure | undefined {
  return byContainer(world)
    .get(keyOf(pod, container))
    ?.find((failure) => failure.kind === kind);
}

/** A probe is refused while its container restarts, which hides the answer that had it killed. */
export function answerBefore(world: World, failure: ProbeFailure): ProbeFailure {
  const { kind, isRefused, message } = failure;
  if (!isRefused) return failure;
  const { subject: ref } = message;
  const others = ref
    ? world.messagesAbout(world.pod(ref) ?? { ref })
    : world.messages.filter(({ subject }) => !subject);
  const answers = others.flatMap((each) => {
    const match = each.container === message.container && FAILED.exec(each.text);
    const isRecent = (message.lastAt ?? 0) - (each.lastAt ?? 0) < EVENT_LAG_SECONDS * 1000;
    return match && isRecent ? read(world, each, match) : [];
  });
  return answers.findLast((each) => each.kind === kind && each.status) ?? failure;
}

/** A pod from a table has one container, without a name. */
export function probedContainer(world: World, message: Message): ContainerFacts | undefined {
  const containers = world.pod(message.subject)?.containers ?? [];
  const [only] = containers;
  return (
    containerOf(world, message) ?? (containers.length === 1 && !(only?.name && message.container) ? only : undefined)
  );
}

/** A text shows other pods of its workload, all ready, and not this one. */
export function isReplaced(world: World, { subject }: Message): boolean {
  const others = subject && !world.pod(subject) ? world.podsOf(world.rolloutOf(subject)) : [];
  return others.length > 0 && others.every(({ ready }) => ready);
}

export function settingEvidence({
  kind,
  pod,
  container,
}: Pick<ProbeFailure, 'kind' | 'pod' | 'container'>): Evidence[] {
  const probe = container?.probes[kind];
  if (!pod || !container || !probe) return [];
  return [fieldEvidence(pod, [...container.specPath, `${kind}Probe`], `${capitalized(kind)} probe: ${probe.action}`)];
}

function keyOf(pod: ObjectRef | undefined, container = ''): string {
  return `${pod ? refKey(pod) : ''}/${container}`;
}

function indexFailures(world: World): ReadonlyMap<string, ProbeFailure[]> {
  const index = new Map<string, ProbeFailure[]>();
  const all = new Map(world.matching(FAILED).map(({ message, match }) => [message, read(world, message, match)]));
  if (all.size === 0) return index;
  for (const kind of PROBE_KINDS) {
    for (const message of latestMessages(world, (each) => all.get(each)?.kind === kind)) {
      const failure = all.get(message);
      // Events pasted alone are what their text is about, however old.
      const isAlone = world.isExcerpt && world.pods.length === 0;
      if (!failure || (!isAlone && (world.ageOf(message) ?? 0) > EVENT_LAG_SECONDS)) continue;
      if (!isReplaced(world, message))
        append(index, keyOf(message.subject, failure.container?.name ?? message.container), failure);
    }
  }
  return index;
}

function read(world: World, message: Message, match: RegExpExecArray): ProbeFailure {
  const [word = '', said = ''] = match.slice(1).filter(Boolean);
  const kind = PROBE_KINDS.find((each) => each === word.toLowerCase()) ?? 'readiness';
  const container = probedContainer(world, message);
  const status = Number(/statuscode: (\d{3})/.exec(said)?.[1]) || undefined;
  const isRefused = REFUSED.test(said);
  const unanswered = /connection refused/i.test(said)
    ? 'is refused'
    : isRefused
      ? 'cannot connect'
      : /deadline|time(?:d )?out/i.test(said)
        ? 'times out'
        : 'fails';
  const outcome = status ? `answers ${status}` : unanswered;
  return {
    kind,
    message,
    said,
    status,
    isRefused,
    outcome,
    container,
    pod: world.pod(message.subject),
    probe: container?.probes[kind],
  };
}
