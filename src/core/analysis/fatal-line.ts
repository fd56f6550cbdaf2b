import { levelOfLine } from '../patterns/log-level';
import { unescaped } from '../patterns/log-line';
import { messagePattern, wordingPattern } from '../patterns/message-pattern';

/** What is printed only as a program ends, and says why. */
export const LAST_WORDS = wordingPattern([
  ['C++', /^terminate called /, "terminate called after throwing an instance of 'std::bad_alloc'"],
  ['Python, glibc', /^Fatal (?:Python|glibc) error: /, 'Fatal glibc error: CPU does not support x86-64-v2'],
  ['Go', /^flag provided but not defined: /, 'flag provided but not defined: -wokers'],
  ['Go, the JVM', /^SIG(?:ILL|SEGV|BUS|ABRT): \w|^# +SIG[A-Z]+ \(0x/, 'SIGILL: illegal instruction'],
]);
/** As a shell reports it. */
export const SIGNAL_DEATH =
  /(?:^|: (?:line \d+: )? *\d+ )(?:Illegal instruction|Segmentation fault|Bus error|Floating point exception|Trace\/breakpoint trap|Aborted(?= +\(core))(?:$| +\(core dumped\)| {2})/;

// Strongest first: a runtime's own last words, then a logger's fatal level, then anything that reads as an error.
const FATAL_SIGNS: readonly RegExp[] = [
  new RegExp(
    String.raw`^\s*(?:panic:|fatal error:|Caused by: |Unhandled exception|Exception in thread )|panicked at |^F\d{4} |^Unhandled Exception|${LAST_WORDS.source}`,
  ),
  /^(?:[\w$]+\.){0,12}[\w$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|:in [`'].{1,200}': .{1,600} \([A-Z][\w:]{1,80}\)$|^\*\* \([\w.]+Error\) /,
  new RegExp(String.raw`\b(?:fatal|panic|emerg|crit|critical|ftl)\b|^\[ALERT\]|"s":"F"|${SIGNAL_DEATH.source}`, 'i'),
  /\b(?:error|err|exception|severe)\b|^E\d{4} /i,
  /\b(?:fail(?:ed|ure|s)?|cannot|can't|could not|couldn't|unable to|invalid|denied|refused|not found|no such|missing|not permitted|read-only|in use|not set|is required)\b/i,
];
const STACK_FRAME =
  /^\s+(?:at |File "|from |\.\.\. \d+ )|^(?:goroutine \d+|created by )|^\s+\/\S+:\d+|^[\w./*()-]+\(.*\)$|^exit status \d+$/;
// A level word outranks what the rest of the line happens to mention.
const CALM_LEVEL = /^[ID]\d{4} |level"?[=:] ?"?(?:info|debug|trace)\b|^.{0,40}\b(?:INFO|DEBUG|TRACE)\b/;
/** An error further from the end than this was survived. */
const RECENT_LINES = 15;
/** An error before such a line was survived too. */
const PROGRESS = /\b(?:listening (?:on|at)|ready to accept|serving on|started (?:on|in)|continuing|connected to)\b/i;
const SHRUGGED_OFF = /\b(?:ignor(?:ed|ing)|skipping|continuing|falling back|non-fatal|harmless)\b/i;
/** Says that the program gives up, and leaves the reason to the lines before. */
const GIVES_UP =
  /\b(?:abort(?:ing|ed)|exiting|shutting down|giving up|terminating|exit(?:ed)? (?:with )?(?:code|status)|(?:failed|unable) to start|could not start|start-?up failed|run failed|could not create any|still could not|did not exit normally|found in configuration|during initialization of VM)\b|(?:failed|unable) to (?:create|open|write|initiali[sz]e|listen|bind)\b[^:]{0,200}$/i;
const LEAD_IN_LINES = 6;
/** Spring Boot explains a failed start two lines below its banner. */
const DESCRIPTION = /^Description:$/;

interface Spoken {
  text: string;
  index: number;
}

export interface FatalLine {
  index: number;
  /** False when it is merely the last line. */
  readsAsError: boolean;
}

/** A log outlives many runs of the rules, and is read once. */
export function onceForEachLog<T>(read: (lines: readonly string[]) => T): (lines: readonly string[]) => T {
  const known = new WeakMap<readonly string[], { value: T }>();
  return (lines) => {
    const entry = known.get(lines) ?? { value: read(lines) };
    known.set(lines, entry);
    return entry.value;
  };
}

/** The line that says why a run ended. */
export const fatalLine = onceForEachLog((lines) => findFatalLine(spokenLines(lines)));

function findFatalLine(spoken: readonly Spoken[]): FatalLine | undefined {
  const recent = spoken.slice(-RECENT_LINES);
  const description = recent.findLastIndex(({ text }) => DESCRIPTION.test(text.trim()));
  const described = description < 0 ? undefined : recent[description + 1];
  if (described) return { index: described.index, readsAsError: true };
  const sinceProgress = recent.slice(
    recent.findLastIndex(({ text }) => PROGRESS.test(text) && !readsAsError(text)) + 1,
  );
  // A panic is followed by pages of goroutines.
  const stretches = [spoken, sinceProgress, recent, sinceProgress, sinceProgress];
  for (const [strength, pattern] of FATAL_SIGNS.entries()) {
    const line = stretches[strength]?.findLast(({ text }) => pattern.test(text) && !CALM_LEVEL.test(text));
    if (line) return { index: line.index, readsAsError: true };
  }
  const last = spoken.at(-1);
  return last && { index: last.index, readsAsError: false };
}

/** The indexes of the lines that tell why a run ended, last first. What it warned of and outlived is left out. */
export const linesBeforeExit = onceForEachLog((lines): number[] => {
  const fatal = fatalLine(lines);
  if (!fatal) return [];
  const spoken = spokenLines(lines);
  const at = spoken.findIndex(({ index }) => index === fatal.index);
  const leadIn = GIVES_UP.test(lines[fatal.index] ?? '') ? LEAD_IN_LINES : 0;
  return spoken
    .slice(Math.max(0, at - leadIn))
    .filter(({ text, index }) => (index === fatal.index || !isMild(text)) && !SHRUGGED_OFF.test(text))
    .map(({ index }) => index)
    .toReversed();
});

/** A warning or less, by its level or its own words. */
export function isMild(text: string): boolean {
  return /^(?:debug|info|warning)$/.test(levelOfLine(text) ?? '') || SHRUGGED_OFF.test(text);
}

export function givesNoReason(text: string): boolean {
  return GIVES_UP.test(text);
}

export function isStackFrame(text: string): boolean {
  return STACK_FRAME.test(text);
}

export function readsAsError(text: string): boolean {
  return FATAL_SIGNS.some((pattern) => pattern.test(text));
}

const FIELDS = [/\b(?:msg|message)/, /\b(?:error|err|exception)/].map(
  ({ source }) => new RegExp(String.raw`${source}(?:": ?|=)"((?:[^"\\]|\\.){1,2000})"`),
);
const STRUCTURED = /^(?:\S{1,40} )?\{|^(?:time|ts|t|level)=/;
const HEADERS = [
  /^\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]{8,18}(?:Z| ?[+-]\d\d:?\d\d| UTC)?\]?:?\s+(?:\[\d{1,7}\] )?/,
  /^[IWEF]\d{4} [\d:.]{8,15} +\d{1,7} \S{1,80}\] /,
  // Spring Boot, Redis, nginx.
  /^[A-Z]{4,5} +\d{1,7} --- .{1,160}? : /,
  /^\d{1,7}:[MCSX] \d\d \w{3} [\d :.]{12,17} [#*.-] /,
  /^\[\w{4,6}\] \d{1,7}#\d{1,7}: /,
];

/** What a line says, without its logger's header or wrapping. */
export function withoutHeader(line: string): string {
  const fields = STRUCTURED.test(line) ? FIELDS.flatMap((field) => field.exec(line)?.[1] ?? []) : [];
  if (fields.length > 0) return unescaped(fields.join(': '));
  return HEADERS.reduce((text, header) => text.replace(header, ''), line.trim()) || line;
}

/** The index from which a log's lines may tell why it ended. */
export function firstFatalLine(lines: readonly string[]): number {
  return Math.min(spokenLines(lines).at(-RECENT_LINES)?.index ?? 0, fatalLine(lines)?.index ?? 0);
}

function spokenLines(lines: readonly string[]): Spoken[] {
  return lines.map((text, index) => ({ text, index })).filter(({ text }) => text.trim() && !STACK_FRAME.test(text));
}

export const FATAL_LINE = messagePattern([
  ['Go', /^panic: /, 'panic: assignment to entry in nil map'],
  ['Go', /^fatal error: /, 'fatal error: concurrent map writes'],
  ['Java', /^Exception in thread "main"/, 'Exception in thread "main" java.lang.NullPointerException'],
  ['.NET', /^Unhandled exception\. /, 'Unhandled exception. System.InvalidOperationException'],
  ['Rust', /thread 'main' panicked at/, "thread 'main' panicked at src/main.rs:4:5:"],
  ['logrus', /level=fatal /, 'level=fatal msg="no configuration"'],
  ['zap', /"level":"fatal"/, '{"level":"fatal","msg":"no configuration"}'],
  ['nginx', /\[emerg\] /, 'nginx: [emerg] unknown directive "lisen"'],
  ['Spring Boot', /APPLICATION FAILED TO START/, 'APPLICATION FAILED TO START'],
  ['Spring Boot', /Application run failed/, 'ERROR 1 --- [main] o.s.boot.SpringApplication : Application run failed'],
  [
    'Node.js',
    /^FATAL ERROR: .{0,80}heap out of memory/,
    'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
  ],
  ['Java', /^(?:Caused by: )?java\.lang\.OutOfMemoryError/, 'java.lang.OutOfMemoryError: Java heap space'],
]);
