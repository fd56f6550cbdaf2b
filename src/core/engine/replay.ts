// Names a fault that has ended, by showing the rules what is left of it as if someone had pasted that at the time.
import type { Episode } from '../analysis/timeline/episodes';
import { pastLogOf } from '../analysis/timeline/requests';
import { lastFailedExit } from '../analysis/timeline/status-entries';
import type { ContainerFacts, PodFacts } from '../model/facts';
import type { Finding } from '../model/finding';
import { NOTHING_OBSERVED } from '../model/observations';
import { World } from '../world/world';
import { Diagnosis } from './diagnose';

/** Pods that fail alike add nothing. */
const MAX_TRACES = 100;

/** The root cause, if the rules name one. */
export function replay(world: World, episode: Episode): Finding | undefined {
  const traces = episode.traces.slice(-MAX_TRACES);
  const pods = [...new Set(traces.flatMap(({ pod }) => pod ?? []))];
  const events = traces.flatMap(({ event }) => event ?? []);
  // What a liveness probe got for an answer is in events of its own.
  const probes = (episode.stage === 'run' ? pods : []).flatMap((pod) =>
    world.messagesAbout(pod).filter(({ reason, text }) => reason === 'Unhealthy' && !text.startsWith('Readiness')),
  );
  // A preemption names its winner by uid.
  const winners =
    episode.stage === 'preemption'
      ? world.pods.filter(({ uid }) => uid && events.some(({ text }) => text.includes(uid)))
      : [];
  const request = pastLogOf(episode);
  const log = request && world.answer(request);
  const past = new World({
    ...NOTHING_OBSERVED,
    isText: true,
    now: episode.stage === 'readiness' ? episode.end : episode.last,
    facts: [...pods.map((pod) => rewound(pod, episode)), ...winners],
    messages: [...events, ...probes],
    answers: log ? [{ ...log, isPast: undefined }] : [],
  });
  return new Diagnosis(past).findings.find(({ cause, severity }) => severity !== 'info' && cause !== 'unknown.error');
}

/** The pod with its spec as it is, and its status as the episode's stage implies. */
function rewound(pod: PodFacts, episode: Episode): PodFacts {
  const { stage, start } = episode;
  if (stage === 'eviction' || stage === 'preemption') return { ...pod, deletedAt: undefined };
  const isPlaced = stage !== 'schedule';
  return {
    ...pod,
    ...(!isPlaced && { node: undefined, nominatedNode: undefined, ips: [] }),
    phase:
      stage === 'schedule' || stage === 'start'
        ? 'Pending'
        : pod.phase === 'Failed' && !pod.reason
          ? 'Failed'
          : 'Running',
    reason: undefined,
    deletedAt: undefined,
    ready: false,
    readyChangedAt: start,
    conditions: {},
    statusMessages: [],
    containers: pod.containers.map((container) => rewoundContainer(pod, container, episode)),
  };
}

function rewoundContainer(
  pod: PodFacts,
  container: ContainerFacts,
  { stage, traces, start, last }: Episode,
): ContainerFacts {
  const untouched = { ...container, lastTermination: undefined, restarts: 0 };
  if (stage === 'schedule' || stage === 'start') return { ...untouched, state: undefined, ready: false };
  if (stage === 'readiness')
    return { ...untouched, ready: !traces.some(({ event }) => event?.container === container.name) };
  const run = stage === 'run' ? lastFailedExit(pod, container) : undefined;
  const at = run?.finishedAt ?? 0;
  // Without a state, its events speak for it.
  if (!run || at < start || at > last) return { ...untouched, state: undefined };
  if (run === container.state) return container;
  return { ...container, ready: false, lastTermination: run, state: { type: 'waiting', reason: 'CrashLoopBackOff' } };
}
