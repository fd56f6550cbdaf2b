// Finds a wording where it is why a container fails: in the runtime's refusal, or in the program's last words.
import { attribute, lineOf } from '../analysis/attribution';
import { containerWords } from '../analysis/container-words';
import { latestMessages, mayBeWaiting } from '../analysis/current';
import { changeEvidence, fieldEvidence, logEvidence, messageEvidence, quote } from '../analysis/evidence';
import { exitEvidence, failedRuns, failingSince, type FailedRun } from '../analysis/failed-runs';
import { FATAL_LINE, givesNoReason, isMild, linesBeforeExit, withoutHeader } from '../analysis/fatal-line';
import { gist } from '../analysis/last-words';
import { probedContainer } from '../analysis/probes/failures';
import { standingError, unreadyContainers } from '../analysis/probes/unready';
import { isProse } from '../analysis/prose';
import { stepThatBrought } from '../analysis/rollouts/revisions';
import { isNamedIn, suspectOf } from '../analysis/rollouts/suspect-change';
import { rollBack } from '../fixes/common';
import type { CauseId } from '../model/cause';
import type { Detection } from '../model/detection';
import type { ContainerFacts, Message, PodFacts } from '../model/facts';
import type { Evidence, Fix } from '../model/finding';
import { refKey } from '../model/ref';
import { unescaped } from '../patterns/log-line';
import type { MessagePattern } from '../patterns/message-pattern';
import type { World } from '../world/world';

export const CONTAINER_EFFECTS: readonly CauseId[] = [
  'rollout.stalled',
  'probe.readiness-failing',
  'probe.liveness-kills',
  'probe.flapping',
  'container.new-errors',
];
const KILLED_CODES = [137, 143];

export interface ContainerError extends Pick<Detection, 'subject' | 'output' | 'tier'> {
  text: string;
  match: RegExpExecArray;
  evidence: Evidence;
  name?: string;
  pod?: PodFacts;
  container?: ContainerFacts;
  run?: FailedRun;
  /** The program outlived it. */
  isEndured?: boolean;
}

/** `except` tells the lines in which the same words mean something else. */
export function containerErrors(world: World, wording: MessagePattern, except?: RegExp): ContainerError[] {
  const read = (line: string): RegExpExecArray | null => {
    const text = unescaped(line);
    return except?.test(text) ? null : wording.exec(text);
  };
  const inLog = (
    pod: PodFacts,
    container: ContainerFacts,
    indexes: (lines: readonly string[]) => number[],
  ): ContainerError[] => {
    const lines = world.log(pod.ref, container.name);
    if (!lines) return [];
    return indexes(lines).flatMap((index) => {
      const match = read(lines[index] ?? '');
      return match ? of(pod, container, match, logEvidence(world, pod.ref, container.name, index)) : [];
    });
  };
  const ofRuns = failedRuns(world).flatMap((run) => {
    const { pod, container, path, message = '', exitCode = 0 } = run;
    if (!message && !world.log(pod.ref, container.name)) return [];
    const written = message.split('\n');
    const match = linesBeforeExit(written)
      .map((index) => read(written[index] ?? ''))
      .find(Boolean);
    const [error] = match
      ? [of(pod, container, match, fieldEvidence(pod, [...path, 'message'], match.input))]
      : inLog(pod, container, KILLED_CODES.includes(exitCode) ? standingError : linesBeforeExit);
    return error && run.reason !== 'OOMKilled' ? { ...error, run } : [];
  });
  const ofUnready = unreadyContainers(world).flatMap(({ pod, container, hasSettled }) =>
    hasSettled ? inLog(pod, container, standingError).slice(0, 1) : [],
  );
  const known = new Set([...ofRuns, ...ofUnready].map(({ container }) => container));
  const matches = new Map(
    world
      .matching(wording)
      .flatMap(({ message, match }) => (except?.test(message.text) ? [] : [[message, match] as const])),
  );
  const refusals = matches.size > 0 ? latestMessages(world, (each) => matches.has(each) && isRefusal(each)) : [];
  const holding = new Set(refusals.filter((message) => stillRefused(world, message)));
  const isWanted = matches.size > 0 && showsUnexplainedCrash(world);
  const ofMessages = [...matches].flatMap(([message, match]): ContainerError[] => {
    const container = probedContainer(world, message);
    if ((container && known.has(container)) || !(holding.has(message) || isLooseLastWord(world, message, match)))
      return [];
    const { subject = null, text, section: output, level, source } = message;
    const tier = subject || source !== 'text' || level === 'fatal' || isWanted ? undefined : 'unattributed-error';
    const evidence = messageEvidence(message);
    return [
      {
        subject,
        text,
        match,
        evidence,
        output,
        tier,
        name: message.container,
        pod: world.pod(subject),
        container,
      },
    ];
  });
  return [...ofRuns, ...ofUnready, ...ofMessages];
}

/** The lines of programs that carry on, or whose end a text does not show. `failing` are left out. */
export function enduredErrors(
  world: World,
  wording: MessagePattern,
  failing: readonly ContainerError[],
  except?: RegExp,
): ContainerError[] {
  const known = new Set(failing.map(({ subject }) => subject && refKey(subject)));
  return world.matching(wording).flatMap(({ message, match }) => {
    const { source, text, container: name } = message;
    if (source !== 'text' || except?.test(text) || isProse({ message, match })) return [];
    const { subject, output } = attribute(world, message);
    if (known.has(subject && refKey(subject))) return [];
    const pod = world.pod(subject);
    const container = probedContainer(world, message);
    const isEndured = !output?.isSample;
    const tier = !isEndured ? undefined : subject ? 'secondary' : 'unattributed-error';
    return {
      subject,
      output,
      tier,
      name,
      text,
      match,
      pod,
      container,
      evidence: messageEvidence(message),
      isEndured,
    };
  });
}

/** Those that a container fails with, and those that it outlives. */
export function loggedErrors(world: World, wording: MessagePattern, except?: RegExp): ContainerError[] {
  const failing = containerErrors(world, wording, except);
  return [...failing, ...enduredErrors(world, wording, failing, except)];
}

/** What the error's line says, for a summary. */
export function errorWords({ text }: Pick<ContainerError, 'text'>): string {
  return gist(withoutHeader(quote(text)));
}

function of(pod: PodFacts, container: ContainerFacts, match: RegExpExecArray, evidence: Evidence): ContainerError {
  return { subject: pod.ref, name: container.name, pod, container, match, text: match.input, evidence };
}

/** People paste a crashing pod's log after its status, without the command that would say whose it is. */
function showsUnexplainedCrash(world: World): boolean {
  if (world.pods.length === 0) return world.messages.some(({ reason }) => reason === 'BackOff');
  return failedRuns(world).some(({ pod, container }) => !world.log(pod.ref, container.name));
}

/** The kubelet could not create or start the container. */
function isRefusal({ source, reason = '', text }: Message): boolean {
  return source === 'text'
    ? /"StartContainer" for|(?:Create|Run)Container\w{0,6}Error/.test(text)
    : /^(?:Failed|(?:Create|Run)Container\w*Error)$/.test(reason) && !/pull/i.test(text);
}

function stillRefused(world: World, message: Message): boolean {
  const container = probedContainer(world, message);
  if (mayBeWaiting(container, /(?:Create|Run)Container/)) return true;
  // A table does not show how the last run ended.
  const run = container?.state?.type === 'terminated' ? container.state : container?.lastTermination;
  return container?.state?.type !== 'running' && !!run && !run.message && (run.exitCode ?? 128) >= 126;
}

/** A line of a text that does not show its container's state. */
function isLooseLastWord(world: World, message: Message, match: RegExpExecArray): boolean {
  const { source, subject, section, text, origin } = message;
  if (source !== 'text' || !world.isExcerpt || isMild(text) || isProse({ message, match })) return false;
  const pod = world.pod(subject);
  if (pod?.containers.some(({ state }) => state) || (subject && !pod && world.podsOf(subject).length > 0)) return false;
  const lines = subject && world.log(subject, message.container ?? '');
  if (lines) return linesBeforeExit(lines).some((index) => unescaped(lines[index] ?? '').includes(match[0]));
  const last = lineOf(message.occurrences?.at(-1)?.origin ?? origin);
  return !world
    .matching(FATAL_LINE)
    .some(
      ({ message: later }) =>
        later.section === section &&
        lineOf(later.origin) > last &&
        !later.text.includes(match[0]) &&
        !givesNoReason(later.text),
    );
}

export function failingContainerWords({ subject, name }: ContainerError): string {
  return subject ? containerWords(name) : 'The container';
}

export interface ContainerErrorDetails
  extends Pick<Detection, 'brief' | 'summary'>, Partial<Pick<Detection, 'severity' | 'certainty' | 'measured'>> {
  /** What else bears on it. */
  facts?: readonly Evidence[];
  fix: Fix;
}

export function describeContainerError(
  world: World,
  error: ContainerError,
  { facts = [], fix, ...details }: ContainerErrorDetails,
): Detection {
  const { subject, name, pod, run, text, evidence, output, tier } = error;
  const step = stepThatBrought(world, pod, (change) => isNamedIn(text, change));
  const suspect = suspectOf(step, name, text);
  const all = [
    evidence,
    ...(step && suspect ? [changeEvidence(step, suspect)] : []),
    ...facts,
    ...(run ? [exitEvidence(run)] : []),
  ];
  return {
    subject,
    container: name,
    output,
    tier,
    severity: run?.mayPass || error.isEndured ? 'warning' : 'error',
    certainty: subject ? 'confirmed' : 'likely',
    evidence: [...new Map(all.map((each) => [each.text, each])).values()],
    since: run ? failingSince(world, run) : undefined,
    fixes: [...rollBack(world, step), fix],
    ...details,
  };
}
