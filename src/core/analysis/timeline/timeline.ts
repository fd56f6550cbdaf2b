import { chainsOf, isProblem, type Finding } from '../../model/finding';
import { refKey, sameRef, type ObjectRef } from '../../model/ref';
import { ENTRY_TYPES, type Timeline, type TimelineEntry } from '../../model/timeline';
import { append, compareText } from '../../util/collections';
import { capitalized } from '../../util/format';
import type { Scope } from '../../world/scope';
import type { World } from '../../world/world';
import { helmReleases } from '../delivery/helm-releases';
import { changeEntries, helmEntries } from './change-entries';
import type { Episode } from './episodes';
import { eventEntries, watchEntries } from './event-entries';
import { workloadOf, type Members } from './members';
import { reachOf } from './reach';
import { hasNeverFailed, statusEntries } from './status-entries';
import { journalled } from './traces';

export const MAX_TIMELINE_ENTRIES = 200;
const USUAL_SPAN_MS = 3_600_000;
/** An edit of a ConfigMap may do nothing until a pod starts, hours later. */
const LEAD_MS = 86_400_000;
/** Scaling is a lead if it came this shortly before, and was no part of a rollout. */
const SCALE_LEAD_MS = 120_000;
const ROLLOUT_MS = 600_000;
const ALIKE_MS = 60_000;
/** An event and a status may tell of one moment. */
const SAME_MOMENT_MS = 5000;
/** Events that say the same differ in their counts, and in the names, ids and addresses of pods. */
const PARTICULARS = /\(×\d+\)$|^\(combined from similar events\): |pods "[^"]*"|[\da-f-]{36}|(?:\d+\.){3}\d+/g;

export function isChange({ type, isFailure }: TimelineEntry): boolean {
  return !isFailure && (type === 'revision' || type === 'config' || type === 'helm');
}

/** Of the last hour or the scope's own span, and further back to where the reported fault begins. */
export function timelineOf(
  world: World,
  scope: Scope,
  members: Members,
  episodes: readonly Episode[],
  findings: readonly Finding[],
): Timeline {
  const { now = 0 } = world;
  const asked = now - (scope.sinceMs ?? USUAL_SPAN_MS);
  const onset = onsetOf(findings, episodes, asked);
  const from = Math.min(asked, onset?.at ?? Infinity);
  const changesOf = (ref: ObjectRef, since: number): TimelineEntry[] => {
    const workload = world.workload(ref);
    return workload ? changeEntries(world, workload, since) : [];
  };
  const entries = fold(
    world,
    [
      ...members.workloads.flatMap((ref) => changesOf(ref, from)),
      // A release may have no workload.
      ...helmReleases(world).flatMap((release) =>
        !scope.target && (scope.namespace ?? release.namespace) === release.namespace ? helmEntries(release, from) : [],
      ),
      ...[...members.pods.filter((pod) => !hasNeverFailed(pod) || (pod.readyChangedAt ?? 0) >= from), ...world.nodes]
        .flatMap(statusEntries)
        .filter(({ subject, at }) => subject?.kind !== 'Node' || members.has(subject, at)),
      // Revisions are told by `changeEntries`, which takes their times from the journal.
      ...journalled(world, members).filter(({ type }) => type !== 'revision'),
      ...eventEntries(members.events, episodes),
      ...watchEntries(world),
    ].filter(({ at, until = at }) => until >= from),
  );
  const isOf = (entry: TimelineEntry, workloads: readonly ObjectRef[]): boolean =>
    workloads.some((each) =>
      entry.type === 'helm' ? each.namespace === entry.subject?.name : sameRef(each, holderOf(world, entry)),
    );
  const firstFailure =
    onset &&
    (entries.find((each) => each.isFailure && Math.abs(each.at - onset.at) <= ALIKE_MS && isOf(each, onset.subjects)) ??
      onset.entry);
  const lead =
    onset &&
    firstFailure &&
    leadOf(
      firstFailure,
      onset.subjects.flatMap((ref) => changesOf(ref, firstFailure.at - LEAD_MS)),
      entries.filter((each) => each.type === 'scale' && isOf(each, onset.subjects)),
    );
  const changeBefore = lead && (entries.find((each) => each.at === lead.at && isSame(each, lead)) ?? lead);
  const marked = [firstFailure, changeBefore].filter((each) => each !== undefined);
  // The marked entries and the changes stay, and then the newest.
  const all = [
    ...new Set([...entries.filter((each) => !isChange(each)), ...entries.filter(isChange), ...marked].reverse()),
  ];
  return {
    entries: all.slice(0, MAX_TIMELINE_ENTRIES).sort(inOrder),
    omitted: Math.max(0, all.length - MAX_TIMELINE_ENTRIES),
    now,
    firstFailure,
    changeBefore,
    reach: reachOf(world, scope),
  };
}

interface Onset {
  at: number;
  /** The workloads or nodes that the fault is of. */
  subjects: readonly ObjectRef[];
  /** To stand for it where nothing else is on record at that time. */
  entry?: TimelineEntry;
}

/** Of the first problem; or, with none, of the first fault that has ended. */
function onsetOf(findings: readonly Finding[], episodes: readonly Episode[], from: number): Onset | undefined {
  const ofFinding = ({ since: at, subject, brief }: Finding, subjects: readonly ObjectRef[]): Onset | undefined =>
    at === undefined
      ? undefined
      : { at, subjects, entry: { at, type: 'warning', subject, text: capitalized(brief), isFailure: true } };
  const chain = chainsOf(findings).find(([root]) => root?.subject && isProblem(root));
  if (chain?.[0]) {
    const subjects = chain.flatMap(({ subject }) => subject ?? []);
    const open = episodes.find(
      ({ end, subject }) => end === undefined && subjects.some((each) => sameRef(each, subject)),
    );
    return open ? { at: open.start, subjects } : ofFinding(chain[0], subjects);
  }
  const [ended] = findings.filter(({ until }) => until).sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  if (ended?.subject) return ofFinding(ended, [ended.subject]);
  const first = episodes.find(({ end = 0 }) => end >= from);
  return first && { at: first.start, subjects: [first.subject] };
}

function leadOf(
  { at }: TimelineEntry,
  changes: TimelineEntry[],
  scalings: readonly TimelineEntry[],
): TimelineEntry | undefined {
  const change = changes
    .filter(isChange)
    .sort(inOrder)
    .findLast((each) => each.at <= at);
  if (change && at - change.at < ROLLOUT_MS) return change;
  return scalings.findLast((each) => each.at <= at && at - each.at < SCALE_LEAD_MS) ?? change;
}

function holderOf(world: World, { subject, owner }: TimelineEntry): ObjectRef | null {
  return subject && workloadOf(world, owner ?? subject);
}

function isSame(a: TimelineEntry, b: TimelineEntry): boolean {
  return a.text === b.text && sameRef(a.subject, b.subject);
}

function inOrder(a: TimelineEntry, b: TimelineEntry): number {
  return (
    a.at - b.at ||
    ENTRY_TYPES.indexOf(a.type) - ENTRY_TYPES.indexOf(b.type) ||
    compareText(a.subject?.name ?? '', b.subject?.name ?? '') ||
    compareText(a.text, b.text)
  );
}

/** Makes one entry of what several pods of a workload, or several watches, did within a minute. */
function fold(world: World, entries: TimelineEntry[]): TimelineEntry[] {
  const alike = new Map<string, TimelineEntry[]>();
  for (const entry of entries.sort(inOrder)) {
    const { subject, type, text } = entry;
    const holder = subject?.kind === 'Pod' ? holderOf(world, entry) : subject;
    const words =
      subject?.kind === 'Pod' || type === 'warning'
        ? text.replaceAll(subject?.name ?? '', '').replace(PARTICULARS, '')
        : text;
    append(alike, `${type}/${holder ? refKey(holder) : ''}/${words.trim()}`, entry);
  }
  return [...alike.values()].flatMap((each) => groupsOf(each).flatMap((group) => merged(world, group))).sort(inOrder);
}

function groupsOf(entries: readonly TimelineEntry[]): TimelineEntry[][] {
  const groups: TimelineEntry[][] = [];
  let seen = new Map<string, number>();
  for (const entry of entries) {
    const { subject, at } = entry;
    // Each exit and change of readiness has a mark of its own, and a repeated warning has not.
    const earlier = subject && entry.type !== 'warning' ? seen.get(subject.name) : undefined;
    if (earlier !== undefined && at - earlier <= (subject?.kind === 'Node' ? SAME_MOMENT_MS : 0)) continue;
    const group = groups.at(-1);
    if (group && earlier === undefined && at - (group[0]?.at ?? 0) <= ALIKE_MS) group.push(entry);
    else {
      groups.push([entry]);
      seen = new Map();
    }
    if (subject) seen.set(subject.name, at);
  }
  return groups;
}

function merged(world: World, group: readonly TimelineEntry[]): TimelineEntry[] {
  const [first] = group;
  if (!first || group.length === 1) return [...group];
  const last = group.reduce((latest, { at, until = at }) => Math.max(latest, until), 0);
  const pods = new Set(group.map(({ subject }) => subject?.name)).size;
  const text = pods > 1 ? `${pods} pods: ${first.text}` : `${first.text} (and ${group.length - 1} more)`;
  return [
    {
      ...first,
      until: last > first.at ? last : undefined,
      ...(pods > 1 && { subject: holderOf(world, first), owner: undefined }),
      text,
    },
  ];
}
