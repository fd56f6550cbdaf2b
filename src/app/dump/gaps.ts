// The parts of a dump that were not read. Any of them may show the fault, so they leave no all-clear.
import type { Recording } from '../../cluster/recording/recording-format';
import { counted } from '../../core/util/format';

const WORDINGS = {
  damaged: 'could not be parsed',
  unidentified: 'holds something with no kind or no name',
  page: 'is one page of a longer list',
  stray: 'names no pod of the dump: give it to explain by itself',
  other: 'is neither objects nor a log: give it to explain by itself',
};

export type Omission = keyof typeof WORDINGS;

export function gapsOf(omitted: ReadonlyMap<string, Omission>): string[] {
  return Object.entries(WORDINGS).flatMap(([omission, wording]) => {
    const [first, ...others] = [...omitted].flatMap(([path, each]) => (each === omission ? path : []));
    return first
      ? `${first} ${wording}${others.length > 0 ? ` (and ${counted(others.length, 'more file')})` : ''}`
      : [];
  });
}

/** Also of a recording that was saved from a dump. */
export function firstDumpGap({ unread }: Recording): string | undefined {
  return unread?.find((gap) => Object.values(WORDINGS).some((wording) => gap.includes(wording)));
}
