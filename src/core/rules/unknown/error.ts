import { isCurrentPod, stillCannotCreate } from '../../analysis/current';
import { fieldEvidence, logEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { gist } from '../../analysis/last-words';
import { looseOutputs } from '../../analysis/loose-outputs';
import { recentWarnings } from '../../analysis/object-health';
import { isUnfinished } from '../../analysis/rollouts/state';
import { stepAfter } from '../../fixes/after-exit';
import { kubectlLine } from '../../fixes/command';
import { polarityOf } from '../../kinds/conventions/words';
import { runsPods } from '../../kinds/index';
import type { Detection } from '../../model/detection';
import type { Condition, Message, NodeFacts, PodFacts, WorkloadFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { UNNAMED } from '../../model/names';
import { refKey, slashName, type ObjectRef } from '../../model/ref';
import { append } from '../../util/collections';
import { clipped } from '../../util/format';
import { isAbout, type World } from '../../world/world';
import { RED_HERRINGS } from '../red-herrings';
import type { Rule } from '../rule';
import { finalError } from './final-error';

const REPEATS = 3;
/** What fails for less than this may be part of a start. */
const PATIENCE_SECONDS = 60;
/** In a text too, an event this old has stopped repeating. */
const HISTORY_SECONDS = 900;
/** Other rules weigh these, and their silence is a verdict. */
const JUDGED = /^(?:Unhealthy|BackOff|FailedScheduling|FailedMount|FailedAttachVolume|FailedCreatePodSandBox|Evicted)$/;
/** Healthy pods and nodes repeat these too. */
const HARMLESS =
  /^(?:DNSConfigForming|MissingClusterDNS|FailedToRetrieveImagePullSecret|ProbeWarning|InvalidDiskCapacity|CgroupV1|Rebooted|PolicyViolation|FailedToUpdateEndpoint\w*|\w*Deprecat\w*)$/;
const RETRIED = /the object has been modified/;
const JUDGED_CONDITION =
  /^(?:Ready|ContainersReady|Initialized|PodScheduled|PodReadyToStartContainers|Available|Progressing|ReplicaFailure|Failed|FailureTarget|Complete|Completed|Healthy|NetworkUnavailable)$/;
/** node-problem-detector's conditions, which are True when the node is broken. */
const NODE_PROBLEM = /Deadlock|ReadOnly|Problem$|^Frequent/i;

export const unknownError: Rule = {
  cause: 'unknown.error',
  about: {
    when: 'Something failed, and no rule names the cause. A warning that quotes the strongest sign: a command’s final error, an exception with its deepest cause, or a failing condition or repeating Warning event of a pod, workload or node that still fails',
    notFor: 'An error line in the log of a program that carries on, a command that succeeded on a later try',
    isSymptom: true,
  },
  tier: 'unrecognised',
  detect: (world) => [...ofOutputs(world), ...ofEvents(world), ...ofConditions(world)],
};

function ofOutputs(world: World): Detection[] {
  const { sections = [] } = world.observations;
  const isAllReady = world.pods.length > 0 && world.pods.every(({ ready, phase }) => ready || phase === 'Succeeded');
  const lastRuns = new Map(sections.map((section) => [section.command, section]));
  return looseOutputs(world)
    .flatMap((output) => {
      const { command, origin, isAnswered } = output.section;
      // Beside pods that are all ready, a line that no command printed is history, or was outlived.
      const words = isAllReady && (!command || isAnswered) ? undefined : finalError(output);
      const wasRetried = !!command && lastRuns.get(command)?.origin !== origin;
      if (!words || wasRetried || RED_HERRINGS.some(({ pattern }) => pattern.test(words.text))) return [];
      const evidence = words.indexes.map((index) => logEvidence(world, output.pod, '', index));
      const title = command
        ? 'Correct what the error names, and run the command again'
        : 'Correct what the error names';
      const detail = 'A wrapped error gives its cause last. The tool’s verbose output shows what led to it.';
      const fix = (words.isException && stepAfter(words.text)) || { title, detail };
      return describe(undefined, command ? 'A command' : 'A program', words.text, evidence, fix);
    })
    .slice(-1);
}

function ofEvents(world: World): Detection[] {
  const alike = new Map<string, Message[]>();
  for (const message of recentWarnings(world, world.messages)) {
    const { subject, reason = '', text } = message;
    if (!JUDGED.test(reason) && !HARMLESS.test(reason) && !RETRIED.test(text) && stillFails(world, message))
      append(alike, `${subject && refKey(subject)} ${reason}`, message);
  }
  return [...alike.values()].flatMap((messages) => {
    const [newest] = messages;
    if (!newest || messages.reduce((sum, { count = 1 }) => sum + count, 0) < REPEATS) return [];
    const { subject, reason, text, firstAt } = newest;
    const fix = {
      title: `Read the log of the component that reports ${reason}`,
      detail: `The event’s From column names it: ${describeCommand(world, subject)}`,
    };
    return {
      ...describe(subject, nameOf(subject), `${reason}: ${gist(quote(text))}`, [messageEvidence(newest)], fix),
      since: firstAt,
    };
  });
}

function stillFails(world: World, message: Message): boolean {
  const { subject } = message;
  if ((world.ageOf(message) ?? 0) > HISTORY_SECONDS) return false;
  if (!subject) return true;
  if (!runsPods(subject.kind)) return false;
  const facts = world.object(subject);
  if (!facts) {
    const owner = world.workload(world.rolloutOf(subject));
    return world.isExcerpt && !world.covers(subject.kind, subject.namespace) && (!owner || isUnfinished(owner));
  }
  if (message.reason === 'FailedCreate' && !stillCannotCreate(world, message)) return false;
  if (facts.type === 'revision') return facts.ready < facts.desired;
  if (facts.type === 'node') return facts.conditions.Ready?.holds === false;
  return (facts.type === 'pod' || facts.type === 'workload') && isAbout(message, facts) && isDown(world, facts);
}

function isDown(world: World, facts: PodFacts | WorkloadFacts): boolean {
  if (world.hasClock && (world.secondsSince(facts.createdAt) ?? Infinity) < PATIENCE_SECONDS) return false;
  if (facts.type === 'pod') return !facts.ready && isCurrentPod(world, facts);
  return facts.deletedAt === undefined && !facts.paused && isUnfinished(facts);
}

function ofConditions(world: World): Detection[] {
  return [...world.nodes, ...world.workloads, ...world.pods].flatMap((facts) => {
    if (facts.type !== 'node' && !isDown(world, facts)) return [];
    const [type, condition] = Object.entries(facts.conditions).find(([each, value]) => fails(facts, each, value)) ?? [];
    if (!condition || (world.hasClock && facts.type !== 'node' && isNew(world, condition))) return [];
    const { holds, reason, message, path } = condition;
    const text = `${type} is ${holds ? 'True' : 'False'}${reason ? ` (${reason})` : ''}: ${message}`;
    const fix = { title: `Read the log of the component that sets ${type}`, detail: describeCommand(world, facts.ref) };
    return describe(facts.ref, nameOf(facts.ref), gist(quote(text)), [fieldEvidence(facts, path, text)], fix);
  });
}

function isNew(world: World, { updatedAt }: Condition): boolean {
  return (world.secondsSince(updatedAt) ?? Infinity) < PATIENCE_SECONDS;
}

function fails(facts: NodeFacts | PodFacts | WorkloadFacts, type: string, condition: Condition | undefined): boolean {
  if (!condition?.message || condition.isUnknown || JUDGED_CONDITION.test(type)) return false;
  if (facts.type === 'pod' && facts.unmetGates.includes(type)) return false;
  // Clouds flag a node for using an outdated feature, with the same words.
  if (/Deprecat/i.test(type)) return false;
  const polarity = facts.type === 'node' && NODE_PROBLEM.test(type) ? 'failure' : polarityOf(type);
  return condition.holds ? polarity === 'failure' : polarity === 'overall' || polarity === 'part';
}

function nameOf(ref: ObjectRef | undefined): string {
  if (!ref) return 'Something';
  return ref.name === UNNAMED ? `The ${ref.kind}` : `${ref.kind} ${ref.name}`;
}

function describeCommand(world: World, ref: ObjectRef | undefined): string {
  if (!ref || ref.name === UNNAMED) return 'kubectl describe';
  return kubectlLine(world.observations, ref.namespace, `describe ${slashName(ref)}`);
}

function describe(
  subject: ObjectRef | undefined,
  who: string,
  said: string,
  evidence: Evidence[],
  fix: Fix,
): Detection {
  return {
    subject: subject ?? null,
    severity: 'warning',
    certainty: 'likely',
    isFallback: true,
    isLastResort: true,
    brief: clipped(said, 60),
    summary: `${who} fails with an error that no rule recognises: ${said}`,
    evidence,
    fixes: [fix],
  };
}
