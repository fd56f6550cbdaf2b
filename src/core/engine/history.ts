import { useText } from '../analysis/timeline/change-entries';
import { episodesOf, QUIET_MS, type Episode } from '../analysis/timeline/episodes';
import { controllerOf, membersOf, type Members } from '../analysis/timeline/members';
import { beyondReach } from '../analysis/timeline/reach';
import { endedEpisodes, MAX_ENDED } from '../analysis/timeline/requests';
import { revisionUses } from '../analysis/timeline/revision-uses';
import { timelineOf } from '../analysis/timeline/timeline';
import type { Stage } from '../analysis/timeline/traces';
import { isProblem, type Finding, type Report } from '../model/finding';
import { distinctRefs, refKey, sameRef } from '../model/ref';
import type { EndedFault } from '../model/journal';
import { RULES } from '../rules/registry';
import { duration } from '../util/format';
import type { Scope } from '../world/scope';
import type { World } from '../world/world';
import { replay } from './replay';

type Fault = EndedFault & Partial<Pick<Finding, 'fixes'>>;

/** In the other stages, a fault ends because someone has fixed it. */
const MAY_RECUR: readonly Stage[] = ['run', 'readiness', 'eviction', 'preemption'];

/** The report with its timeline, and with the faults that ended within the scope's span, if it has one. */
export function withHistory(world: World, scope: Scope, report: Report): Report {
  if (!world.hasClock || !world.observations.coverage.some(({ state }) => state === 'complete')) return report;
  const members = membersOf(world, scope, report.findings);
  const episodes = episodesOf(world, members);
  const past = scope.sinceMs ? withEnded(world, scope, report, members, episodes) : report;
  return { ...past, timeline: timelineOf(world, scope, members, episodes, past.findings) };
}

function withEnded(world: World, scope: Scope, report: Report, members: Members, episodes: readonly Episode[]): Report {
  const from = (world.now ?? 0) - (scope.sinceMs ?? 0);
  const seen = (world.observations.journal?.faults ?? []).filter(
    ({ subject, until }) => until >= from && members.has(subject, until),
  );
  const ended = endedEpisodes(world, scope, episodes);
  const replayed = ended.slice(0, MAX_ENDED).flatMap((episode) => faultOf(world, episode, report.findings));
  // What was seen as it happened had its logs, and so has the better name.
  const faults = joined([...seen, ...replayed.filter((each) => !seen.some((other) => isSameFailure(each, other)))])
    .filter((fault) => !report.findings.some((finding) => goesOn(fault, finding)))
    .sort((a, b) => b.until - a.until || b.since - a.since);
  const isRetold = (finding: Finding): boolean =>
    !isProblem(finding) &&
    faults.some(({ cause, subject }) => cause === finding.cause && sameRef(subject, finding.subject));
  const isCut = Math.max(ended.length, faults.length) > MAX_ENDED;
  return {
    ...report,
    findings: [
      ...report.findings.filter((finding) => !isRetold(finding)),
      ...faults.slice(0, MAX_ENDED).map((fault) => findingOf(world, fault)),
    ],
    gaps: [
      ...report.gaps,
      ...beyondReach(world, scope),
      ...(isCut ? [`Only the ${MAX_ENDED} faults that ended last were looked at`] : []),
    ],
  };
}

function faultOf(world: World, episode: Episode, current: readonly Finding[]): Fault[] {
  const finding = replay(world, episode);
  if (!finding) return [];
  const { subject, traces, start: since, end: until = since } = episode;
  const pods = distinctRefs(traces.flatMap((trace) => (trace.subject.kind === 'Pod' ? trace.subject : [])));
  const fault = {
    ...finding,
    fixes: MAY_RECUR.includes(episode.stage) ? finding.fixes : [],
    subject,
    pods,
    since,
    until,
    id: [finding.cause, refKey(subject), finding.container].filter(Boolean).join(':'),
  };
  // An eviction is its workload's fault here, and its node's in the report.
  return current.some((each) => goesOn({ ...fault, subject: finding.subject ?? subject }, each)) ? [] : [fault];
}

function goesOn({ cause, subject, until }: Fault, finding: Finding): boolean {
  const names = [finding.cause, ...(RULES.find((rule) => rule.cause === finding.cause)?.replaces ?? [])];
  const isSame = names.includes(cause) && sameRef(finding.subject, subject);
  return isSame && isProblem(finding) && (finding.since ?? 0) <= until + QUIET_MS;
}

function overlaps(a: Fault, b: Fault): boolean {
  return sameRef(a.subject, b.subject) && a.since <= b.until && b.since <= a.until;
}

function isSameFailure(a: Fault, b: Fault): boolean {
  return overlaps(a, b) && (a.cause === b.cause || a.pods.some((pod) => b.pods.some((each) => sameRef(each, pod))));
}

/** Events and a status may each tell of one fault. */
function joined(faults: readonly Fault[]): Fault[] {
  const kept: Fault[] = [];
  for (const fault of faults) {
    const same = kept.find((each) => each.cause === fault.cause && overlaps(each, fault));
    if (!same) kept.push({ ...fault });
    else Object.assign(same, { since: Math.min(same.since, fault.since), until: Math.max(same.until, fault.until) });
  }
  return kept;
}

function findingOf(world: World, fault: Fault): Finding {
  const { id, cause, certainty, subject, pods, container, brief, summary, evidence, since, until, fixes = [] } = fault;
  const { how, lead } = revisionStory(world, fault);
  return {
    id: `${id}@${since}`,
    cause,
    severity: 'info',
    certainty,
    subject,
    pods,
    container,
    brief: `ended: ${brief}`,
    summary: `${how ? `Over since ${how}` : 'Over now'}. At the time: ${summary}`,
    causedBy: null,
    evidence: [...evidence, ...(lead ? [{ text: lead }] : [])],
    since,
    until,
    // Nothing is left to repair, so these are advice against the next time, without commands.
    fixes: how ? [] : fixes.slice(0, 1).map(({ title, detail }) => ({ title, detail })),
  };
}

/** The rollout that the fault began with, and the one that it ended with. */
function revisionStory(world: World, { subject, pods: [pod], since, until }: Fault): { lead?: string; how?: string } {
  const workload = world.workload(subject);
  const uses = workload ? revisionUses(world, workload) : [];
  const index = uses.findLastIndex(({ at }) => at <= since);
  const [before, own, next] = [uses[index - 1], uses[index], uses[index + 1]];
  const controller = pod && controllerOf(world, pod);
  if (!own || (controller?.kind === 'ReplicaSet' && !sameRef(controller, own.revision.ref))) return {};
  const isNew = before && since - own.at < QUIET_MS;
  const survivor = world.pod(pod);
  const isEndedByNext =
    next && Math.abs(until - next.at) < QUIET_MS && !(survivor?.ready && (survivor.createdAt ?? 0) < next.at);
  return {
    lead: isNew
      ? `It began ${duration((since - own.at) / 1000)} after this rollout. ${useText(own, before)}`
      : undefined,
    how: isEndedByNext
      ? `${own.number ? `revision ${own.number}` : 'its revision'} was ${next.isRollback ? 'rolled back' : 'replaced'}`
      : undefined,
  };
}
