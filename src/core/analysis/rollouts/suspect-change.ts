import type { Change } from '../../model/finding';
import { hasWord } from '../../util/words';
import type { RevisionStep } from './revisions';

/** The change that a fatal line names or quotes, or else the only change there is. */
export function suspectOf(
  step: RevisionStep | undefined,
  container: string | undefined,
  fatal = '',
): Change | undefined {
  const changes = step?.changes.filter(({ area }) => area !== 'metadata') ?? [];
  const only = changes.length === 1 ? changes.find((change) => change.container === container) : undefined;
  return quotedChange(step, container, fatal) ?? only;
}

export function quotedChange(
  step: RevisionStep | undefined,
  container: string | undefined,
  fatal = '',
): Change | undefined {
  const own = step?.changes.filter((change) => change.area !== 'metadata' && change.container === container) ?? [];
  const isQuoted = (value: string): boolean =>
    value.length > 2
      ? hasWord(fatal, value)
      : value !== '' && [`"${value}"`, `'${value}'`].some((each) => fatal.includes(each));
  return (
    own.find((change) => isNamedIn(fatal, change)) ??
    own.find(({ after = '' }) => isQuoted(after)) ??
    own.find((change) => change.area === 'command' && addedWords(change).some(isQuoted))
  );
}

export function isNamedIn(line: string | undefined, { area, label }: Change): boolean {
  return area === 'env' && hasWord(line ?? '', label);
}

/** `--wokers=4` gives `wokers` and `4`. */
function addedWords({ before = '', after = '' }: Change): string[] {
  const wordsOf = (text: string): string[] => text.split(/[\s=]+/).map((word) => word.replace(/^-+/, ''));
  const old = new Set(wordsOf(before));
  return wordsOf(after).filter((word) => !old.has(word));
}
