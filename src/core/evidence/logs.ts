import * as v from 'valibot';
import { PODS } from '../kinds/pod';
import { summarize } from '../kinds/summarize';
import type { Section } from '../model/facts';
import { messageOf } from '../model/input-error';
import type { TextOrigin } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { clipped } from '../util/format';
import { refSchema, stringsSchema, type ApiReader, type EvidenceSource } from './source';

export const TAIL_LINES = 500;
const MAX_LINE_LENGTH = 2000;
/** From a change on the node to the pod's status. */
const STATUS_LAG_MS = 1000;
const STAMP = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d) ?/;

/** A log that `isPast` is of a fault that has ended, and says nothing of the present. */
type Topic = { type: 'log'; pod: ObjectRef; container: string; isPast?: boolean };
type RunRequest = Topic & { previous: boolean; run: string };
/** For a sample of what a Ready pod is logging. */
type SampleRequest = Topic & { sampledAt: number };
/** A pasted log says where each line stands, and may not say which container wrote it: that is then empty. */
type Log = Topic & {
  lines: readonly string[];
  origins?: readonly TextOrigin[];
  section?: Section;
  /** Only a sample has these: when it was asked for, and when the node got each line. */
  sampledAt?: number;
  times?: readonly number[];
};
export type LogSample = Log & { sampledAt: number };

declare module '../model/observations' {
  interface EvidenceTypes {
    log: { request: RunRequest | SampleRequest; raw: Log; result: Log };
  }
}

/** The end of the log of one run of a container. */
export const logs: EvidenceSource<'log'> = {
  key: (topic) => (isSample(topic) ? sampleKey : logKey)(topic.pod, topic.container) + (topic.isPast ? '/past' : ''),
  permission: ({ pod }) => ({ verb: 'get', resource: 'pods/log', namespace: pod.namespace }),
  async fetch(request, api, mask) {
    const { type, pod, container, isPast } = request;
    const text = await ('sampledAt' in request
      ? fetchLog(api, request, { timestamps: true })
      : fetchRunLog(api, request));
    const all = text === '' ? [] : text.replace(/\n$/, '').split(/\r?\n/);
    const { lines, ...timing } = 'sampledAt' in request ? withoutStamps(all, request.sampledAt) : { lines: all };
    const kept = mask.lines(lines, pod.namespace).map((line) => clipped(line, MAX_LINE_LENGTH));
    // A copy, because a slice of a string keeps the whole reply in memory.
    return { type, pod, container, lines: structuredClone(kept), ...timing, ...(isPast && { isPast }) };
  },
  maskAgain: (log, mask) => ({ ...log, lines: mask.lines(log.lines, log.pod.namespace) }),
  schema: v.object({
    type: v.literal('log'),
    pod: refSchema,
    container: v.string(),
    lines: stringsSchema,
    isPast: v.optional(v.boolean()),
    sampledAt: v.optional(v.number()),
    times: v.optional(v.pipe(v.array(v.number()), v.readonly())),
  }),
  summarize: (log) => log,
  gap: ({ pod, container }, why) => `Could not read the log of ${pod.name}/${container}: ${why}`,
  refreshMs: 20_000,
  isFetchedOnce: true,
  // The container may have restarted between its status and our request, leaving a log that has barely begun.
  mayBeEarly: (log) => log.lines.length === 0 && !isSample(log),
};

export function logKey(pod: ObjectRef, container: string): string {
  return `log/${pod.namespace ?? ''}/${pod.name}/${container}`;
}

export function sampleKey(pod: ObjectRef, container: string): string {
  return `${logKey(pod, container)}/sample`;
}

export function isSample<T extends { type: string; sampledAt?: number }>(
  topic: T,
): topic is T & { type: 'log'; sampledAt: number } {
  return topic.type === 'log' && topic.sampledAt !== undefined;
}

/** The stamps go before masking, whose patterns know where a line starts. */
function withoutStamps(
  stamped: readonly string[],
  sampledAt: number,
): Pick<LogSample, 'lines' | 'times' | 'sampledAt'> {
  const stamps = stamped.map((line) => STAMP.exec(line)?.[0] ?? '');
  return {
    lines: stamped.map((line, index) => line.slice(stamps[index]?.length)),
    times: stamps.map((stamp) => Date.parse(stamp.trim()) || sampledAt),
    sampledAt,
  };
}

/** When a run ends, the node drops the one before it, whose log we may have been about to read. */
async function fetchRunLog(api: ApiReader, request: RunRequest): Promise<string> {
  const { pod, container } = request;
  try {
    return await fetchLog(api, request, { previous: request.previous });
  } catch (error) {
    if (!/not found|no longer has|waiting to start/.test(messageOf(error))) throw error;
    await api.sleep(STATUS_LAG_MS);
    const facts = summarize(await api.json({ kind: PODS, namespace: pod.namespace, name: pod.name }).catch(() => ({})));
    const state = facts?.type === 'pod' ? facts.containers.find(({ name }) => name === container)?.state : undefined;
    if (!state) throw error;
    return fetchLog(api, request, { previous: state.type !== 'terminated' });
  }
}

async function fetchLog(
  api: ApiReader,
  { pod: { namespace, name }, container }: Topic,
  options: Record<string, boolean>,
): Promise<string> {
  // No limitBytes: the kubelet counts them from the start of the tail, and so cuts off the newest lines.
  const query = { container, ...options, tailLines: TAIL_LINES };
  const text = await api.text({ kind: PODS, namespace, name, subresource: 'log', query, accept: '*/*' });
  // The kubelet has sent its 200 by the time that it finds the container gone.
  if (/^(?:unable to retrieve container logs|failed to try resolving symlinks)/.test(text)) {
    throw new Error('the node no longer has it');
  }
  return text;
}
