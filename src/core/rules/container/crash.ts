import { pointsAtConfig } from '../../analysis/config/ties';
import { containerWords } from '../../analysis/container-words';
import { changeEvidence, fieldEvidence, logEvidence, quote } from '../../analysis/evidence';
import { exitEvidence, failedRuns, failingSince, logOf, type FailedRun } from '../../analysis/failed-runs';
import { fatalLine, withoutHeader } from '../../analysis/fatal-line';
import { gist, lastLines, lastWords } from '../../analysis/last-words';
import { ownFrameEvidence } from '../../analysis/own-frame';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { isNamedIn, quotedChange, suspectOf } from '../../analysis/rollouts/suspect-change';
import { stepAfter } from '../../fixes/after-exit';
import { kubectlLine } from '../../fixes/command';
import { rollBack } from '../../fixes/common';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Change, Evidence, Fix } from '../../model/finding';
import { UNNAMED } from '../../model/names';
import { clipped, listed } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { crashesFromText, READ_BACK } from './crash-from-text';

const MAX_CHANGES = 4;
const STEPS_BY_CODE: Partial<Record<number, Fix>> = {
  0: {
    title: 'Keep the program in the foreground, or make it a Job',
    detail: 'It finishes without an error, but this workload restarts whatever ends.',
  },
  126: { title: 'Make its command executable', detail: 'A shell exits with 126 when it cannot execute a command.' },
  127: {
    title: 'Correct its command, or add it to the image',
    detail: 'A shell exits with 127 when it cannot find a command.',
  },
  132: { title: 'Run a build that the node’s CPU supports', detail: 'Code 132 is an illegal instruction.' },
  137: {
    title: 'Search the node’s kernel log for an OOM kill, and the pod’s events for a failed probe',
    detail: 'Code 137 is SIGKILL. Nothing shows that its memory limit or a probe sent it.',
  },
  139: {
    title: 'Run the last image that worked, and check its native libraries',
    detail: 'Code 139 is a segmentation fault.',
  },
};

export const crash: Rule = {
  cause: 'container.crash',
  about: {
    when: 'A container exits by itself, or is between two short runs. Quotes the fatal line, its deepest cause and its first frame in the program’s own code, or else the last lines, also from a log that a text shows beside the pod without its command. Blames a change only if the crashes began with its rollout, or that line names it. A single exit is a warning, and so is one of several after a long run, for 10 minutes',
    notFor:
      'An old restart, a reboot, an eviction, a Job that later succeeded, a container that its own `restartPolicy` lets finish',
    isSymptom: true,
  },
  explains: ['rollout.stalled'],
  detect: (world, request) => [
    ...failedRuns(world).map((run) => describeCrash(world, request, run)),
    ...crashesFromText(world),
  ],
};

function describeCrash(world: World, request: RequestEvidence, run: FailedRun): Detection {
  const { pod, container, exitCode } = run;
  // The runtime has said why these ended, and their logs cannot add to it.
  const isExplainedByRuntime = run.reason === 'OOMKilled' || (run.reason === 'StartError' && !!run.message);
  const lines = isExplainedByRuntime ? undefined : logOf(world, request, run);
  const { said, ending, evidence } = fatalEvidence(world, run, lines);
  const quoted = evidence
    .slice(0, said ? undefined : 1)
    .map(({ text }) => text)
    .join(' ');
  const step = stepThatBrought(world, pod, (change) => isNamedIn(quoted, change));
  const isContested = step && pointsAtConfig(world, pod, container, step.from.createdAt, quoted);
  const suspect = (isContested ? quotedChange : suspectOf)(step, container.name, quoted);
  const verb = exitCode === 0 ? 'keeps exiting' : run.isFinal ? 'failed' : 'crashes';
  const since = suspect ? ` since ${suspect.label} changed` : '';
  const code = exitCode === undefined ? '' : ` with exit code ${exitCode}`;
  return {
    subject: pod.ref,
    container: container.name,
    // A single exit is worth a look, but an error would call a rollout stuck that may be about to finish.
    severity: run.mayPass ? 'warning' : 'error',
    certainty: 'confirmed',
    brief: verb + (since || (said ? `: ${clipped(said, 60)}` : code)),
    summary: `${containerWords(container.name)} ${verb}${code}${since}${said ? `: ${said}` : ending ? `. Its log ends: ${ending}` : '.'}`,
    evidence: [
      ...(said ? evidence : []),
      ...(step && suspect ? [changeEvidence(step, suspect)] : []),
      ...(said && lines ? ownFrameEvidence(world, pod.ref, container.name) : []),
      exitEvidence(run),
      ...(said ? [] : evidence),
    ],
    toSettle: said ? undefined : whatNext(run, lines),
    since: failingSince(world, run),
    measured: exitCode === undefined ? undefined : { exitCode },
    fixes: [...rollBack(world, step), nextStep(world, run, said && quoted, suspect, step?.changes ?? [])],
  };
}

/** Without `said`, the evidence is merely the log's last lines. */
function fatalEvidence(
  world: World,
  run: FailedRun,
  lines: readonly string[] = [],
): { said?: string; ending?: string; evidence: Evidence[] } {
  const fromLog = (index: number): Evidence => logEvidence(world, run.pod.ref, run.container.name, index);
  const words = lastWords(lines);
  if (words) return { said: words.text, evidence: words.indexes.map(fromLog) };
  const last = lastLines(lines);
  if (!run.message) return { ending: last?.text, evidence: last?.indexes.map(fromLog) ?? [] };
  // The runtime's reason for not starting it, or the program's termination message.
  const written = run.message.split('\n');
  const text = lastWords(written)?.text ?? gist(withoutHeader(quote(written[fatalLine(written)?.index ?? 0] ?? '')));
  return { said: text, evidence: [fieldEvidence(run.pod, [...run.path, 'message'], text)] };
}

function whatNext({ pod, container, isFinal }: FailedRun, lines: readonly string[] | undefined): string {
  if (lines) return `Its log ${lines.length > 0 ? 'names no error' : 'is empty'}. Run it with more verbose logging.`;
  const previous = isFinal ? '' : ' --previous';
  return `Read the failed run's log: kubectl logs ${pod.ref.name}${container.name && ` -c ${container.name}`}${previous}`;
}

function nextStep(
  world: World,
  run: FailedRun,
  words: string | undefined,
  suspect: Change | undefined,
  all: readonly Change[],
): Fix {
  const step = stepAfter(words ?? '') ?? STEPS_BY_CODE[run.exitCode ?? 1];
  if (suspect) return { title: `Correct ${suspect.label}`, detail: step && `${step.title}. ${step.detail}` };
  if (step) return step;
  const changes = all.filter(({ area }) => area !== 'metadata').slice(0, MAX_CHANGES);
  if (changes.length > 0)
    return {
      title: 'Undo the rollout’s changes one at a time',
      detail: `It changed ${listed(changes.map(({ label }) => label))}.`,
    };
  if (words) return READ_BACK;
  const { name, namespace } = run.pod.ref;
  const container = run.container.name || 'CONTAINER';
  return {
    title: 'Read the failed run’s log, or run its command by hand in a copy of the pod',
    detail: kubectlLine(
      world.observations,
      namespace,
      `debug ${name === UNNAMED ? 'POD' : name} -it --copy-to=debug --container=${container} -- sh`,
    ),
  };
}
