// What the times of endings say: a timeout repeats, and a restart strikes once.
import { append } from '../../util/collections';
import { usualTimeout } from '../streams/defaults';
import type { Disconnect } from './client-errors';

export interface Periodicity {
  ms: number;
  /** `age` and `silence` were measured on a stream; `interval` lies between one cut and the next. */
  of: 'age' | 'silence' | 'interval';
  endings: Disconnect[];
  /** Seen once only, at a value that products default to. */
  isSingle: boolean;
}

type Timed = Disconnect & { at: number };

const INSTANT_MS = 1500;
const MIN_TIMEOUT_MS = 2000;
const MIN_BURST = 3;
/** Bounds the search for an interval. */
const MAX_INSTANTS = 120;
const MAX_PHASES = 12;

function tolerance(ms: number): number {
  return Math.max(Math.min(ms * 0.1, 1500), ms * 0.02);
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}

/** For each output, whose clock is its own: its endings in groups that came at one instant. */
function instantsOf(endings: readonly Disconnect[]): Timed[][][] {
  const outputs = new Map<unknown, Timed[]>();
  for (const ending of endings)
    if (ending.at !== undefined) append(outputs, ending.line.message.section, { ...ending, at: ending.at });
  return [...outputs.values()].map((timed) => {
    const instants: Timed[][] = [];
    for (const ending of timed.sort((a, b) => a.at - b.at)) {
      const open = instants.at(-1);
      if (open?.[0] && ending.at - open[0].at <= INSTANT_MS) open.push(ending);
      else instants.push([ending]);
    }
    return instants;
  });
}

/** The largest group of streams that ended at one instant. */
export function burstIn(endings: readonly Disconnect[]): Timed[] | undefined {
  const [largest = []] = instantsOf(endings)
    .flat()
    .sort((a, b) => b.length - a.length);
  return largest.length >= MIN_BURST ? largest : undefined;
}

export function periodicityIn(endings: readonly Disconnect[]): Periodicity | undefined {
  const outputs = instantsOf(endings).map((instants) => instants.flatMap((each) => each[0] ?? []));
  return (
    sameLength(endings, 'silence') ??
    sameLength(endings, 'age') ??
    outputs.map((cuts) => steadyInterval(cuts.slice(0, MAX_INSTANTS))).find(Boolean) ??
    usualLength(endings) ??
    outputs.map(usualInterval).find(Boolean)
  );
}

function lengthOf({ quietMs, ageMs, isBusy }: Disconnect, of: Periodicity['of']): number {
  return (of === 'age' ? ageMs : isBusy ? undefined : quietMs) ?? 0;
}

function sameLength(endings: readonly Disconnect[], of: 'age' | 'silence'): Periodicity | undefined {
  const measured = endings.filter((ending) => lengthOf(ending, of) >= MIN_TIMEOUT_MS);
  const ms = median(measured.map((ending) => lengthOf(ending, of)));
  const alike = measured.filter((ending) => Math.abs(lengthOf(ending, of) - ms) <= tolerance(ms));
  // A client that stops ends all its watches, and cleanly, at one age.
  const isOneStop =
    alike.every(({ how, request, clock }) => how === 'early' && !request && !clock) && !usualTimeout(ms);
  const isSteady = alike.length >= 2 && alike.length * 2 > measured.length && !isOneStop;
  return isSteady ? { ms, of, endings: alike, isSingle: false } : undefined;
}

/** Each connection has its own phase, so most cuts must have a successor one period later, whatever lies between. */
function steadyInterval(cuts: readonly Timed[]): Periodicity | undefined {
  const [first, last] = [cuts[0]?.at ?? 0, cuts.at(-1)?.at ?? 0];
  const periods = cuts
    .slice(0, 3)
    .flatMap((from, index) => cuts.slice(index + 1, index + 1 + MAX_PHASES).map(({ at }) => at - from.at))
    .filter((ms) => ms >= MIN_TIMEOUT_MS)
    .sort((a, b) => a - b);
  for (const period of periods) {
    const slack = tolerance(period);
    const pairs = cuts.flatMap((from) => {
      const to = cuts.find(({ at }) => Math.abs(at - from.at - period) <= slack);
      return to ? [[from, to] as const] : [];
    });
    const due = cuts.filter(({ at }) => at + period <= last + slack).length;
    // Two pairs among more cuts are alike by chance too often.
    if (pairs.length < Math.max(cuts.length > 3 ? 3 : 2, due * 0.7, (cuts.length - 1) / 2)) continue;
    // Where cuts are dense, one lies near any time.
    const chance = (2 * slack * (cuts.length - 1)) / (last - first);
    if (chance > (pairs.length >= Math.max(6, due * 0.9) ? 0.45 : 0.3)) continue;
    const ms = median(pairs.map(([from, to]) => to.at - from.at));
    return { ms, of: 'interval', endings: [...new Set(pairs.flat())], isSingle: false };
  }
  return undefined;
}

function usualLength(endings: readonly Disconnect[]): Periodicity | undefined {
  const measured = endings.filter(({ ageMs }) => ageMs !== undefined);
  // Among many, some end at a round age by chance.
  if (measured.length > 3) return undefined;
  for (const ending of measured) {
    const of = (['age', 'silence'] as const).find((each) =>
      usualTimeout(lengthOf(ending, each), ending.isBusy && each === 'age'),
    );
    if (of) return { ms: lengthOf(ending, of), of, endings: [ending], isSingle: true };
  }
  return undefined;
}

function usualInterval(cuts: readonly Timed[]): Periodicity | undefined {
  const [from, to, ...others] = cuts;
  if (!from || !to || others.length > 0 || !usualTimeout(to.at - from.at)) return undefined;
  return { ms: to.at - from.at, of: 'interval', endings: [from, to], isSingle: true };
}
