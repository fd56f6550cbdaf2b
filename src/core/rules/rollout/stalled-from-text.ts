// A text that shows only that a pod waits, or that a tool gave up waiting, and not why.
import { isCurrentPod, latestMessages } from '../../analysis/current';
import { isOfRelease } from '../../analysis/delivery/releases';
import { disconnectLogOf } from '../../analysis/disconnects/disconnect-log';
import { NOT_DONE } from '../../analysis/disconnects/rollout-waits';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { programMessages } from '../../analysis/prose';
import { failedPulls } from '../../analysis/pulls/failed-pulls';
import { deadlineOf } from '../../analysis/rollouts/blockers';
import { isUnfinished } from '../../analysis/rollouts/state';
import { detectionsOf, unschedulableFor } from '../../analysis/scheduling/unschedulable';
import { readEvents } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { UNNAMED } from '../../model/names';
import type { ObjectRef } from '../../model/ref';
import { shellLine } from '../../model/shell';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped, duration } from '../../util/format';
import type { World } from '../../world/world';

const PULL_FAILS = messagePattern(
  /Back-off pulling image|Failed to pull image|(?:Error|[Rr]eason)"?: +"?(?:ImagePullBackOff|ErrImagePull)|trying and failing to pull image|image can't be pulled/,
);
const NO_SANDBOX = messagePattern(/Failed (?:to )?create pod sandbox|RunPodSandbox from runtime service failed/);
const GAVE_UP = messagePattern([
  [
    'kubectl wait',
    /timed out waiting for the condition on (?:pod|deployment|job|statefulset|daemonset)/,
    'error: timed out waiting for the condition on pods/till-0',
  ],
  [
    'Terraform',
    /Error: Waiting for rollout to finish/,
    'Error: Waiting for rollout to finish: 2 replicas wanted; 0 replicas Ready',
  ],
  ['Deployment controller', /" has timed out progressing/, 'ReplicaSet "till-5d8f7c9b64" has timed out progressing.'],
  ['kubectl describe', /False\s{1,40}ProgressDeadlineExceeded/, 'Progressing    False   ProgressDeadlineExceeded'],
  [
    'kubectl rollout status',
    /" exceeded its progress deadline/,
    'error: deployment "till" exceeded its progress deadline',
  ],
  ['Pulumi', /' timed out waiting to be Ready/, "'till' timed out waiting to be Ready"],
  [
    'Skaffold',
    /(?:deployment|statefulset)\/.{0,320}could not stabilize within /,
    'deployment/till failed. Error: could not stabilize within 10m0s.',
  ],
  [
    'OpenShift’s deployer',
    /update acceptor rejected \S{1,253}: pods for /,
    "update acceptor rejected till-2: pods for rc 'shop/till-2' took longer",
  ],
  ['Job controller', /Job has reached the specified backoff limit/, 'Job has reached the specified backoff limit'],
  ['Job controller', /Job was active longer than specified deadline/, 'Job was active longer than specified deadline'],
]);
/** `rollout status --timeout` does not say what it gave up on; the lines before do. */
const TIMED_OUT = /^error: timed out waiting for the condition$/;
const AWAITS_ROLLOUT = /rollout to finish: |pods to be ready/;
const REPEATS = 3;

export function stallsFromText(world: World): Detection[] {
  return world.isExcerpt
    ? [...failedSetUps(world), ...unknownVerdicts(world), ...longWaits(world), ...abandonedWaits(world)]
    : [];
}

function failedSetUps(world: World): Detection[] {
  const pulls = failedPulls(world).length > 0 ? new Set<Message>() : programMessages(world, PULL_FAILS);
  const sandboxes = programMessages(world, NO_SANDBOX);
  const isUnseen = ({ subject }: Message): boolean =>
    subject ? !world.pod(subject) && !world.workload(world.rolloutOf(subject)) : world.pods.length === 0;
  return latestMessages(world, (message) => (pulls.has(message) || sandboxes.has(message)) && isUnseen(message)).map(
    (message) => ({
      subject: message.subject ?? null,
      tier: 'bare-symptom',
      severity: 'error',
      certainty: 'confirmed',
      ...(pulls.has(message)
        ? {
            brief: 'stuck: cannot pull its image',
            summary: 'A pod cannot pull its image, and the text holds no answer from the registry.',
          }
        : { isFallback: true, brief: 'stuck: gets no sandbox', summary: 'The runtime cannot create a pod’s sandbox.' }),
      evidence: [messageEvidence(message)],
      toSettle: whatToFetch(message) ?? 'Read the kubelet’s and the runtime’s journal on its node.',
      fixes: [readEvents(world, message.subject)],
    }),
  );
}

/** Where the text shows the pod, its blocker says the same. */
function unknownVerdicts(world: World): Detection[] {
  return unschedulableFor(world, 'unknown').flatMap((unschedulable) => {
    if (unschedulable.pod) return [];
    const words = unschedulable.reasons.find((reason) => reason.words)?.words;
    return detectionsOf(unschedulable, {
      brief: `stuck: ${words ? clipped(words, 70) : 'no node takes it'}`,
      summary: `The scheduler finds no node for a pod${words ? `: ${clipped(words, 200)}` : ''}.`,
      evidence: [],
      toSettle: `No rule knows this reason. Read the whole event: ${describeCommand(unschedulable.message?.subject)}`,
      fixes: [readEvents(world, unschedulable.message?.subject)],
    });
  });
}

/** A table's row of a pod that has never run, or is `NotReady`, gives the length of its wait. */
function longWaits(world: World): Detection[] {
  return world.pods.flatMap((pod): Detection[] => {
    const { ref, phase, containers, statusMessages, createdAt } = pod;
    const waited = world.secondsSince(createdAt) ?? 0;
    const isBareRow = containers.every(({ name, restarts }) => !name && restarts === 0) && statusMessages.length === 0;
    const isHalfDone = pod.reason === 'NotReady';
    if (
      (phase !== 'Pending' && !isHalfDone) ||
      !isBareRow ||
      waited <= deadlineOf(undefined) ||
      !isCurrentPod(world, pod)
    )
      return [];
    if (containers.length === 0 || world.messagesAbout(pod).length > 0 || world.workload(world.rolloutOf(ref)))
      return [];
    return [
      {
        subject: ref,
        tier: 'abandoned-wait',
        suppressible: true,
        severity: 'error',
        certainty: isHalfDone ? 'likely' : 'confirmed',
        brief: isHalfDone ? 'stuck: not ready' : 'stuck: has not started',
        summary: `Pod ${ref.name} ${isHalfDone ? 'is not ready: one container has finished, and another runs on' : 'has not started'}.`,
        evidence: [
          fieldEvidence(pod, ['status'], `${isHalfDone ? 'Its age is' : 'It has waited for'} ${duration(waited)}`),
        ],
        toSettle: `The pod’s events say why: ${describeCommand(ref)}`,
        fixes: [readEvents(world, ref)],
      },
    ];
  });
}

/** Waits that a tool gave up. Where the text shows the pods or the workloads, other rules say more. */
function abandonedWaits(world: World): Detection[] {
  if (world.pods.length > 0) return [];
  const isBare = world.workloads.length === 0;
  const refusals = world.messages.filter(
    ({ reason, count = 1 }) => isBare && reason === 'FailedCreate' && count >= REPEATS,
  );
  // Someone who traces a wait doubts its watch, and a watch that is cut or held back ends in the same timeout.
  const untraced = [...(isBare ? programMessages(world, GAVE_UP) : []), ...statusTimeouts(world)].filter(
    (message) => !isOfRelease(world, message) && disconnectLogOf(world).traces.streams(message.section).length === 0,
  );
  return [...untraced, ...refusals].map((message) => ({
    subject: message.subject?.kind === 'Pod' ? null : (message.subject ?? null),
    output: message.section,
    isFallback: true,
    tier: 'abandoned-wait',
    severity: 'error',
    certainty: 'likely',
    brief: 'not finishing',
    summary: 'A rollout or a Job is not finishing, and the text does not show its pods.',
    evidence: [messageEvidence(message)],
    toSettle: 'Find the pod that is not ready, and describe it: kubectl get pods',
    fixes: [readEvents(world, undefined)],
  }));
}

function statusTimeouts(world: World): Message[] {
  if (!world.workloads.every(isUnfinished)) return [];
  const lines = [...programMessages(world, NOT_DONE)];
  const waiting = new Set(lines.filter(({ text }) => AWAITS_ROLLOUT.test(text)).map(({ section }) => section));
  return lines.filter(({ text, section }) => TIMED_OUT.test(text) && waiting.has(section));
}

export function whatToFetch({ subject, reason = '', text }: Message): string | undefined {
  const describe = describeCommand(subject);
  if (/ImagePull/.test(reason) || PULL_FAILS.test(text))
    return `The registry’s answer is in the pod’s "Failed to pull image" event: ${describe}`;
  return text === reason ? `The pod’s events say why, or its YAML if it has none: ${describe}` : undefined;
}

function describeCommand(subject: ObjectRef | undefined): string {
  const name = subject?.kind === 'Pod' && subject.name !== UNNAMED ? subject.name : 'POD';
  return shellLine(['kubectl', ...(subject?.namespace ? ['-n', subject.namespace] : []), 'describe', 'pod', name]);
}
