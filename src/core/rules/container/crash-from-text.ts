// A crash that a text reports without showing the container's state.
import { containerWords } from '../../analysis/container-words';
import { latestMessages } from '../../analysis/current';
import { logEvidence, messageEvidence } from '../../analysis/evidence';
import { FATAL_LINE, fatalLine, withoutHeader } from '../../analysis/fatal-line';
import { probeKills } from '../../analysis/probes/kills';
import { programMessages } from '../../analysis/prose';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { refKey, type ObjectRef } from '../../model/ref';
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
const UNCAUGHT = /^(?:Uncaught )?[\w.]{0,200}(?:Error|Exception)(?: \[\w{1,60}\])?: /;
/** The longest back-off is five minutes, and its event may be held back for as long again. */
const BACK_OFF_SECONDS = 900;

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
    ...backOffs
      .filter((message) => !isKilled(message))
      .map((message) =>
        describe(message, fatalLineEvidence(world, message.subject, message.container), messageEvidence(message)),
      ),
    ...deaths.map((message): Detection => ({
      ...describe(message, messageEvidence(message)),
      tier: message.subject ? 'workload' : 'unattributed-crash',
      isFallback: !fatalLines.has(message),
    })),
    ...uncaught(world).filter(({ subject }) => !subject || !looping.has(refKey(subject))),
  ];
}

/** The log of a pod that the text does not show ends in an exception. */
function uncaught(world: World): Detection[] {
  return world.observations.answers.flatMap((answer) => {
    if (answer.type !== 'log' || world.pod(answer.pod) || world.podsOf(answer.pod).length > 0) return [];
    const { pod: subject, container } = answer;
    const lines = world.log(subject, container) ?? [];
    const index = lines.findLastIndex((line) => /^[^\s}]/.test(line) && !line.startsWith('Node.js v'));
    const last = lines[index] ?? '';
    if (!UNCAUGHT.test(last)) return [];
    return {
      ...describe({ subject, container }, logEvidence(world, subject, container, index)),
      tier: 'unattributed-crash',
      isFallback: true,
    };
  });
}

function isNewestOfItsPod(world: World, { subject, lastAt = 0 }: Message): boolean {
  return !world.messages.some((other) => other.subject?.name === subject?.name && (other.lastAt ?? 0) > lastAt);
}

function fatalLineEvidence(world: World, pod: ObjectRef | undefined, container = ''): Evidence | undefined {
  const fatal = pod && fatalLine(world.log(pod, container) ?? []);
  return pod && fatal?.readsAsError ? logEvidence(world, pod, container, fatal.index) : undefined;
}

function describe(
  { subject, container, section }: Pick<Message, 'subject' | 'container' | 'section'>,
  words: Evidence | undefined,
  backOff?: Evidence,
): Detection {
  const who = subject || backOff ? containerWords(container) : 'The program';
  return {
    subject: subject ?? null,
    container,
    output: section,
    severity: 'error',
    certainty: backOff ? 'confirmed' : 'likely',
    brief: words ? `crashes: ${clipped(withoutHeader(words.text), 60)}` : 'keeps crashing',
    summary: words
      ? `${who} crashes: ${clipped(withoutHeader(words.text), 200)}`
      : `${who} keeps exiting, and the kubelet backs off.`,
    evidence: [words, backOff].filter((each) => each !== undefined),
    toSettle: words ? undefined : 'Read the failed run’s log: kubectl logs POD --previous',
    fixes: [{ title: 'Fix what makes the program exit' }],
  };
}
