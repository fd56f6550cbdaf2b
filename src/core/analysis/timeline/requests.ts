import type { EvidenceRequest } from '../../model/observations';
import { distinctRefs } from '../../model/ref';
import type { Scope } from '../../world/scope';
import type { World } from '../../world/world';
import { configRequests } from '../config-edits';
import { lookUp } from '../look-up';
import { keepsControllerRevisions } from '../rollouts/controller-revisions';
import { episodesOf, type Episode } from './episodes';
import { membersOf } from './members';
import { lastFailedExit } from './status-entries';

export const MAX_ENDED = 50;
const MAX_LOOKED_INTO = 10;

type LogRequest = Extract<EvidenceRequest, { type: 'log' }>;

/** Those that ended within the scope's span, the newest first. */
export function endedEpisodes({ now = 0 }: World, { sinceMs = 0 }: Scope, episodes: readonly Episode[]): Episode[] {
  return episodes.filter(({ end = -Infinity }) => end >= now - sinceMs).sort((a, b) => b.last - a.last);
}

/** What more it takes to tell what happened. Nothing, unless the scope has a span. */
export function historyRequests(world: World, scope: Scope): EvidenceRequest[] {
  if (!scope.sinceMs) return [];
  const ended = endedEpisodes(world, scope, episodesOf(world, membersOf(world, scope))).slice(0, MAX_LOOKED_INTO);
  const requests: EvidenceRequest[] = ended.flatMap((episode) => pastLogOf(episode) ?? []);
  if (!world.watches('Event', 'default')) requests.push({ type: 'node-events' });
  for (const ref of distinctRefs([...(scope.target ? [scope.target] : []), ...ended.map(({ subject }) => subject)])) {
    const workload = world.workload(world.rolloutOf(ref));
    requests.push(...configRequests(world, ref));
    if (workload && keepsControllerRevisions(workload) && workload.generation > 1)
      lookUp(world, (request) => requests.push(request), ref, 'ControllerRevision', ref.namespace);
  }
  return requests;
}

/** Of the last run that failed in the episode, while its node still has that. */
export function pastLogOf({ stage, traces }: Episode): LogRequest | undefined {
  const { pod, at } = (stage === 'run' && traces.findLast((each) => each.pod && !each.event)) || {};
  const container = pod?.containers.find((each) => lastFailedExit(pod, each)?.finishedAt === at);
  const run = pod && container && lastFailedExit(pod, container);
  if (!pod || !container || run?.exitCode === undefined || run.reason === 'OOMKilled') return undefined;
  const previous = container.lastTermination?.finishedAt === at;
  return { type: 'log', isPast: true, pod: pod.ref, container: container.name, previous, run: `${pod.uid}/${at}` };
}
