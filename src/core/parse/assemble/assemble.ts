import { kindInfo } from '../../kinds/index';
import type { Message, Section } from '../../model/facts';
import { NOTHING_OBSERVED, type Coverage, type EvidenceResult, type Observations } from '../../model/observations';
import type { Origin } from '../../model/origin';
import { refKey, type ObjectRef } from '../../model/ref';
import { Redactor } from '../../redact/redactor';
import { withoutUnaccounted } from '../../redact/second-pass';
import type { Variable } from '../../redact/variables';
import { append } from '../../util/collections';
import { objectOf, stringOf } from '../../util/json';
import { World } from '../../world/world';
import type { LogTail } from '../log-tails';
import type { EventRow, ParsedObject } from '../shapes/parsed-object';
import { setClock, TEXT_NOW } from './clock';
import { eventMessages } from './events';
import { nameContainers, namespaceResolver, nameSubjects, qualifyKinds } from './identities';
import { merged, placeOf, type MergedObject } from './merge';
import { factsOf } from './objects';

/** All that was kept of a text. */
export interface Gathered {
  parsed: ParsedObject[];
  events: EventRow[];
  messages: readonly Message[];
  tails: readonly LogTail[];
  sections: readonly Section[];
  coverage: readonly Coverage[];
  variables: readonly Variable[];
}

export interface Assembled {
  observations: Observations;
  /** The place in the text of an object's field. */
  place: (origin: Origin) => Origin;
}

/** A warning this recent says that its pod's trouble is not over. */
const RECENT_SECONDS = 600;

/** Joins the parts of a text into observations, free of secrets. */
export function assemble(gathered: Gathered): Assembled {
  const { parsed, events, sections, tails } = gathered;
  nameSubjects(parsed, events);
  qualifyKinds(parsed, events);
  const mentions = [...events, ...gathered.messages].flatMap(({ subject: ref, section }) =>
    ref ? { ref, section } : [],
  );
  const resolve = namespaceResolver([...parsed, ...mentions], (kind) => kindInfo(kind)?.namespaced ?? true);
  for (const event of events) event.subject &&= resolve(event.subject);
  const objects = objectsOf(parsed, resolve);

  nameContainers(objects, events);

  const redactor = new Redactor();
  for (const variable of gathered.variables) redactor.learn(variable);
  redactor.objects(
    [...objects.values()].map(({ raw }) =>
      Object.assign(raw, { metadata: { ...objectOf(raw.metadata), namespace: undefined } }),
    ),
  );
  for (const event of events)
    event.text = stringOf(redactor.object({ reason: event.reason, message: event.text }).message) ?? '';
  for (const section of sections) section.command &&= redactor.text(section.command);

  const warned = new Set(
    events
      .filter(({ type, ageSeconds = 0 }) => type === 'Warning' && ageSeconds < RECENT_SECONDS)
      .map(({ subject }) => subject?.name),
  );
  setClock(
    [...objects.values()],
    events,
    ({ ref, raw }) => warned.has(ref.name) || /"ready":false|"waiting"/.test(JSON.stringify(raw.status ?? {})),
  );
  const eventSubjects = new Set(events.flatMap(({ subject }) => (subject ? refKey(subject) : [])));
  const exists = (ref: ObjectRef): boolean => objects.has(refKey(ref)) || eventSubjects.has(refKey(ref));
  const base: Observations = {
    ...NOTHING_OBSERVED,
    isText: true,
    now: TEXT_NOW,
    sections,
    coverage: gathered.coverage,
    facts: factsOf([...objects.values()], exists),
  };

  const world = new World(base);
  const writer = <T extends { subject?: ObjectRef; container?: string }>(said: T): T => {
    const subject = said.subject && podFor(world, resolve(said.subject));
    const [only, another] = world.pod(subject)?.containers ?? [];
    return { ...said, subject, container: only && !another ? only.name : said.container };
  };
  const lines = gathered.messages.map((message) => ({ ...writer(message), text: redactor.text(message.text) }));
  const answers = tails
    .map(writer)
    .map(({ subject: pod, container = '', lines: tail, origins, section }): EvidenceResult => ({
      type: 'log',
      pod,
      container,
      origins,
      section,
      lines: redactor.lines(tail),
    }));
  return {
    observations: withoutUnaccounted({ ...base, answers, messages: [...eventMessages(events, world), ...lines] }),
    place(origin) {
      const shown = origin.type === 'field' && objects.get(refKey(origin.object));
      return (shown && placeOf(shown, origin.path)) || origin;
    },
  };
}

function objectsOf(parsed: readonly ParsedObject[], resolve: (ref: ObjectRef) => ObjectRef): Map<string, MergedObject> {
  const groups = new Map<string, ParsedObject[]>();
  for (const part of parsed) append(groups, refKey((part.ref = resolve(part.ref))), part);
  return new Map([...groups].map(([key, group]) => [key, merged((group[0] as ParsedObject).ref, group)]));
}

/** Given a workload, `kubectl logs` reads one of its pods, and prefers a ready one. */
function podFor(world: World, ref: ObjectRef): ObjectRef {
  const pods = ref.kind === 'Pod' ? [] : world.podsOf(ref);
  return (pods.find(({ ready }) => ready) ?? pods.find(({ phase }) => phase === 'Running') ?? pods[0])?.ref ?? ref;
}
