// A crash that a text reports without showing the container's state.
import { lineOf } from '../../analysis/attribution';
import { containerWords } from '../../analysis/container-words';
import { latestMessages } from '../../analysis/current';
import { showsDeath } from '../../analysis/death';
import { logEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { FATAL_LINE, isStackFrame, withoutHeader } from '../../analysis/fatal-line';
import { gist, lastLines, lastWords } from '../../analysis/last-words';
import { looseOutputs } from '../../analysis/loose-outputs';
import { ownFrameEvidence } from '../../analysis/own-frame';
import { probeKills } from '../../analysis/probes/kills';
import { programMessages } from '../../analysis/prose';
import { stepAfter } from '../../fixes/after-exit';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { LOOSE_OUTPUT } from '../../model/names';
import { refKey, type ObjectRef } from '../../model/ref';
import { levelOfLine } from '../../patterns/log-level';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';

const BACKING_OFF = messagePattern(/Back-off (?:\w{1,10} )?restarting failed container/i);
/** Errors that end a program, and add nothing to a cause that another rule finds in the same line. */
const BARE_DEATH = messagePattern([
  [
    'klog',
    /^(?:F01|F02|F03|F04|F05|F06|F07|F08|F09|F10|F11|F12)\d\d \d\d:/,
    'F0301 10:00:00.000000       1 main.go:42] no configuration',
  ],
  ['Python', /^(?:ModuleNotFound|Import)Error: /, "ModuleNotFoundError: No module named 'till'"],
  ['Node.js', /^Error: Cannot find module/, "Error: Cannot find module '/app/till.js'"],
  ['ld.so', /error while loading shared libraries/, 'till: error while loading shared libraries: libssl.so.3'],
  ['controller-runtime', /leader ?election lost/, '"error":"leader election lost"'],
  [
    'kubelet',
    /Error: failed to (?:start container|create containerd task)/,
    'Error: failed to create containerd task: failed to create shim task',
  ],
  ['a container’s status', /StartError \(exit code/, 'StartError (exit code 128)'],
  [
    'kubelet',
    /lifecycle hook \(.{1,600} failed - error/,
    'Exec lifecycle hook ([/warm]) for Container "app" in Pod "till-0" failed - error',
  ],
  ['kubelet', /PostStartHook failed/, 'PostStartHook failed'],
]);
/** With -v, kubectl logs any error as fatal. */
const KUBECTL_EXITS = / helpers\.go:\d+\] (?:error: |Error from server)/;
const UNCAUGHT =
  /^(?:Uncaught )?[\w.]{0,200}(?:Error|Exception)(?: \[\w{1,60}\])?: |^[\w.-]{1,60}: error: (?:unrecognized arg|the following arg|argument )/;
const OF_THE_JVM = /^(?:javax?|org|com|io|net)\./;
/** The longest back-off is five minutes, and its event may be held back for as long again. */
const BACK_OFF_SECONDS = 900;

export const READ_BACK: Fix = {
  title: 'Check the setting, file or server that its last error names',
  detail: 'The lines before it in the failed run’s log show what the program was doing.',
};

interface Words {
  said: string;
  evidence: Evidence[];
  frame?: Evidence[];
}

export function crashesFromText(world: World): Detection[] {
  if (!world.isExcerpt) return [];
  const isUnseen = ({ subject }: Message): boolean => !world.pod(subject)?.containers.some(({ state }) => state);
  const backOffs = latestMessages(world, (message) => BACKING_OFF.test(message.text) && isUnseen(message)).filter(
    (message) => (world.ageOf(message) ?? 0) < BACK_OFF_SECONDS || isNewestOfItsPod(world, message),
  );
  const looping = new Set(backOffs.flatMap(({ subject }) => (subject ? refKey(subject) : [])));
  const isKilled = ({ subject }: Message): boolean =>
    probeKills(world).some(({ message }) => message?.subject?.name === subject?.name);
  const fatalLines = new Set(world.matching(FATAL_LINE).map(({ message }) => message));
  const bareDeaths = [...programMessages(world, BARE_DEATH)].filter(
    ({ text, subject }) => subject || !KUBECTL_EXITS.test(text),
  );
  const deaths = [...new Set([...fatalLines, ...bareDeaths])].filter((message) =>
    message.subject ? isUnseen(message) && !looping.has(refKey(message.subject)) : true,
  );
  return [
    ...backOffs.filter((message) => !isKilled(message)).map((message) => describeBackOff(world, message)),
    ...deaths.map((message): Detection => ({
      ...describe(message, wordsFrom(world, message)),
      tier: message.subject ? 'workload' : 'unattributed-crash',
      isFallback: !fatalLines.has(message),
    })),
    ...looseDeaths(world),
    ...uncaught(world).filter(({ subject }) => !subject || !looping.has(refKey(subject))),
  ];
}

/** The log of a pod that the text does not show ends in an exception. */
function uncaught(world: World): Detection[] {
  return world.observations.answers.flatMap((answer) => {
    if (answer.type !== 'log' || answer.pod.kind === LOOSE_OUTPUT) return [];
    if (world.pod(answer.pod) || world.podsOf(answer.pod).length > 0) return [];
    const { pod: subject, container } = answer;
    const lines = world.log(subject, container) ?? [];
    const index = lines.findLastIndex((line) => /^[^\s}]/.test(line) && !line.startsWith('Node.js v'));
    const words = wordsInLog(world, subject, container);
    if (!words || !(isUncaught(lines, index) || showsDeath(lines))) return [];
    return {
      ...describe({ subject, container }, words),
      tier: 'unattributed-crash',
      isFallback: true,
    };
  });
}

/** On the JVM, loggers print exceptions in the same form: under a warning, or with no stack. */
function isUncaught(lines: readonly string[], index: number): boolean {
  const [before = '', line = '', after = ''] = [lines[index - 1], lines[index], lines[index + 1]];
  const isHandled = OF_THE_JVM.test(line) && (levelOfLine(before) === 'warning' || !isStackFrame(after));
  return UNCAUGHT.test(line) && !isHandled;
}

function describeBackOff(world: World, message: Message): Detection {
  const { subject, container = '' } = message;
  const words = wordsInLog(world, subject, container);
  const detection = describe(message, words, messageEvidence(message));
  const last = subject && !words && lastLines(world.log(subject, container) ?? []);
  if (!last) return detection;
  return {
    ...detection,
    summary: `${detection.summary} Its log ends: ${last.text}`,
    evidence: [...detection.evidence, ...last.indexes.map((index) => logEvidence(world, subject, container, index))],
  };
}

function isNewestOfItsPod(world: World, { subject, lastAt = 0 }: Message): boolean {
  return !world.messages.some((other) => other.subject?.name === subject?.name && (other.lastAt ?? 0) > lastAt);
}

/** A bare log that ends in an exception of the main program. A command's own is no container's. */
function looseDeaths(world: World): Detection[] {
  return looseOutputs(world).flatMap(({ pod, lines, section }) => {
    const words = (section.isLog || !section.command) && showsDeath(lines) && wordsInLog(world, pod);
    return words
      ? { ...describe({ section }, words), tier: 'unattributed-crash', isLastResort: true, variant: 'uncaught' }
      : [];
  });
}

function wordsInLog(world: World, pod: ObjectRef | undefined, container = ''): Words | undefined {
  const words = pod && lastWords(world.log(pod, container) ?? []);
  return (
    words && {
      said: words.text,
      evidence: words.indexes.map((index) => logEvidence(world, pod, container, index)),
      frame: ownFrameEvidence(world, pod, container),
    }
  );
}

/** A fatal line, or the deeper cause that its output goes on to give. */
function wordsFrom(world: World, message: Message): Words {
  const { subject, container, section, origin, text } = message;
  const writer = subject ?? looseOutputs(world).find((each) => each.section === section)?.pod;
  const words = wordsInLog(world, writer, container);
  const own = messageEvidence(message);
  const lines = words?.evidence.map((each) => (each.origin ? lineOf(each.origin) : 0)) ?? [];
  if (!words || Math.max(...lines) < lineOf(origin)) return { said: gist(withoutHeader(quote(text))), evidence: [own] };
  return lines.includes(lineOf(origin)) ? words : { ...words, evidence: [...words.evidence, own] };
}

function describe(
  { subject, container, section }: Pick<Message, 'subject' | 'container' | 'section'>,
  words: Words | undefined,
  backOff?: Evidence,
): Detection {
  const who = subject || backOff ? containerWords(container) : 'The program';
  return {
    subject: subject ?? null,
    container,
    output: section,
    severity: 'error',
    certainty: backOff ? 'confirmed' : 'likely',
    brief: words ? `crashes: ${clipped(words.said, 60)}` : 'keeps crashing',
    summary: words ? `${who} crashes: ${words.said}` : `${who} keeps exiting, and the kubelet backs off.`,
    evidence: [...(words?.evidence ?? []), ...(words?.frame ?? []), ...(backOff ? [backOff] : [])],
    toSettle: words ? undefined : 'Read the failed run’s log: kubectl logs POD --previous',
    fixes: [
      words
        ? (stepAfter(words.evidence.map(({ text }) => text).join(' ')) ?? READ_BACK)
        : { title: 'Read the failed run’s log, and the exit code in the pod’s description' },
    ],
  };
}
