import type { Collection } from '../../cluster/collection';
import { deliveryOf, setOf } from '../../core/analysis/streams/measure';
import type { Protocol, StreamRecord } from '../../core/model/stream';
import { objectOf, objectsOf, parseObject, stringOf } from '../../core/util/json';
import type { Prober, StreamOrder } from '../../stream-probe/prober';
import { withBookmark } from './bookmark';

/** Long enough to tell a hold from a slow link, and short enough for a verdict within 5 s. */
const DELIVERY_SECONDS = 3;
const INITIAL_BOOKMARK = { sendInitialEvents: true, resourceVersionMatch: 'NotOlderThan', allowWatchBookmarks: true };

/** Tests whether headers, a small event and a large one arrive at once. `briefly` ends each test when they do. */
export async function testDelivery(
  prober: Prober,
  version: string,
  briefly: boolean,
  elsewhere: readonly Collection[],
): Promise<void> {
  const { route } = prober.record;
  const outcome = (stream: StreamRecord): string | undefined => deliveryOf(setOf(prober.record), stream)?.state;
  const isDone = briefly ? (stream: StreamRecord): boolean => outcome(stream) === 'prompt' : undefined;

  async function test(
    protocol: Protocol,
    order: Omit<StreamOrder, 'protocol' | 'timeoutSeconds'>,
  ): Promise<StreamRecord> {
    const run = (): Promise<StreamRecord> =>
      prober.watch({ ...order, protocol, timeoutSeconds: DELIVERY_SECONDS, isDone });
    const stream = await run();
    // A GOAWAY flushes what was held, and a pause of our own blurs it.
    const wasDisturbed = stream.marks.some(({ type }) => type === 'goaway') || (stream.lagMs && !outcome(stream));
    return wasDisturbed ? run() : stream;
  }

  async function smallEvent(protocol: Protocol): Promise<void> {
    const { marks } = await test(protocol, { test: 'small-event', query: INITIAL_BOOKMARK });
    // Older servers refuse that request, or ignore it.
    if (marks.length === 0 && !briefly)
      await withBookmark(prober, version, { test: 'late-bookmark', protocol, timeoutSeconds: 4 });
  }

  const found = findPod(prober, briefly, elsewhere);
  await Promise.all(
    (route?.protocols ?? []).flatMap((protocol) => [
      test(protocol, { test: 'headers' }),
      smallEvent(protocol),
      found.then((pod) => pod && test(protocol, { test: 'large-event', pod })),
    ]),
  );
}

/** A pod to be the large event: one of the probe's namespace, or if that has none, one from `elsewhere`. */
async function findPod(
  prober: Prober,
  briefly: boolean,
  elsewhere: readonly Collection[],
): Promise<StreamOrder['pod']> {
  const list = await testEtcd(prober, briefly);
  if (list === undefined) return undefined;
  let pod = podIn(list);
  for (const pods of elsewhere) pod ??= podIn(await prober.firstPodOf(pods));
  return pod;
}

function podIn(list = ''): StreamOrder['pod'] {
  const metadata = objectOf(objectsOf(parseObject(list)?.items)[0]?.metadata);
  const [name, namespace] = [stringOf(metadata.name), stringOf(metadata.namespace)];
  return name && namespace ? { name, namespace } : undefined;
}

/** Lists the namespace's pods, which takes etcd. Gives the list, if one came. */
async function testEtcd(prober: Prober, briefly: boolean): Promise<string | undefined> {
  const lists = await Promise.all([prober.freshList(), ...(briefly ? [] : [prober.freshList()])]);
  let body = lists.find((list) => list !== undefined);
  if (body === undefined && !briefly) {
    const isUnready = (): boolean =>
      prober.record.checks.some(({ name, status }) => name === 'readyz' && status === 500);
    // A health check that runs beside others may be answered from a cache, so these go one after the other.
    await prober.readiness();
    if (!isUnready()) await prober.readiness();
    if (!isUnready()) body = await prober.freshList();
  }
  return body;
}
