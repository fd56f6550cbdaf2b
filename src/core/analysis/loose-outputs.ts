// The ends of a text's outputs whose writer no command names.
import type { Message, Section } from '../model/facts';
import { LOOSE_OUTPUT } from '../model/names';
import type { EvidenceResult } from '../model/observations';
import { refKey, type ObjectRef } from '../model/ref';
import { levelOfLine } from '../patterns/log-level';
import { podNamedIn, timeOfLine } from '../patterns/log-line';
import { World } from '../world/world';
import { lineOf } from './attribution';
import { showsDeath } from './death';
import { failedRuns } from './failed-runs';
import { fatalLine, firstFatalLine, isMild, isStackFrame } from './fatal-line';
import { isSentence } from './prose';

export type LooseOutput = Extract<EvidenceResult, { type: 'log' }> & { section: Section };

const OF_A_CLIENT =
  /^(?:Error from server|error: |Error: (?:UPGRADE|INSTALLATION) FAILED|Unable to connect to the server)/;
const OF_THE_NODE =
  /\b(?:kubelet|containerd|dockerd|crio|kernel|systemd)(?:\[\d+\])?:|Back-off |CrashLoopBackOff|probe failed/;

export function looseOutputs(world: World): LooseOutput[] {
  return world.observations.answers.filter(
    (answer): answer is LooseOutput => answer.type === 'log' && answer.pod.kind === LOOSE_OUTPUT,
  );
}

/** People paste a crashing pod's log beside its status, without the command that would say whose it is. */
export function withLooseLogTied(world: World): World {
  const failing = looseOutputs(world).filter(endsInOwnError);
  const logs = failing.length > 0 ? failing : looseOutputs(world).filter(isQuietLog);
  const writer = logs.length > 0 && soleCrasher(world);
  const log = logs.findLast(({ lines }) => showsDeath(lines)) ?? (logs.length === 1 ? logs[0] : undefined);
  if (!writer || !log) return world;
  const { subject, container = '' } = writer;
  const section = { ...log.section, isLog: true };
  // Earlier lines may be another program's.
  const start = lineOf(world.logOrigin(log.pod, '', firstFatalLine(log.lines)));
  const isOwn = (message: Message): boolean =>
    message.source === 'text' &&
    message.section === log.section &&
    !message.subject &&
    lineOf(message.occurrences?.at(-1)?.origin ?? message.origin) >= start;
  const { observations } = world;
  return new World({
    ...observations,
    answers: observations.answers.map((each) => (each === log ? { ...log, pod: subject, container, section } : each)),
    messages: observations.messages.map((each) => (isOwn(each) ? { ...each, subject, container, section } : each)),
  });
}

function endsInOwnError({ lines, section }: LooseOutput): boolean {
  const fatal = fatalLine(lines);
  const text = lines[fatal?.index ?? 0] ?? '';
  if (!fatal?.readsAsError || !(section.isLog || section.isAnswered || !section.command)) return false;
  if (isMild(text) || isSentence(text) || (!section.isLog && OF_A_CLIENT.test(text))) return false;
  if (isOfTheNode(lines)) return false;
  if (section.isLog || showsDeath(lines)) return true;
  const isOfProgram = !!levelOfLine(text) || !!timeOfLine(text) || /^[\w./-]+: /.test(text);
  return isOfProgram && lines.slice(fatal.index + 1).filter((line) => !isStackFrame(line)).length <= 2;
}

/** A log in which nothing reads as an error. Its last lines still show how far the program got. */
function isQuietLog({ lines, section }: LooseOutput): boolean {
  const isLog = section.isLog || (!section.command && levelOfLine(lines.at(-1) ?? '') !== undefined);
  return isLog && !fatalLine(lines)?.readsAsError && !isOfTheNode(lines);
}

function isOfTheNode(lines: readonly string[]): boolean {
  return lines.some((line) => OF_THE_NODE.test(line) || podNamedIn(line));
}

/** The one container that crashes by itself, if its log is not shown. */
export function soleCrasher(world: World): { subject: ObjectRef; container?: string } | undefined {
  const runs = failedRuns(world);
  if (runs.some(({ reason }) => reason === 'OOMKilled' || reason === 'StartError')) return undefined;
  const crashers =
    world.pods.length > 0
      ? runs.map(({ pod, container }) => ({ subject: pod.ref, container: container.name }))
      : world.messages.flatMap(({ reason, text, subject, container }) =>
          reason === 'BackOff' && subject && text.includes('restarting') ? { subject, container } : [],
        );
  const distinct = new Set(
    crashers.map(({ subject, container }) => `${refKey(world.rolloutOf(subject))}/${container}`),
  );
  const isShown = crashers.some(({ subject, container = '' }) => world.log(subject, container));
  return distinct.size === 1 && !isShown ? crashers[0] : undefined;
}
