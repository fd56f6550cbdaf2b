import type { Finding } from '../model/finding';
import { byPath, HOP_LABELS, testedWords, type Hop } from '../model/hop';
import { counted } from '../util/format';

/** Each path led to a container, and each test that was sent got its answer. Short of that, no fault is no all-clear. */
export function isTraced(hops: readonly Hop[]): boolean {
  const isOpen = ({ type, state, testedFrom }: Hop): boolean =>
    state !== 'ok' && (type === 'container' || !!testedFrom);
  return !hops.some(isOpen) && byPath(hops).every(([, own]) => own.some(({ type }) => type === 'container'));
}

export function traceVerdict(hops: readonly Hop[], [first]: readonly Finding[]): string {
  if (first) return first.summary;
  if (!isTraced(hops)) return 'No fault was found, but the way could not be tested to its end.';
  const untested = hops.filter(({ state }) => state === 'untested').length;
  return untested > 0 ? `No hop that was tested fails; ${counted(untested, 'hop')} could not be.` : 'Every hop works.';
}

export function hopWords(hop: Hop): string {
  return `${HOP_LABELS[hop.type]} ${hop.name}: ${hop.detail} (${testedWords(hop)})`;
}
