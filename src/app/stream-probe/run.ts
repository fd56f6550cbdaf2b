import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Collection } from '../../cluster/collection';
import type { ApiClient } from '../../cluster/http/client';
import { RequestError } from '../../cluster/http/errors';
import type { ProbeRecord } from '../../core/model/stream';
import { Prober } from '../../stream-probe/prober';
import { testDelivery } from './delivery';
import { testSurvival } from './survival';

/** Connections in a row, to reach each server behind a round-robin. */
const SERVERS_SAMPLED = 4;
/** The promise is twice the duration plus 15 s; the rest is for starting and printing. */
const SPARE_SECONDS = 13;

export interface ProbeRun {
  /** Filled in as the probe goes on. */
  record: ProbeRecord;
  done: Promise<void>;
}

export interface ProbeOrder extends Pick<ProbeRecord, 'namespace' | 'durationSeconds' | 'comparedWith'> {
  /** Where to look for a pod, if the namespace has none. */
  elsewhere?: readonly Collection[];
  signal?: AbortSignal;
}

/** With a duration of 0 it tests only delivery, which on a healthy route takes two round trips after connecting. */
export function startProbe(client: ApiClient, { signal, elsewhere = [], ...order }: ProbeOrder): ProbeRun {
  const record: ProbeRecord = {
    ...order,
    context: client.endpoint.context,
    startedAt: Date.now(),
    state: 'running',
    checks: [],
    streams: [],
  };
  return { record, done: run(new Prober(client, record), elsewhere, signal) };
}

async function run(prober: Prober, elsewhere: readonly Collection[], signal: AbortSignal | undefined): Promise<void> {
  const { record } = prober;
  const stop = (): void => prober.stop();
  signal?.addEventListener('abort', stop);
  let limit: NodeJS.Timeout | undefined;
  try {
    const isBrief = record.durationSeconds === 0;
    const versions = await prober.survey(isBrief ? 1 : SERVERS_SAMPLED);
    // From here, since logging in may have waited on the user.
    limit = setTimeout(
      stop,
      (2 * record.durationSeconds + SPARE_SECONDS) * 1000 - 4 * (record.route?.roundTripMs ?? 0),
    );
    const sorted = versions.toSorted((a, b) => a.length - b.length || a.localeCompare(b));
    const [oldest = '0', newest = '0'] = [sorted[0], sorted.at(-1)];
    const delivery = testDelivery(prober, oldest, isBrief, elsewhere);
    await Promise.all([delivery, isBrief || testTheRest(prober, oldest, newest)]);
    record.failure = refusalOfAll(record);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (!prober.signal.aborted) record.failure = error.asMessage().text;
  } finally {
    clearTimeout(limit);
    signal?.removeEventListener('abort', stop);
    stop();
    // The streams that were still open record their ends.
    for (let turn = 0; turn < 100 && record.streams.some(({ ending }) => !ending); turn++) await nextTurn();
    record.state = signal?.aborted ? 'cancelled' : 'finished';
  }
}

/** Each batch of connections waits for the last, delivery being the most pressing. */
async function testTheRest(prober: Prober, oldest: string, newest: string): Promise<void> {
  await prober.connected();
  const survival = testSurvival(prober, oldest);
  await prober.connected();
  await Promise.all([
    survival,
    prober.upgrade(),
    ...Array.from({ length: SERVERS_SAMPLED }, () => prober.listAtVersion(newest)),
  ]);
}

/** A user who may list but not watch must not be told that watches are healthy. */
function refusalOfAll({ streams, route }: ProbeRecord): string | undefined {
  const isTurnedAway = streams.every(({ ending }) => ending?.how === 'refused' || ending?.how === 'failed');
  return isTurnedAway && streams[0] ? `${route?.server}: ${streams[0].ending?.detail}` : undefined;
}
