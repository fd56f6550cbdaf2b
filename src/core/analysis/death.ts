// Whether a log shows that its program ended, as opposed to an error that it outlived.
import { levelOfLine } from '../patterns/log-level';
import { timeOfLine } from '../patterns/log-line';
import { isMild, isStackFrame, LAST_WORDS, onceForEachLog, readsAsError, SIGNAL_DEATH } from './fatal-line';
import { isSentence } from './prose';

/** A runtime prints these only as it ends the program. */
const DEATH =
  /^(?:panic: |fatal error: |Exception in thread "main"|Unhandled [Ee]xception|Node\.js v\d|Crash dump is being written)|'main' panicked at/;
/** The outermost frame of a Python or a Ruby program. */
const MAIN_FRAME = /^\s+File ".*, in <module>$|:in [`']<main>'/;
/** What a supervisor may add after a program's last line. */
const PARTING_LINES = 2;
/** How far from the end a program's last error may be. */
const CLOSING_LINES = 12;
const QUITS =
  /(?:\] |[Ff]atal .{0,200})(?:[Aa]borting|[Ee]xiting)\W*$|[Ff]ailed to start (?:the )?(?:server|application)\b|run finished with error|\bExiting \w+ due to|did not exit normally|Fatal errors found in configuration/;
/** Programs outlive what they log as critical. */
const FATAL_LEVEL = /\b(?:FATAL|FTL|PANIC)\b|"s":"F"/;
/** Rails logs any failed request as FATAL. */
const OF_A_REQUEST = /FATAL -- |\bAction(?:Controller|View|Dispatch)::/;
const WINDS_DOWN =
  /^\s|^Stack backtrace:|\b(?:DETAIL|HINT|CONTEXT):|^[\w.$]+(?:Error|Exception)\b|\b(?:shut(?:ting)? ?down|stopp(?:ing|ed)|clos(?:ing|ed)|exit(?:ing|ed)?|aborting|terminated)\b/i;
const POSTGRES_FATAL = /\bFATAL: {2}/;
/** Postgres also says FATAL as it ends one session. These lines are how it fails to start. */
const POSTMASTER = /\[1\]:? FATAL: |aborting startup|startup process .{0,20} exited with/;
const OF_A_START =
  /FATAL: {2}(?:database files|data directory|lock file|configuration file|could not (?:create|map|load) )/;

export const showsDeath = onceForEachLog(
  (lines): boolean =>
    lines.some((line) => DEATH.test(line)) || endsInLastWords(lines) || endsInMainFrame(lines) || endsFatally(lines),
);

/** A worker may die of these while its parent carries on. */
function endsInLastWords(lines: readonly string[]): boolean {
  const last = lines.findLastIndex((line) => LAST_WORDS.test(line));
  return last >= 0 && !lines.slice(last + 1).some((line) => /^\S/.test(line) && levelOfLine(line) === 'info');
}

function endsInMainFrame(lines: readonly string[]): boolean {
  const frame = lines.findLastIndex((line) => MAIN_FRAME.test(line));
  const after = lines.slice(frame + 1).filter((line) => /^\S/.test(line));
  return frame >= 0 && after.length <= 1 + PARTING_LINES && !after.some((line) => levelOfLine(line) === 'info');
}

/** After its last error, the program only winds down. */
function endsFatally(lines: readonly string[]): boolean {
  const closing = lines.filter((line) => line.trim() && !isStackFrame(line) && !isSentence(line)).slice(-CLOSING_LINES);
  const last = closing.findLastIndex(isFinal);
  return last >= 0 && closing.slice(last + 1).every((line) => WINDS_DOWN.test(line) || levelOfLine(line) === 'error');
}

function isFinal(line: string, index: number, closing: readonly string[]): boolean {
  if (SIGNAL_DEATH.test(line)) return true;
  // Rust prints the error that `main` returns in this form.
  if (line === 'Caused by:') return !!closing[index - 1]?.startsWith('Error: ');
  if (POSTGRES_FATAL.test(line))
    return OF_A_START.test(line) || closing.slice(index).some((each) => POSTMASTER.test(each));
  // The reader takes some stamps off, which leaves the level first.
  const isRecord = timeOfLine(line) !== undefined || /^[A-Z]{3,5}\s/.test(line);
  if (isRecord && levelOfLine(line) === 'fatal' && FATAL_LEVEL.test(line)) return !OF_A_REQUEST.test(line);
  return QUITS.test(line) && readsAsError(line) && !isMild(line);
}
