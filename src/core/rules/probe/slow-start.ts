// Whether a container that has never been ready shows that it is still on its way.
import { deadlineOf } from '../../analysis/rollouts/blockers';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import type { World } from '../../world/world';

const JVM = /\b(?:java|jdk|jre|openjdk|temurin|corretto|tomcat|catalina|jboss|wildfly|jetty|spring|jvm)(?![a-z])/i;
const JVM_LOG = /\b(?:org\.(?:apache|springframework|jboss|eclipse)|o\.[as]\.\w{1,20})\.|Spring Boot|using Java \d/;
const SERVES =
  /\b(?:listening|serving|running) (?:on|at)\b|\bready (?:to|for)\b|\b(?:started|startup)\b.{0,80}\bin \[?\d|\b(?:server|application|service) (?:is |has )?(?:started|ready|up)\b/i;
const PREPARES =
  /\b(?:loading|initiali[sz]ing|warming|migrating|deploying|replaying|restoring|recovering|indexing|compiling|downloading|bootstrapping|still starting)\b/i;
/** Many servers say this as they open their port, and no more. */
const STARTS = /\b(?:starting|booting)\b(?!.{0,60}(?:\bport\b|:\d{2,5}\b))/i;
const FINISHED = /\b(?:done|completed?|finished|loaded|initiali[sz]ed|started|ready)\b/i;
/** How much longer than its siblings a start may take. */
const SLACK = 1.5;

/** True in its first run, within its workload's deadline, while its log, runtime, probes or siblings speak for it. */
export function isStillStarting(
  world: World,
  pod: PodFacts,
  container: ContainerFacts,
  seconds: number,
  isRefused: boolean,
): boolean {
  const owner = world.rolloutOf(pod.ref);
  if (container.restarts > 0 || seconds > deadlineOf(world.workload(owner))) return false;
  const lines = logOfItsKind(world, pod, container.name);
  const servesAt = lines.findLastIndex((line) => SERVES.test(line));
  const preparesAt = lines.findLastIndex((line) => PREPARES.test(line) || (isRefused && STARTS.test(line)));
  const finishesAt = lines.findLastIndex((line) => FINISHED.test(line));
  if (preparesAt > Math.max(servesAt, finishesAt)) return true;
  if (servesAt >= 0) return false;
  const { liveness } = container.probes;
  const taken = world.podsOf(owner).flatMap((each) => secondsToReady(each, container.name) ?? []);
  if (taken.some((each) => seconds < each * SLACK)) return true;
  // Its author has put off the liveness probe for as long as a start may take.
  if (liveness && seconds <= liveness.initialDelaySeconds) return true;
  return taken.length === 0 && (runsOnJvm(container) || lines.some((line) => JVM_LOG.test(line)));
}

/** One log is fetched for all the pods of a revision that fail alike. */
function logOfItsKind(world: World, pod: PodFacts, container: string): readonly string[] {
  const isAlike = ({ ref, ready, revisionHash }: PodFacts): boolean =>
    !ready && revisionHash === pod.revisionHash && !!world.log(ref, container);
  const speaker = world.log(pod.ref, container) ? pod : world.podsOf(world.rolloutOf(pod.ref)).find(isAlike);
  return (speaker && world.log(speaker.ref, container)) ?? [];
}

function secondsToReady({ ready, readyChangedAt, containers }: PodFacts, name: string): number | undefined {
  const state = containers.find((each) => each.name === name)?.state;
  const startedAt = state?.type === 'running' ? state.startedAt : undefined;
  return ready && readyChangedAt && startedAt ? (readyChangedAt - startedAt) / 1000 : undefined;
}

function runsOnJvm({ image = '', commandLine, env }: ContainerFacts): boolean {
  return JVM.test([image, ...commandLine, ...env.map(({ name }) => name)].join(' '));
}
