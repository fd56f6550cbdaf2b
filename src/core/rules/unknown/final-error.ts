// The error in which an output ends, as opposed to one that its program logged and outlived.
import { showsDeath } from '../../analysis/death';
import { quote } from '../../analysis/evidence';
import { isStackFrame, readsAsError, withoutHeader } from '../../analysis/fatal-line';
import { continuation, gist, lastWords, type LastWords } from '../../analysis/last-words';
import type { LooseOutput } from '../../analysis/loose-outputs';
import { levelOfLine } from '../../patterns/log-level';
import { timeOfLine } from '../../patterns/log-line';
import { wordingPattern } from '../../patterns/message-pattern';

const GIVES_UP = wordingPattern([
  ['kubectl', /^Error from server/, 'Error from server (InternalError): an error on the server'],
  ['kubectl, Helm, Terraform, git', /^(?:[Ee]rror|ERROR|[Ff]atal|FATAL): \S/, 'Error: plugin "diff" exited with error'],
  ['kubectl', /^Unable to connect to the server: /, 'Unable to connect to the server: EOF'],
  ['many', /^[a-z][\w-]{1,30}: (?:error|fatal): /, 'psql: error: server closed the connection'],
  ['kubeadm', /^error execution phase |^\s*\[ERROR [\w-]+\]: /, '[ERROR Swap]: running with swap on is not supported'],
  ['Docker', /^(?:docker: )?Error response from daemon/, 'Error response from daemon: conflict'],
  ['logrus', /^FATA\[\d+\]/, 'FATA[0000] no such cluster'],
  ['minikube', /^\S{1,2} +Exiting due to /, 'X Exiting due to GUEST_START: wait'],
  ['Flux, istioctl', /^[✗✘] /, '✗ install failed'],
  ['aws', /^An error occurred \(/, 'An error occurred (ThrottlingException) when calling'],
]);
/** What a look-up or a second run of a set-up answers, with nothing wrong. */
const EXPECTED =
  /^Error from server \((?:NotFound|AlreadyExists)\)|: (?:null|none|false|<nil>|""|0)$|before flag\.Parse|[Ii]gnor(?:ed|ing)|[Rr]etrying/;
const WENT_ON =
  /\b(?:[Ss]uccess|[Ss]ucceeded|[Rr]etrying|ignoring|[Ll]istening|Ready\b)|(?:created|configured|unchanged)$|^✔/;
const EXCEPTION = /^(?:Caused by: )?(?:[\w$]+\.)*\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)/;
const ONLY_A_CODE = /(?:exit status|exit code|exited with code) \d+\W*$/;
const TIMED_OUT = /timed out waiting|deadline exceeded/;
const DETAIL_LINES = 3;

export function finalError({ lines, section }: LooseOutput): (LastWords & { isException?: boolean }) | undefined {
  const words = lastWords(lines);
  if (words && (showsDeath(lines) || isBareTrace(lines, Math.max(...words.indexes))))
    return { ...words, isException: true };
  const isLog = section.isLog || /^(?:sudo )?journalctl/.test(section.command ?? '');
  const last = lines.findLastIndex((line) => GIVES_UP.test(line));
  const before = (line: string, at: number): boolean => at < last && readsAsError(line) && !ONLY_A_CODE.test(line);
  const reason = ONLY_A_CODE.test(lines[last] ?? '') ? lines.findLastIndex(before) : -1;
  const index = reason < 0 ? last : reason;
  const [text = '', ...after] = lines.slice(index);
  if (index < 0 || isLog || EXPECTED.test(text) || isStackFrame(after[0] ?? '')) return undefined;
  if (lines.slice(last + 1).some((line) => isRecord(line) || WENT_ON.test(line))) return undefined;
  // Someone who traces a wait tests its watch, and lets it run out.
  if (TIMED_OUT.test(text) && lines.some((line) => line.includes('round_trippers.go'))) return undefined;
  // A heading leaves the reason to the lines below it.
  const details =
    text.endsWith(':') || section.command?.startsWith('terraform')
      ? after.slice(0, DETAIL_LINES)
      : continuation(lines, index);
  return {
    indexes: [text, ...details].map((_, offset) => index + offset),
    text: gist(quote([withoutHeader(text), ...details.map((line) => line.trim())].join(' '))),
  };
}

/** An exception and its stack, which no logger introduces or follows. */
function isBareTrace(lines: readonly string[], index: number): boolean {
  const hasStack = [lines[index - 2], lines[index - 1], lines[index + 1]].some((line) => isStackFrame(line ?? ''));
  return EXCEPTION.test(lines[index] ?? '') && hasStack && !lines.some(isRecord);
}

function isRecord(line: string): boolean {
  return !GIVES_UP.test(line) && (timeOfLine(line) !== undefined || levelOfLine(line) !== undefined);
}
