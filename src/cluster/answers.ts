import { setTimeout as sleep } from 'node:timers/promises';
import { listGap } from '../core/engine/gaps';
import { summarize } from '../core/kinds/summarize';
import type { PodFacts } from '../core/model/facts';
import { messageOf } from '../core/model/input-error';
import { kindInfo, PODS, type KindInfo } from '../core/model/kinds';
import { topicKey, type EvidenceRequest, type EvidenceResult } from '../core/model/observations';
import type { ObjectRef } from '../core/model/ref';
import type { Redactor } from '../core/redact/redactor';
import { clipped } from '../core/util/format';
import { listOf, objectOf, objectsOf, stringOf, stringsOf, type JsonObject } from '../core/util/json';
import type { ApiClient } from './client';
import { logPath, resourcePath, withQuery, type Collection } from './collection';
import { isDenied, RequestError } from './errors';
import { listPages } from './list';

const LOG_LINES = 500;
const LOG_LINE_LENGTH = 2000;
/** From a change on the node to the pod's status. */
const STATUS_LAG_MS = 1000;
const MAX_LISTED = 5000;
export const DENIED_RETRY_MS = 300_000;

/** An answer as a recording keeps it: objects, not summaries. */
export type RawAnswer =
  | Exclude<EvidenceResult, { type: 'node-pods' | 'list' }>
  | { type: 'node-pods'; node: string; pods: JsonObject[] }
  | { type: 'list'; kind: string; namespace?: string; objects: JsonObject[] };

export function summarizeAnswer(raw: RawAnswer): EvidenceResult {
  if (raw.type === 'list') {
    const { objects, ...topic } = raw;
    return { ...topic, facts: objects.flatMap((object) => summarize(object) ?? []) };
  }
  if (raw.type !== 'node-pods') return raw;
  return { ...raw, pods: raw.pods.map(summarize).filter((facts): facts is PodFacts => facts?.type === 'pod') };
}

/** Fetches answers, and takes one 403 for all that need the same right: a hundred pods' logs are one resource. */
export class Answerer {
  private readonly denials = new Map<string, { until: number; error: RequestError }>();

  constructor(
    private readonly client: ApiClient,
    private readonly redactor: Redactor,
    private readonly signal?: AbortSignal,
  ) {}

  async fetch(need: EvidenceRequest, signal = this.signal): Promise<RawAnswer> {
    const right = rightFor(need);
    const denial = this.denials.get(right);
    if (denial && performance.now() < denial.until) throw denial.error;
    try {
      return await fetchAnswer(this.client, this.redactor, need, signal);
    } catch (error) {
      if (error instanceof RequestError && isDenied(error))
        this.denials.set(right, { until: performance.now() + DENIED_RETRY_MS, error });
      throw error;
    }
  }

  forgetDenials(): void {
    this.denials.clear();
  }
}

function rightFor(need: EvidenceRequest): string {
  if (need.type === 'log') return `log/${need.pod.namespace}`;
  return need.type === 'node-pods' ? need.type : topicKey(need);
}

export async function fetchAnswer(
  client: ApiClient,
  redactor: Redactor,
  need: EvidenceRequest,
  signal?: AbortSignal,
): Promise<RawAnswer> {
  switch (need.type) {
    case 'log': {
      const text = await fetchRunLog(client, need, signal);
      const lines = text === '' ? [] : text.replace(/\n$/, '').split(/\r?\n/);
      const kept = redactor.lines(lines, need.pod.namespace).map((line) => clipped(line, LOG_LINE_LENGTH));
      return {
        type: 'log',
        pod: need.pod,
        container: need.container,
        // A copy, because a slice of a string keeps the whole reply in memory.
        lines: structuredClone(kept),
      };
    }
    case 'secret-names':
      return { ...need, names: await fetchSecretNames(client, need.namespace, signal) };
    case 'node-pods': {
      const collection = { kind: PODS, fieldSelector: `spec.nodeName=${need.node}` };
      return { ...need, pods: await listAll(client, collection, placeOnNode, signal) };
    }
    case 'list': {
      const collection = { kind: kindInfo(need.kind) as KindInfo, namespace: need.namespace };
      return { ...need, objects: await listAll(client, collection, (object) => redactor.object(object), signal) };
    }
  }
}

/** `keep` gives what may be kept of an object. */
async function listAll(
  client: ApiClient,
  collection: Collection,
  keep: (object: JsonObject) => JsonObject,
  signal?: AbortSignal,
): Promise<JsonObject[]> {
  const kept: JsonObject[] = [];
  for await (const { objects } of listPages(client, collection, signal)) {
    if (kept.length + objects.length > MAX_LISTED) throw new Error(`there are more than ${MAX_LISTED}`);
    kept.push(...objects.map(keep));
  }
  return kept;
}

export function whyUnanswered(need: EvidenceRequest, error: unknown): string {
  const why = isDenied(error) ? 'forbidden' : messageOf(error);
  switch (need.type) {
    case 'log':
      return `Could not read the log of ${need.pod.name}/${need.container}: ${why}`;
    case 'secret-names':
      return `Could not list the names of Secrets in ${need.namespace}: ${why}`;
    case 'node-pods':
      return `Could not list the pods on node ${need.node}: ${why}`;
    case 'list':
      return listGap({ kind: need.kind, namespace: need.namespace, state: 'failed', why });
  }
}

/** When a run ends, the node drops the one before it, whose log we may have been about to read. */
async function fetchRunLog(
  client: ApiClient,
  need: Extract<EvidenceRequest, { type: 'log' }>,
  signal?: AbortSignal,
): Promise<string> {
  const { pod, container, previous } = need;
  try {
    return await fetchLog(client, pod, container, previous, signal);
  } catch (error) {
    if (!/not found|no longer has|waiting to start/.test(messageOf(error))) throw error;
    await sleep(STATUS_LAG_MS);
    const facts = summarize(
      await client.json(resourcePath(PODS, pod.namespace, pod.name), { signal }).catch(() => ({})),
    );
    const state = facts?.type === 'pod' ? facts.containers.find(({ name }) => name === container)?.state : undefined;
    if (!state) throw error;
    return fetchLog(client, pod, container, state.type !== 'terminated', signal);
  }
}

async function fetchLog(
  client: ApiClient,
  pod: ObjectRef,
  container: string,
  previous: boolean,
  signal?: AbortSignal,
): Promise<string> {
  // No limitBytes: the kubelet counts them from the start of the tail, and so cuts off the newest lines.
  const path = logPath(pod, { container, previous, tailLines: LOG_LINES });
  const text = await client.text(path, { signal, headers: { accept: '*/*' } });
  // The kubelet has sent its 200 by the time that it finds the container gone.
  if (/^(?:unable to retrieve container logs|failed to try resolving symlinks)/.test(text)) {
    throw new Error('the node no longer has it');
  }
  return text;
}

/** As a table without objects: even a Secret's metadata can hold its values, in an annotation. */
async function fetchSecretNames(client: ApiClient, namespace: string, signal?: AbortSignal): Promise<string[]> {
  const path = withQuery(resourcePath({ group: '', plural: 'secrets' }, namespace), {
    includeObject: 'None',
    limit: 5000,
  });
  const table = await client.json(path, {
    signal,
    headers: { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' },
  });
  if (table.kind !== 'Table') throw new Error('the server does not list names alone');
  if (stringOf(objectOf(table.metadata).continue)) throw new Error('there are more than 5,000');
  return stringsOf(objectsOf(table.rows).map(({ cells }) => listOf(cells)[0]));
}

/** These pods may be other teams', so only their address and their share of the node are kept. */
function placeOnNode({ kind, metadata, spec, status }: JsonObject): JsonObject {
  const pick = (source: unknown, ...keys: string[]): JsonObject =>
    Object.fromEntries(Object.entries(objectOf(source)).filter(([key]) => keys.includes(key)));
  const each = (list: unknown, ...keys: string[]): JsonObject[] => listOf(list).map((item) => pick(item, ...keys));
  const { containers, initContainers } = objectOf(spec);
  return {
    kind,
    metadata: {
      ...pick(metadata, 'name', 'namespace', 'deletionTimestamp'),
      labels: pick(objectOf(metadata).labels, 'pod-template-hash', 'controller-revision-hash'),
    },
    spec: {
      ...pick(spec, 'nodeName', 'hostNetwork', 'resources', 'overhead'),
      containers: each(containers, 'resources'),
      initContainers: each(initContainers, 'resources', 'restartPolicy'),
    },
    status: {
      ...pick(status, 'phase', 'podIP', 'podIPs', 'hostIP'),
      conditions: each(objectOf(status).conditions, 'type', 'status'),
    },
  };
}
