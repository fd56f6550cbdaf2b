import { runInNewContext } from 'node:vm';
import { InputError, messageOf } from '../../core/model/input-error';
import { LINE } from '../../core/model/log-style';
import { counted, listed } from '../../core/util/format';
import type { LogFilter } from '../../protocol/logs';
import type { LineEntry, LineForm } from './entries';
import { shownLine } from './shown-line';

const SEARCH = /^(?<not>!?)(?:\/(?<source>.+)\/(?<flags>i?)|(?<words>.+))$/s;
/** For one batch of lines. The thread has watches to serve. */
const SEARCH_MS = 1000;

/** What a filter lets through, in words. Empty if it is everything. */
export function filterWords({ level, text, pod, container, like, unlike = [] }: LogFilter): string {
  const { not, source, words } = SEARCH.exec(text ?? '')?.groups ?? {};
  return listed(
    [
      level && (level === 'error' ? 'errors' : 'warnings or errors'),
      text && `${not ? 'without' : 'with'} ${source ? `/${source}/` : `"${words}"`}`,
      pod && `of pod ${pod}`,
      container && `of container ${container}`,
      like && 'of one pattern',
      unlike.length > 0 && `not of ${counted(unlike.length, 'hidden pattern')}`,
    ].filter((part) => typeof part === 'string' && part !== '') as string[],
  );
}

/** Gives those of a batch that pass. A stack trace goes with its error. Throws on a bad or a slow expression. */
export function lineFilter(filter: LogFilter, form: LineForm): (lines: readonly LineEntry[]) => LineEntry[] {
  const { level, text, pod, container, like, unlike } = filter;
  const { not, source, flags, words = '' } = SEARCH.exec(text ?? '')?.groups ?? {};
  const expression = source ? compiled(source, flags) : undefined;
  const lowered = words.toLowerCase();
  const isFound = (line: string): boolean => expression?.test(line) ?? line.toLowerCase().includes(lowered);
  const has = (entry: LineEntry | undefined): boolean => {
    const shown = entry && shownLine(entry, form);
    return !!shown && (isFound(shown.text) || shown.below.some(isFound));
  };
  const passes = (entry: LineEntry): boolean => {
    const { writer } = entry;
    const isLike = (pattern: number): boolean => pattern === entry.pattern || pattern === entry.head?.pattern;
    return (
      (!level || (entry.level & LINE.level) >= LINE[level]) &&
      writer.pod === (pod ?? writer.pod) &&
      writer.container === (container ?? writer.container) &&
      (!like || isLike(like)) &&
      !unlike?.some(isLike) &&
      (!text || (has(entry) || has(entry.head)) !== !!not)
    );
  };
  return (lines) => (expression ? inTime(() => lines.filter(passes)) : lines.filter(passes));
}

function compiled(source: string, flags: string | undefined): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}

/** Only a script's timeout can stop an expression that backtracks without end. */
function inTime<T>(run: () => T): T {
  try {
    return runInNewContext('run()', { run }, { timeout: SEARCH_MS }) as T;
  } catch {
    throw new InputError(`The regular expression takes over ${SEARCH_MS / 1000} s on these lines`);
  }
}
