import { qualifiedKind } from '../../kinds/index';
import { UNNAMED } from '../../model/names';
import type { ObjectRef } from '../../model/ref';
import { objectOf, type JsonObject } from '../../util/json';
import { indentOf, type Line } from '../lines/line';

import { CONDITION, Description, entryOf, type Entry } from '../../kinds/text/description';
import { eventIn, type ParsedEvent } from './event-rows';
import type { ShapeReader, Sink } from './parsed-object';

import type { DescriptionShape } from '../../kinds/definition';
import { definitionOf, DEFINITIONS } from '../../kinds/index';
import { describedFields } from '../../kinds/text/generic';
import { addressesOf, isoTime, items, labelsIn, NAME } from '../../kinds/text/values';

const OPENING =
  /^\s*(?:(?:Name|Namespace|Node|Container ID|Image|State|Last State|Restart Count|Tolerations|Node-Selectors|Taints|Replicas|Liveness|Selector|QoS Class):\s+\S|Status:\s+[A-Z][a-z]+$|(?:Init Containers|Containers|Conditions|Events|Volumes):)/;
/** What a description holds besides keys, even with its indentation gone. */
const FILLER =
  /^(?:$|\.\.\.|…|\[\.\.\.\]|<\w+>|-|=|\/|[\w./-]+[=:]\S*(?: op=\w+)?(?: for \d+s)?$|[\w./-]+$|Type\s+(?:Status|Reason)|FirstSeen|Resource\s+(?:Used|Requests)|Namespace\s+Name)/;
const OTHER_OUTPUT =
  /^(?:Error|Warning|Caused by|ERROR|Note|Logs?)\b|^(?:apiVersion|kind|metadata|spec|status|error|panic):/;
const TABLE_ROW = /^\S+\s{2,}\S+\s{2,}\S+$/;
/** Tells a node's conditions, pasted alone, from a pod's. */
const NODE_STATE = /\bKubelet(?:Not)?Ready\b/;
const DESCRIBED = DEFINITIONS.flatMap(({ kind, description }) =>
  description ? { kind, priority: 0, ...description } : [],
).sort((a, b) => b.priority - a.priority);
/** kubectl prints a long value on the line below its key. */
const ANNOTATION = /^([a-z\d.-]+\/[\w.-]+)(?:=|: |:\n)([\w.:/-]+|LimitRanger .*)$/gm;
const MAX_ENTRIES = 20_000;
const WHOLE_NAME = new RegExp(`^${NAME}$`);

/** Reads the output of `kubectl describe`, whole or in part. */
export class DescriptionReader implements ShapeReader {
  private entries: Entry[] = [];
  private events: (ParsedEvent & { line: Line })[] = [];
  private isInEvents = false;

  constructor(private readonly sink: Sink) {}

  take(line: Line): boolean {
    const { text } = line;
    const { entries } = this;
    if (entries.length === 0 && !OPENING.test(text)) return false;
    const event = eventIn(text, undefined);
    if (event && !event.subject) return this.events.push({ ...event, line }) > 0;
    const entry = entryOf(line);
    if (entries.length > 0 && (event || !this.goesOn(entry))) {
      this.flush();
      return this.take(line);
    }
    this.isInEvents ||= entry.key === 'Events';
    entries.push(entry);
    return true;
  }

  flush(): void {
    const { entries, events, sink } = this;
    if (entries.length === 0) return;
    this.entries = [];
    this.events = [];
    this.isInEvents = false;
    if (entries.length + events.length >= MAX_ENTRIES)
      sink.omit('unread', `The description at line ${entries[0]?.line.line} is too long to be read whole`);
    const description = new Description(entries, (line) => sink.locate(line));
    const described = this.read(description);
    for (const { line, ...event } of events)
      sink.event({ ...event, subject: described?.ref, origin: sink.locate(line) });
    if (described?.isRead) return;
    for (const { line } of entries) sink.loose(line);
  }

  private goesOn({ key, line: { text } }: Entry): boolean {
    const { entries } = this;
    const indent = indentOf(text);
    if (entries.length + this.events.length >= MAX_ENTRIES || (indent === 0 && OTHER_OUTPUT.test(text))) return false;
    if (this.isInEvents) return /^\s*(?:$|Type\s|FirstSeen|----|\.\.\.)/.test(text);
    // A volume and a Service's reference have a name too.
    const isInner =
      indent > indentOf(entries[0]?.line.text ?? '') || /^(?:Type|Service)$/.test(entries.at(-1)?.key ?? '');
    if (key === 'Name' && !isInner) return false;
    const isInData = this.sink.request?.verb === 'describe' && this.sink.request.kind === 'ConfigMap';
    return (
      indent > 0 || key !== undefined || isInData || FILLER.test(text) || CONDITION.test(text) || TABLE_ROW.test(text)
    );
  }

  private read(description: Description): { ref: ObjectRef; isRead: boolean } | undefined {
    const { sink } = this;
    const { request } = sink;
    const asked = request?.verb === 'describe' ? request : undefined;
    const keys = description.entries.map(({ key, value }) => key ?? NODE_STATE.exec(value)?.[0] ?? '');
    const isShown = ({ tells }: DescriptionShape): boolean => keys.some((key) => tells.test(key));
    // A StatefulSet's description holds its claims, and a ConfigMap's anything.
    const shown =
      asked?.kind && asked.target?.name === description.value('Name') ? { kind: asked.kind } : DESCRIBED.find(isShown);
    // Any kind that kubectl has no printer for is shown with its kind.
    const kind = description.entry('API Version') ? printedKind(description) : (shown?.kind ?? asked?.kind);
    const head = description.until(/^(?:Annotations|Spec|Volumes|Containers)$/);
    const written = head.entries[0]?.key === 'Name' ? head.value('Name') : undefined;
    const name = [written, asked?.kind === kind ? asked?.target?.name : undefined].find(
      (each) => each && WHOLE_NAME.test(each),
    );
    if (!kind) return undefined;
    const namespace = head.value('Namespace');
    const ref = {
      kind,
      namespace: namespace && WHOLE_NAME.test(namespace) ? namespace : asked?.namespace,
      name: name ?? UNNAMED,
    };
    const fields = description.entry('API Version')
      ? describedFields(description)
      : definitionOf(kind)?.description?.fields(description);
    if (!fields) return { ref, isRead: false };
    description.place([], description.entries[0]);
    const raw = { ...fields, metadata: { ...metadataOf(description), ...objectOf(fields.metadata) } };
    sink.object({ ref, view: 'description', raw, places: description.places });
    if (kind === 'Service') this.addEndpoints(ref, description);
    return { ref, isRead: true };
  }

  private addEndpoints(service: ObjectRef, description: Description): void {
    const entry = description.entry('Endpoints');
    if (!entry) return;
    const raw = { subsets: [{ addresses: addressesOf(entry.value) }] };
    this.sink.object({
      ref: { ...service, kind: 'Endpoints' },
      view: 'mention',
      raw,
      places: new Map([['', this.sink.locate(entry.line)]]),
    });
  }
}

function printedKind(description: Description): string | undefined {
  const kind = description.value('Kind');
  return kind && qualifiedKind(kind, description.value('API Version'));
}

/** Those whose value is one word, as the revision and the marks of Helm, Argo CD and Flux are, and a LimitRange's. */
function annotationsOf(head: Description): JsonObject | undefined {
  const below = head.under('Annotations', /^[A-Z]/).entries.map(({ line }) => line.text.trim());
  const pairs = [...[head.value('Annotations'), ...below].join('\n').matchAll(ANNOTATION)];
  return pairs.length > 0 ? Object.fromEntries(pairs.map(([, key = '', value]) => [key, value])) : undefined;
}

function metadataOf(description: Description): JsonObject {
  const head = description.until(/^(?:Pod Template|Containers|Init Containers)$/);
  const [kind, name] = (head.value('Controlled By') ?? head.value('Created By') ?? '').split('/');
  return {
    labels: head.entry('Labels') && labelsIn(head.list('Labels', ['metadata', 'labels'])),
    annotations: annotationsOf(head),
    ownerReferences: name && [{ kind, name, controller: true }],
    finalizers: items(head.value('Finalizers')?.replace(/[[\]]/g, '')),
    creationTimestamp: isoTime(head.value('CreationTimestamp')),
  };
}
