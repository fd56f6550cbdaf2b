// How a revision has fared, by its pods and by events, which outlive those.
import { TAIL_LINES } from '../../evidence/logs';
import type { Message, PodFacts, RevisionFacts, WorkloadFacts } from '../../model/facts';
import { sameRef } from '../../model/ref';
import { append } from '../../util/collections';
import { onceForEachWorld } from '../../world/once';
import type { SampleErrors } from '../../world/sample-errors';
import type { World } from '../../world/world';
import { isOfRevision, keepsControllerRevisions } from './controller-revisions';

const FAILURE_REASONS = /^(?:BackOff|Failed|FailedCreate|InspectFailed)$/;
/** A pod that is ready for this long has started well. */
const SERVED_SECONDS = 30;
/** A failure that goes on is reported again within this time, or within as long as it has lasted. */
const REPEAT_SECONDS = 60;
const UNSAMPLED_SECONDS = 900;
const LONG_RUN_SECONDS = 300;
const MAX_BACK_OFF_SECONDS = 300;
/** From one run's end to the next one's start, back-off aside. */
const RESTART_SECONDS = 15;

/** By the ReplicaSet that they, or their pods, are about. */
const eventsByRevision = onceForEachWorld((world) => {
  const events = new Map<string, Message[]>();
  for (const message of world.messages) {
    const { subject, reason = '' } = message;
    if (!subject || !(FAILURE_REASONS.test(reason) || reason === 'Killing')) continue;
    const name = subject.kind === 'Pod' ? subject.name.replace(/-[^-]*$/, '') : subject.name;
    append(events, `${subject.namespace}/${name}`, message);
  }
  return events;
});

function eventsOf(world: World, { ref }: RevisionFacts): readonly Message[] {
  return eventsByRevision(world).get(`${ref.namespace}/${ref.name}`) ?? [];
}

function isFailure({ reason }: Message): boolean {
  return reason !== 'Killing';
}

/** Of a revision with no ready pod: it still has pods, or it was failing when the next one replaced it. */
export function failedToTheEnd(world: World, revision: RevisionFacts, replacedAt = 0): boolean {
  if (revision.desired > 0 && revision.existing > 0) return true;
  const events = eventsOf(world, revision);
  const stops = events.filter(({ text }) => text.startsWith('Stopping container'));
  return events.filter(isFailure).some(({ subject, container, lastAt = Infinity, firstAt = lastAt }) => {
    const wasQuiet = replacedAt - lastAt > Math.max(REPEAT_SECONDS * 1000, lastAt - firstAt);
    // The kubelet stops only a container that is running.
    const ranAgain = stops.some(
      (stop) => sameRef(stop.subject, subject) && stop.container === container && (stop.lastAt ?? 0) > lastAt,
    );
    return !wasQuiet && !ranAgain;
  });
}

const verdicts = onceForEachWorld(() => new Map<WorkloadFacts, boolean>());

/** The workload's newest revision served before its pods began to fail, so something else has changed since. */
export function hasRunWell(world: World, workload: WorkloadFacts, revision: RevisionFacts): boolean {
  const verdict = verdicts(world).get(workload) ?? judge(world, workload, revision);
  verdicts(world).set(workload, verdict);
  return verdict;
}

function judge(world: World, workload: WorkloadFacts, revision: RevisionFacts): boolean {
  const finishedAt = rolloutFinishedAt(workload, revision);
  // `describe` may show that a rollout finished and not when, and then no timing ties it to the fault.
  if (finishedAt === undefined) return !!workload.isPartial && hasFinished(workload);
  const pods = world.podsOf(workload.ref).filter((pod) => isOfRevision(pod, revision.ref));
  const failing = pods.filter(({ ready, containers }) => !ready || containers.some(({ restarts }) => restarts > 0));
  // Without a readiness probe, pods that crash finish a rollout too, and someone may have deleted them since.
  const isOfLostPod = ({ subject }: Message): boolean => subject?.kind === 'Pod' && !world.pod(subject);
  const lost = eventsOf(world, revision).filter((event) => isFailure(event) && isOfLostPod(event));
  const isLater = (time = 0): boolean => time > finishedAt + SERVED_SECONDS * 1000;
  const erring = world.sampleErrors.filter(({ pod, isSteady }) => !isSteady && pods.includes(pod));
  return (
    erring.every((errors) => isLater(erringSinceAtMost(errors))) &&
    lost.every(({ firstAt }) => isLater(firstAt)) &&
    failing.every((pod) => (pod.createdAt ?? 0) > finishedAt || isLater(failingSinceAtMost(world, pod)))
  );
}

function hasFinished({ conditions }: WorkloadFacts): boolean {
  return /^New\w+Available$/.test(conditions.Progressing?.reason ?? '');
}

function rolloutFinishedAt(workload: WorkloadFacts, revision: RevisionFacts): number | undefined {
  const { conditions, desired, updated, strategy, settledRevision } = workload;
  if (!keepsControllerRevisions(workload)) return hasFinished(workload) ? conditions.Progressing?.updatedAt : undefined;
  // These kinds note no time, and replace one pod after another.
  const isFinished = strategy !== 'OnDelete' && updated >= desired && settledRevision === workload.revision;
  return isFinished && revision.createdAt ? revision.createdAt + desired * SERVED_SECONDS * 1000 : undefined;
}

/** The earliest time at which its trouble can have begun. */
export function failingSinceAtMost(world: World, pod: PodFacts): number | undefined {
  const events = world.messagesAbout(pod).filter(({ reason }) => reason === 'BackOff');
  const starts = pod.containers.flatMap(({ name, restarts, state, lastTermination }) => {
    if (restarts === 0) return [];
    const { finishedAt = 0, startedAt = finishedAt } = (state?.type === 'terminated' ? state : lastTermination) ?? {};
    // Runs that all end early fail from the start of the first. One that lasts has served until its end.
    const runMs = finishedAt - startedAt > LONG_RUN_SECONDS * 1000 ? 0 : finishedAt - startedAt;
    const turnMs = runMs + RESTART_SECONDS * 1000;
    const byCount = finishedAt - (restarts + 1) * turnMs - backOffSeconds(restarts) * 1000;
    // The first back-off follows the second failed run.
    const backOffs = events.filter(({ container }) => container === name).map(({ firstAt = 0 }) => firstAt);
    return backOffs.length > 0 ? Math.min(...backOffs) - turnMs * 2 : byCount;
  });
  return starts.length > 0 ? Math.min(...starts) : pod.readyChangedAt;
}

/** A busy pod's sample covers moments, so errors that fill it are taken to be somewhat older. */
function erringSinceAtMost({ sample, pod, groups: [main] }: SampleErrors): number {
  if (main?.baseline?.hasIt) return Infinity;
  if (main?.baseline || (sample.lines.length < TAIL_LINES && !main?.beganAt)) return pod.createdAt ?? 0;
  return main?.beganAt ?? (sample.times?.[0] ?? 0) - UNSAMPLED_SECONDS * 1000;
}

/** In all, before that many restarts: 10 s, doubled each time up to a limit. */
function backOffSeconds(restarts: number): number {
  const doubled = Math.min(restarts, 5);
  return 10 * (2 ** doubled - 1) + (restarts - doubled) * MAX_BACK_OFF_SECONDS;
}
