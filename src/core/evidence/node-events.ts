import * as v from 'valibot';
import { EVENTS } from '../kinds/event';
import { summarize } from '../kinds/summarize';
import type { Message } from '../model/facts';
import type { JsonObject } from '../util/json';
import { objectSchema, type EvidenceSource } from './source';

type Request = { type: 'node-events' };

declare module '../model/observations' {
  interface EvidenceTypes {
    'node-events': {
      request: Request;
      raw: Request & { events: JsonObject[] };
      result: Request & { events: readonly Message[] };
    };
  }
}

/** The events of nodes, which Kubernetes keeps in the namespace `default`. */
export const nodeEvents: EvidenceSource<'node-events'> = {
  key: () => 'node-events',
  permission: () => ({ verb: 'list', resource: 'events', namespace: 'default' }),
  async fetch(request, api, mask) {
    const collection = { kind: EVENTS, namespace: 'default', fieldSelector: 'involvedObject.kind=Node' };
    const events = await api.list(collection, (event) => mask.object(event));
    return { ...request, events: events.filter((event) => summarize(event)) };
  },
  maskAgain: (raw, mask) => ({ ...raw, events: raw.events.map((event) => mask.object(event)) }),
  schema: v.object({ type: v.literal('node-events'), events: v.array(objectSchema) }),
  summarize: (raw) => ({
    ...raw,
    events: raw.events.map(summarize).flatMap((facts) => (facts?.type === 'event' ? facts.message : [])),
  }),
  gap: (_, why) => `Could not list the events of nodes: ${why}`,
  refreshMs: 30_000,
};
