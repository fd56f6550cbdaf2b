import { containerWords } from '../../analysis/container-words';
import { changeEvidence, fieldEvidence, logEvidence } from '../../analysis/evidence';
import { exitEvidence, failedRuns, failingSince, logOf, type FailedRun } from '../../analysis/failed-runs';
import { fatalLine, withoutHeader } from '../../analysis/fatal-line';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { isNamedIn, suspectOf } from '../../analysis/rollouts/suspect-change';
import { rollBack } from '../../fixes/common';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Evidence } from '../../model/finding';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { crashesFromText } from './crash-from-text';

export const crash: Rule = {
  cause: 'container.crash',
  about: {
    when: 'A container exits by itself, or is between two short runs. Quotes the fatal line. Blames a change only if the crashes began with its rollout, or that line names it. A single exit is a warning, and so is one of several after a long run, for 10 minutes',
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
  const words = fatalEvidence(world, run, lines);
  const step = stepThatBrought(world, pod, (change) => isNamedIn(words?.evidence.text, change));
  const suspect = suspectOf(step, container.name, words?.evidence.text);
  const verb = exitCode === 0 ? 'keeps exiting' : run.isFinal ? 'failed' : 'crashes';
  const since = suspect ? ` since ${suspect.label} changed` : '';
  const code = exitCode === undefined ? '' : ` with exit code ${exitCode}`;
  const said = words?.readsAsError ? withoutHeader(words.evidence.text) : undefined;
  return {
    subject: pod.ref,
    container: container.name,
    // A single exit is worth a look, but an error would call a rollout stuck that may be about to finish.
    severity: run.mayPass ? 'warning' : 'error',
    certainty: 'confirmed',
    brief: verb + (since || (said ? `: ${clipped(said, 60)}` : code)),
    summary: `${containerWords(container.name)} ${verb}${code}${since}${said ? `: ${clipped(said, 200)}` : '.'}`,
    evidence: [
      ...(words?.readsAsError ? [words.evidence] : []),
      ...(step && suspect ? [changeEvidence(step, suspect)] : []),
      exitEvidence(run),
      ...(words?.readsAsError === false ? [words.evidence] : []),
    ],
    toSettle: said ? undefined : whatNext(run, lines),
    since: failingSince(world, run),
    measured: exitCode === undefined ? undefined : { exitCode },
    fixes: [
      ...rollBack(world, step),
      { title: suspect ? `Correct ${suspect.label}` : 'Fix what makes the program exit', detail: adviceOn(run) },
    ],
  };
}

function fatalEvidence(
  world: World,
  run: FailedRun,
  lines: readonly string[] | undefined,
): { evidence: Evidence; readsAsError: boolean } | undefined {
  const fatal = lines && fatalLine(lines);
  const fromLog = fatal && { ...fatal, evidence: logEvidence(world, run.pod.ref, run.container.name, fatal.index) };
  if (fromLog?.readsAsError || !run.message) return fromLog;
  // The runtime's reason for not starting it, or the program's termination message.
  const written = run.message.split('\n');
  const text = written[fatalLine(written)?.index ?? 0] ?? '';
  return { evidence: fieldEvidence(run.pod, [...run.path, 'message'], text), readsAsError: true };
}

function whatNext({ pod, container, isFinal }: FailedRun, lines: readonly string[] | undefined): string {
  if (lines) return `Its log ${lines.length > 0 ? 'names no error' : 'is empty'}. Run it with more verbose logging.`;
  const previous = isFinal ? '' : ' --previous';
  return `Read the failed run's log: kubectl logs ${pod.ref.name}${container.name && ` -c ${container.name}`}${previous}`;
}

function adviceOn({ exitCode }: FailedRun): string | undefined {
  switch (exitCode) {
    case 0:
      return 'It finishes without an error, but this workload restarts whatever ends. Keep it in the foreground, or make it a Job.';
    case 126:
    case 127:
      return `A shell exits with ${exitCode} when it cannot ${exitCode === 127 ? 'find' : 'execute'} a command.`;
    case 137:
      return 'Code 137 is SIGKILL. Nothing shows that its memory limit or a probe sent it.';
    case 139:
      return 'Code 139 is a segmentation fault.';
    default:
      return undefined;
  }
}
