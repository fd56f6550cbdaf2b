import { containerWords } from '../../analysis/container-words';
import { containerOf, latestMessages, mayBeWaiting } from '../../analysis/current';
import { changesIn, fieldEvidence, messageEvidence, usageEvidence } from '../../analysis/evidence';
import {
  AT_START,
  exitEvidence,
  failedRuns,
  failingSince,
  wasOomKilled,
  type FailedRun,
} from '../../analysis/failed-runs';
import { isRelaxation } from '../../analysis/rollouts/changes';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { amountOf } from '../../analysis/usage/readings';
import { rollBack } from '../../fixes/common';
import { busiest, raiseLimit, withHeadroom } from '../../fixes/limits';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, Message, PodFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import { amountText } from '../../util/amount';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
const BY_KERNEL = messagePattern(
  /(?:Memory cgroup out of memory|Out of memory): Kill(?:ed)? process \d{1,10} \(([^)]{1,40})\)|oom-kill:constraint=.{0,1500}?,task=([^,]{1,40})|System OOM encountered(?:, victim process: ([^,]{1,40}))?|(\S{1,40}) invoked oom-killer/,
);
const BY_STATUS = messagePattern(/\b[Rr]eason"?[:=] {0,12}"?OOMKilled|"OOMKilled": ?true/);
/** Between the kernel's kill and the runtime's record of the exit. */
const SAME_MOMENT_MS = 5000;
/** Twice a limit that the runtime cannot start in is still too little. */
const LEAST_USEFUL_BYTES = 64 * 2 ** 20;

export const oomKilled: Rule = {
  cause: 'container.oom-killed',
  about: {
    when: 'The runtime says `OOMKilled` or dies at the start under a tiny limit, or the kernel or the node reports the kill. Gives the limit. In a text, an earlier kill of a container that is up again is `info`, or a warning from three restarts on unless an age in the text shows it to be old',
    notFor: 'Exit 137 alone, which a probe’s kill leaves too',
  },
  explains: ['rollout.stalled'],
  replaces: ['container.crash'],
  detect(world) {
    const reports = world.matching(BY_KERNEL);
    const ofRuns = failedRuns(world).flatMap((run) => {
      if (wasOomKilled(run)) return describeRun(world, run);
      const report = reports.find(({ message }) => isReportOf(run, message));
      return report ? describeRun(world, run, report.message) : [];
    });
    const seen = [...ofRuns, ...killedAtStart(world)];
    return seen.length > 0 || !world.isExcerpt ? seen : [...reportedKills(world), ...pastKills(world)];
  },
};

/** The runtime misses a kill when the node itself runs out. */
function isReportOf({ exitCode, finishedAt = 0, pod }: FailedRun, { subject, lastAt = Infinity }: Message): boolean {
  const isOnItsNode = subject?.kind === 'Node' && subject.name === pod.node;
  return exitCode === 137 && isOnItsNode && Math.abs(lastAt - finishedAt) <= SAME_MOMENT_MS;
}

function describeRun(world: World, run: FailedRun, report?: Message): Detection {
  const proof = report ? [messageEvidence(report), exitEvidence(run)] : [exitEvidence(run)];
  return {
    ...describeKill(world, run.pod, run.container, proof),
    ...(report && {
      certainty: 'likely',
      summary: `${containerWords(run.container.name)} was killed just as its node reported a kill for lack of memory.`,
    }),
    severity: run.isUpAgain ? 'warning' : 'error',
    since: failingSince(world, run),
  };
}

function killedAtStart(world: World): Detection[] {
  const said = new Set(world.matching(AT_START).map(({ message }) => message));
  if (said.size === 0) return [];
  return latestMessages(world, (message) => said.has(message)).flatMap((message) => {
    const pod = world.pod(message.subject);
    // A sandbox runs under the sum of its pod's limits.
    const container =
      containerOf(world, message) ?? pod?.containers.find(({ limits }) => limits.memory) ?? pod?.containers[0];
    if (!mayBeWaiting(container, /Creat|Initializing|RunContainer/)) return [];
    const limit = container?.limits.memory;
    return {
      ...describeKill(world, pod, container, [messageEvidence(message)]),
      subject: message.subject ?? null,
      summary: `${containerWords(container?.name)} cannot start: its memory limit${limit ? ` of ${limit}` : ''} is too low even for the runtime.`,
      since: message.firstAt,
    };
  });
}

/** A kernel's log, a node's events, or a scrap of a status. A node's events are history if its pods are well. */
function reportedKills(world: World): Detection[] {
  const scraps = world.pods.length === 0 ? world.matching(BY_STATUS) : [];
  const isAnyReady = world.pods.some(({ ready }) => ready);
  return [...world.matching(BY_KERNEL), ...scraps]
    .filter(({ message }) => message.source === 'text' || !isAnyReady)
    .map(({ message, match }) => {
      const victim = match.slice(1, 4).find(Boolean);
      const isOfNode = /System OOM|Out of memory: |CONSTRAINT_NONE/.test(message.text);
      const why = isOfNode
        ? 'because the node ran out of memory'
        : victim
          ? 'at its container’s memory limit'
          : 'for lack of memory';
      return {
        subject: message.subject ?? null,
        output: message.section,
        tier: 'unattributed-oom',
        severity: 'error',
        // The line that names the victim is the one to show.
        certainty: victim ? 'confirmed' : 'likely',
        brief: victim ? `out of memory: ${victim} killed` : 'out of memory',
        summary: `The kernel killed ${victim ?? 'a process'} ${why}.`,
        evidence: [messageEvidence(message)],
        fixes: [
          { title: isOfNode ? 'Give its pods memory requests and limits that fit the node' : 'Raise its memory limit' },
        ],
      };
    });
}

/** Whoever pastes the status of a pod that is well again wants to know why it restarted. */
function pastKills(world: World): Detection[] {
  return world.pods.flatMap((pod) =>
    pod.containers
      .filter(({ lastTermination }) => lastTermination?.reason === 'OOMKilled')
      .map((container): Detection => {
        const path = [...container.statusPath, 'lastState', 'terminated'];
        const limit = container.limits.memory;
        return {
          ...describeKill(world, pod, container, [fieldEvidence(pod, path, 'Its last run ended as OOMKilled')]),
          severity: 'info',
          brief: 'was out of memory before',
          summary: `${containerWords(container.name)} was killed for lack of memory in an earlier run${limit ? `, with a limit of ${limit}` : ''}.`,
        };
      }),
  );
}

function describeKill(
  world: World,
  pod: PodFacts | undefined,
  container: ContainerFacts | undefined,
  proof: Evidence[],
): Detection {
  const own = container?.limits.memory;
  const limit = own ?? pod?.resources.limits.memory;
  const step = stepThatBrought(world, pod, (change) => change.label.endsWith('memory limit') && !isRelaxation(change));
  const who = containerWords(container?.name);
  const limitPath = [...(own ? container.specPath : ['spec']), 'resources', 'limits'];
  return {
    subject: pod?.ref ?? null,
    container: container?.name,
    severity: 'error',
    certainty: 'confirmed',
    brief: limit ? `out of memory at ${limit}` : 'out of memory',
    summary: limit
      ? `${who} is killed for using more than ${own ? 'its' : 'its pod’s'} memory limit of ${limit}.`
      : `${who} is killed for lack of memory${container?.image ? '; it shows no limit of its own' : ''}.`,
    evidence: [
      ...proof,
      ...(pod && limit ? [fieldEvidence(pod, limitPath, `Memory limit${own ? '' : ' of the pod'}: ${limit}`)] : []),
      ...(pod && container ? presentUsage(world, pod, container) : []),
      ...changesIn(step, 'resources', own && container.name),
    ],
    fixes: [...rollBack(world, step), moreMemory(world, pod, container)],
  };
}

function moreMemory(world: World, pod: PodFacts | undefined, container: ContainerFacts | undefined): Fix {
  if (!pod || !container?.image) return { title: 'Raise its memory limit' };
  const limit = amountOf(container.limits.memory) ?? amountOf(pod.resources.limits.memory);
  if (limit === undefined) {
    const detail = pod.isPartial
      ? 'See first whether the pod as a whole has a limit, which only its YAML is sure to show.'
      : 'Without a limit, it was the node that ran out.';
    return { title: 'Request the memory that it needs', detail };
  }
  const guess = Math.max(limit * 2, LEAST_USEFUL_BYTES);
  const measured = withHeadroom('memory', busiest(world, pod, container, 'memory')?.used);
  return raiseLimit(world, pod, container, {
    resource: 'memory',
    raised: Math.max(guess, measured),
    detail:
      measured > guess
        ? 'That is half as much again as it uses in a pod that runs.'
        : 'That is a first guess: a kill does not show how much it wanted.',
  });
}

function presentUsage(world: World, pod: PodFacts, container: ContainerFacts): Evidence[] {
  const most = busiest(world, pod, container, 'memory');
  if (!most) return [];
  const limit = most.container.limits.memory;
  const text = `In pod ${most.pod.ref.name} it uses ${amountText('memory', most.used)} now, with ${limit ? `a limit of ${limit}` : 'no limit'}`;
  return [usageEvidence(text)];
}
