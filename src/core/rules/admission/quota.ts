import { isMakingRoom } from '../../analysis/current';
import { changesIn, messageEvidence } from '../../analysis/evidence';
import { latestStep, servingRevision, typicalPod } from '../../analysis/rollouts/revisions';
import { requestOf } from '../../analysis/scheduling/capacity';
import { rollBack } from '../../fixes/common';
import type { DetectionDetails } from '../../model/detection';
import type { Message, QuotaFacts, WorkloadFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import { counted, listed } from '../../util/format';
import { formatMilli, parseMilli } from '../../util/quantity';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { crowdedOut } from './crowded-out';
import { LIMIT_VIOLATIONS, limitViolation } from './limit-violation';
import { describeRefusal, refusals } from './refusals';

const EXCEEDED = messagePattern(
  /exceeded quota: ([\w.-]{1,253})(?:,\s+requested: (\S{1,1000}),\s+used: (\S{1,1000}),\s+limited: ([\w.,=/-]{0,1000}\w))?/i,
);

/** One resource that a quota ran out of, in thousandths. */
interface Shortfall {
  resource: string;
  requested: number;
  used: number;
  limit: number;
}

export const quota: Rule = {
  cause: 'admission.quota',
  about: {
    when: 'A ResourceQuota or LimitRange refuses a pod, a Service, a claim or any other object. Gives the sums, surge pods included; `info` once there is room, or while the workload is making it. With no refusal in sight, a quota that has no room for a missing Service or claim is `likely` or `possible`.',
    notFor: 'A full quota that keeps nothing out.',
  },
  explains: ['rollout.stalled', 'service.missing', 'volume.missing-claim'],
  *detect(world, request) {
    for (const { message } of refusals(world, EXCEEDED, ...LIMIT_VIOLATIONS)) {
      const details = exceeded(world, message) ?? limitViolation(world, request, message);
      if (details) yield describeRefusal(world, message, details);
    }
    yield* crowdedOut(world, request);
  },
};

function exceeded(world: World, message: Message): DetectionDetails | undefined {
  const [, name, ...amounts] = EXCEEDED.exec(message.text) ?? [];
  if (!name) return undefined;
  if (!amounts[0]) {
    const fixes = [
      { title: `Raise quota ${name}, or free some of it`, detail: `kubectl describe quota ${name} gives the figures.` },
    ];
    const summary = `Quota ${name} has no room.`;
    return { variant: name, brief: 'quota full', summary, evidence: [messageEvidence(message)], fixes };
  }
  // A client was refused once, and does not try again when there is room.
  const isRetried = message.source !== 'text';
  const live = isRetried ? world.quota(message.subject?.namespace, name) : undefined;
  const shortfalls = shortfallsOf(amounts, live).filter(({ requested, used, limit }) => used + requested > limit);
  const isGone = isRetried && !live && world.hasClock && world.covers('ResourceQuota', message.subject?.namespace);
  const hasRoom = isGone || (!!live && shortfalls.length === 0);
  if (hasRoom || (isRetried && message.subject && isMakingRoom(world, message.subject))) {
    return {
      variant: name,
      severity: 'info',
      brief: hasRoom ? 'waiting to retry' : 'waiting for room',
      summary: hasRoom
        ? `Quota ${name} no longer stands in the way; the controller has not tried again yet.`
        : `Quota ${name} is full for now; the workload will make room as it goes on.`,
      evidence: [messageEvidence(message)],
      fixes: [],
    };
  }
  const workload = isRetried ? message.subject && world.workload(world.rolloutOf(message.subject)) : undefined;
  const step = latestStep(world, workload);
  const changes = changesIn(step, 'resources');
  const old = workload && !/replicasets\b/.test(amounts[0]) ? servingRevision(world, workload) : undefined;
  const surge =
    old &&
    `Revision ${old.number} keeps its ${counted(old.ready, 'pod')} until a new one is ready, so the rollout needs room for one more`;
  return {
    variant: name,
    brief: 'quota full',
    summary: `Quota ${name} has no room${shortfalls.length > 0 ? `: ${listed(shortfalls.map(sumOf))}` : ''}.`,
    evidence: [
      messageEvidence(message),
      ...(live ? [usage(live, shortfalls)] : []),
      ...(surge ? [{ text: surge }] : []),
      ...changes,
    ],
    fixes: [
      ...rollBack(world, changes.length > 0 ? step : undefined),
      raise(world, message, name, [...shortfalls, ...otherNeeds(world, workload, live, shortfalls)]),
      ...(old ? [{ title: 'Replace pods without a surge', detail: 'Set maxSurge to 0 and maxUnavailable to 1.' }] : []),
    ],
  };
}

/** The quota's own figures are newer than the refusal's, which a controller in back-off does not renew. */
function shortfallsOf([requested = '', used = '', limited = '']: string[], live: QuotaFacts | undefined): Shortfall[] {
  const pairs = (text: string): Partial<Record<string, string>> =>
    Object.fromEntries(text.split(',').map((pair) => pair.split('=', 2) as [string, string]));
  return Object.entries(pairs(requested)).map(([resource, amount]) => ({
    resource,
    requested: parseMilli(amount) ?? 0,
    used: parseMilli((live?.used ?? pairs(used))[resource]) ?? 0,
    limit: live ? (parseMilli(live.hard[resource]) ?? Infinity) : (parseMilli(pairs(limited)[resource]) ?? 0),
  }));
}

function sumOf({ resource, requested, used, limit }: Shortfall): string {
  const amount = (milli: number): string => formatMilli(resource, milli);
  return `${resource} needs ${amount(requested)} more, with ${amount(used)} of ${amount(limit)} used`;
}

function usage({ ref, used, hard }: QuotaFacts, shortfalls: readonly Shortfall[]): Evidence {
  const figures = shortfalls.map(({ resource }) => `${resource} ${used[resource]} of ${hard[resource]}`);
  return {
    text: `Quota ${ref.name} now: ${figures.join(', ')}`,
    origin: { type: 'field', object: ref, path: ['status'] },
  };
}

function raise(world: World, { subject, source }: Message, name: string, shortfalls: readonly Shortfall[]): Fix {
  const workload = subject && world.workload(world.rolloutOf(subject));
  // Pods that do not exist yet all need room; an update needs it for one at a time.
  const pods = Math.max(1, workload && workload.kind !== 'Job' ? workload.desired - workload.existing : 1);
  const hard = shortfalls
    .filter(({ requested, used, limit }) => used + requested * pods > limit)
    .map(({ resource, requested, used }) => [resource, exactly(resource, used + requested * pods)]);
  const amounts = Object.fromEntries(hard) as Record<string, string>;
  return {
    title: `Raise quota ${name}${hard.length > 0 ? ` to ${listed(hard.map((pair) => pair.join('=')))}` : ''}`,
    detail:
      source === 'text' ? 'Then try again.' : 'The controller tries again after its back-off, which can take minutes.',
    actions:
      subject?.namespace && source !== 'text' && hard.length > 0
        ? [{ type: 'setQuota', target: { kind: 'ResourceQuota', namespace: subject.namespace, name }, amounts }]
        : undefined,
  };
}

/** The refusal names only what the next pod lacks. Those after it may run out of something else. */
function otherNeeds(
  world: World,
  workload: WorkloadFacts | undefined,
  live: QuotaFacts | undefined,
  named: readonly Shortfall[],
): Shortfall[] {
  const pod = workload && typicalPod(world, workload);
  if (!pod || !live) return [];
  return Object.entries(live.hard)
    .filter(([resource]) => !named.some((each) => each.resource === resource))
    .map(([resource, hard]) => ({
      resource,
      requested: requestOf(
        pod,
        resource.replace(/^(?:requests\.|limits\.|count\/)/, ''),
        resource.startsWith('limits.') ? 'limits' : 'requests',
      ),
      used: parseMilli(live.used[resource]) ?? 0,
      limit: parseMilli(hard) ?? Infinity,
    }))
    .filter(({ requested }) => requested > 0);
}

/** A rounded quota could still be a few bytes short. */
function exactly(resource: string, milli: number): string {
  const rounded = formatMilli(resource, milli);
  return parseMilli(rounded) === milli ? rounded : `${Math.ceil(milli / 1000)}`;
}
