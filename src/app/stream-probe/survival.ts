import { ageToBeat, cutsIn, simultaneousCuts, timeoutIn, type Timeout } from '../../core/analysis/streams/cuts';
import { dropIn, type Drop } from '../../core/analysis/streams/drops';
import { setOf } from '../../core/analysis/streams/measure';
import type { StreamRecord } from '../../core/model/stream';
import type { Prober } from '../../stream-probe/prober';
import { withBookmark } from './bookmark';

/** Streams that start this far apart end apart under a timeout, and together in a restart. */
const STAGGER_MS = 2000;
/** Shorter silences, as parts of the duration. A silent drop shows only as the first of them whose end is lost. */
const LADDER = [1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4];
const MAX_FINE_RUNGS = 16;
const MAX_BUSY_ROUNDS = 3;
const COMMONEST_TIMEOUT_SECONDS = 60;
const LOOK_EVERY_MS = 100;

/** Tests how long streams live. It ends as soon as it is sure. */
export async function testSurvival(prober: Prober, version: string): Promise<void> {
  const set = setOf(prober.record);
  const isExplained = (): boolean => !!(timeoutIn(set) ?? simultaneousCuts(set) ?? dropIn(set));
  await until(prober, firstRound(prober, version), isExplained);
  const ages = cutsIn(set).map(({ ageMs }) => Math.ceil(ageMs / 1000));
  // A timeout repeats, and a busy moment that blurred it does not.
  if (!isExplained() && ages.length > 0)
    await until(prober, staggeredPairs(prober, Math.max(...ages) + 2), isExplained);

  const drop = dropIn(set);
  if (drop?.bracket) return narrowDown(prober, drop.bracket);
  // A restart's last streams are still closing, and a PING may be about to outlive a timeout.
  if (isExplained()) await prober.pause(600);
  // A busy moment can leave a round undecided. Another is no use with a server that sends no bookmarks.
  for (let round = 0; round < MAX_BUSY_ROUNDS && !prober.signal.aborted; round++) {
    const timeout = timeoutIn(set);
    if (timeout?.kind !== 'undecided' || (round > 0 && sendsNoBookmarks(set.streams))) return;
    await until(prober, busyRound(prober, version, timeout), () => timeoutIn(set)?.kind !== 'undecided');
  }
}

function sendsNoBookmarks(streams: readonly StreamRecord[]): boolean {
  const isAnswered = streams.some(({ test, ending }) => test === 'busy' && ending?.how !== 'refused');
  return isAnswered && !streams.some(({ marks }) => marks.some(({ type }) => type === 'bookmark'));
}

function firstRound(prober: Prober, version: string): Promise<unknown> {
  const { durationSeconds, route } = prober.record;
  // One second more, so that a timeout of just the duration shows.
  const timeoutSeconds = durationSeconds + 1;
  const rungs = new Set(LADDER.map((part) => Math.round(part * durationSeconds)).filter((seconds) => seconds > 3));
  // Started now, these decide the commonest timeout without a second round.
  const headStart = durationSeconds > COMMONEST_TIMEOUT_SECONDS ? 2 : 0;
  const protocols = route?.protocols ?? [];
  return Promise.all([
    staggeredPairs(prober, timeoutSeconds),
    protocols.includes('h2') && prober.watch({ test: 'pinged', protocol: 'h2', timeoutSeconds }),
    ...[...rungs].flatMap((seconds) =>
      protocols.map((protocol) => prober.watch({ test: 'silent', protocol, timeoutSeconds: seconds })),
    ),
    ...Array.from({ length: headStart }, () =>
      withBookmark(prober, version, {
        test: 'busy',
        protocol: 'http/1.1',
        timeoutSeconds: COMMONEST_TIMEOUT_SECONDS + 1,
      }),
    ),
  ]);
}

async function staggeredPairs(prober: Prober, timeoutSeconds: number): Promise<void> {
  const { protocols = [], roundTripMs = 0 } = prober.record.route ?? {};
  // Two in a row, so that a round-robin over two servers puts one on each.
  const pairs = (): Promise<unknown> =>
    Promise.all(
      protocols.flatMap((protocol) => [0, 1].map(() => prober.watch({ test: 'silent', protocol, timeoutSeconds }))),
    );
  const first = pairs();
  await prober.connected();
  await prober.pause(STAGGER_MS + Math.min(STAGGER_MS, roundTripMs));
  await Promise.all([first, pairs()]);
}

/** Streams that get a bookmark just before the timeout: an idle timeout spares them, and a fixed lifetime does not. */
function busyRound(prober: Prober, version: string, { cuts }: Timeout): Promise<unknown> {
  const protocol = cuts.some(({ stream }) => stream.protocol === 'http/1.1') ? 'http/1.1' : 'h2';
  const slackMs = Math.min(...cuts.map((cut) => cut.slackMs));
  const timeoutSeconds = Math.max(3, Math.ceil((ageToBeat(cuts) + slackMs + 150) / 1000));
  // The server sends bookmarks on a one-second tick, so some of these get theirs early and some late.
  return Promise.all(
    [0, 0, 0, 1].map(async (extra, index) => {
      await prober.pause(index * 350);
      await withBookmark(prober, version, { test: 'busy', protocol, timeoutSeconds: timeoutSeconds + extra });
    }),
  );
}

/** Tries the silences between the last that survived and the first that was lost, and that one again. */
async function narrowDown(prober: Prober, { survived, lost }: NonNullable<Drop['bracket']>): Promise<void> {
  const step = Math.max(1, Math.ceil((lost - survived) / MAX_FINE_RUNGS));
  // A silence of just the timeout may go either way, so one rung lies beyond it.
  const rungs = Array.from({ length: Math.ceil((lost + 1 - survived) / step) }, (_, index) => lost + 1 - index * step);
  let isLost = false;
  const round = rungs.map(async (timeoutSeconds) => {
    const { ending } = await prober.watch({ test: 'silent', protocol: 'http/1.1', timeoutSeconds });
    isLost ||= ending?.how !== 'clean';
  });
  await until(prober, Promise.all(round), () => isLost);
}

/** Waits for the work to end, or for the answer to be known. */
async function until(prober: Prober, work: Promise<unknown>, isKnown: () => boolean): Promise<void> {
  const progress = { isOver: false };
  void work.finally(() => (progress.isOver = true));
  while (!progress.isOver && !prober.signal.aborted && !isKnown()) await prober.pause(LOOK_EVERY_MS);
}
