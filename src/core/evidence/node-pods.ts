import * as v from 'valibot';
import { PODS } from '../kinds/pod';
import { summarize } from '../kinds/summarize';
import type { PodFacts } from '../model/facts';
import { listOf, objectOf, type JsonObject } from '../util/json';
import { objectSchema, type EvidenceSource } from './source';

type Request = { type: 'node-pods'; node: string };

declare module '../model/observations' {
  interface EvidenceTypes {
    'node-pods': {
      request: Request;
      raw: Request & { pods: JsonObject[] };
      result: Request & { pods: readonly PodFacts[] };
    };
  }
}

/** The pods on one node, of every namespace. */
export const nodePods: EvidenceSource<'node-pods'> = {
  key: ({ node }) => `node-pods/${node}`,
  permission: () => ({ verb: 'list', resource: 'pods' }),
  fetch: async (request, api) => ({
    ...request,
    pods: await api.list({ kind: PODS, fieldSelector: `spec.nodeName=${request.node}` }, placeOnNode),
  }),
  schema: v.object({ type: v.literal('node-pods'), node: v.string(), pods: v.array(objectSchema) }),
  summarize: (raw) => ({ ...raw, pods: raw.pods.map(summarize).filter((facts) => facts?.type === 'pod') }),
  gap: ({ node }, why) => `Could not list the pods on node ${node}: ${why}`,
  refreshMs: 30_000,
};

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
