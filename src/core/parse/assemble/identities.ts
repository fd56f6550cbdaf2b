// A paste leaves out names and namespaces in one place that it gives in another.
import { definitionOf } from '../../kinds/index';
import type { Section } from '../../model/facts';
import { UNNAMED } from '../../model/names';
import { refKey, type ObjectRef } from '../../model/ref';
import { podNamedIn } from '../../patterns/log-line';
import { append } from '../../util/collections';
import { objectOf, objectsOf, stringOf } from '../../util/json';
import type { EventRow, ParsedObject } from '../shapes/parsed-object';
import type { MergedObject } from './merge';

const ASSIGNED = /^Successfully assigned (?:([a-z\d-]+)\/)?([a-z\d.-]+) to /;
const POD_REASONS =
  /^(?:Scheduled|FailedScheduling|Pull(?:ing|ed)|Created|Started|Killing|Unhealthy|BackOff|Failed(?:Mount|AttachVolume|CreatePodSandBox|Sync|PostStartHook|KillPod)?|InspectFailed|ErrImageNeverPull|NetworkNotReady|SandboxChanged|Evicted|(?:Not)?Trigger(?:ed)?ScaleUp|Successful(?:Attach|Mount)Volume)$/;
const ROUNDS = 3;

/** Gives each event of a description without a name the pod that the others name. */
export function nameSubjects(parsed: readonly ParsedObject[], events: readonly EventRow[]): void {
  const named = new Map<Section, ObjectRef>();
  for (const event of events) {
    const isPods = event.subject
      ? event.subject.name === UNNAMED && event.subject.kind === 'Pod'
      : POD_REASONS.test(event.reason);
    if (!isPods) continue;
    const [, namespace, name] = ASSIGNED.exec(event.text) ?? [];
    const pod = name ? { kind: 'Pod', namespace, name } : podNamedIn(event.text)?.subject;
    if (pod) named.set(event.section, pod);
    event.subject = named.get(event.section) ?? { kind: 'Pod', name: UNNAMED };
  }
  const lone = lonePod(parsed);
  const nameOf = (ref: ObjectRef, section: Section): ObjectRef =>
    ref.kind === 'Pod' && ref.name === UNNAMED ? (named.get(section) ?? lone ?? ref) : ref;
  for (const event of events) event.subject &&= nameOf(event.subject, event.section);
  for (const part of parsed) part.ref = nameOf(part.ref, part.section);
}

/** Whoever lists pods and then pastes part of a description means the one that is failing. */
function lonePod(parsed: readonly ParsedObject[]): ObjectRef | undefined {
  const failing = parsed.filter(
    ({ view, ref, raw }) =>
      view === 'row' &&
      ref.kind === 'Pod' &&
      /"status":"False"/.test(JSON.stringify(raw)) &&
      !JSON.stringify(raw).includes('"Succeeded"'),
  );
  return new Set(failing.map(({ ref }) => ref.name)).size === 1 ? failing[0]?.ref : undefined;
}

/** The container that a row stands for is the one that the pod's warnings name, if they agree. */
export function nameContainers(objects: ReadonlyMap<string, MergedObject>, events: readonly EventRow[]): void {
  const named = new Map<string, string[]>();
  for (const { subject, container, type } of events)
    if (subject && container && type === 'Warning') append(named, refKey(subject), container);
  for (const [key, names] of named) {
    const { spec, status } = objects.get(key)?.raw ?? {};
    const lists = [...Object.values(objectOf(spec)), ...Object.values(objectOf(status))];
    if (new Set(names).size === 1)
      for (const each of lists.flatMap(objectsOf)) if (each.name === '') each.name = names[0];
  }
}

/**
 * A row of events and `Controlled By` give a kind without its group, and a table gives it in lower case. Where the text shows only another group's
 * object of that kind and name, they mean that one.
 */
export function qualifyKinds(parsed: readonly ParsedObject[], events: readonly EventRow[]): void {
  const kinds = new Map<string, string>();
  const keyOf = (kind: string, name: string): string => `${kind.split('.')[0]?.toLowerCase()}/${name}`;
  for (const { ref } of parsed.filter(({ view, ref: { kind } }) => view !== 'row' || definitionOf(kind))) {
    const key = keyOf(ref.kind, ref.name);
    if (!kinds.has(key) || !ref.kind.includes('.')) kinds.set(key, ref.kind);
  }
  const respelled = (ref: ObjectRef): ObjectRef => ({ ...ref, kind: kinds.get(keyOf(ref.kind, ref.name)) ?? ref.kind });
  for (const part of parsed) if (part.view === 'row' && !definitionOf(part.ref.kind)) part.ref = respelled(part.ref);
  for (const event of events)
    if (event.subject && !event.subject.kind.includes('.')) event.subject = respelled(event.subject);
  for (const { raw } of parsed)
    for (const owner of objectsOf(objectOf(raw.metadata).ownerReferences)) {
      const kind = owner.apiVersion
        ? undefined
        : kinds.get(keyOf(stringOf(owner.kind) ?? '', stringOf(owner.name) ?? ''));
      if (kind) owner.kind = kind;
    }
}

/** One command lists one namespace, so an object that is placed elsewhere places all that were listed with it. */
export function namespaceResolver(
  mentions: readonly { ref: ObjectRef; section?: Section }[],
  isNamespaced: (kind: string) => boolean,
): (ref: ObjectRef) => ObjectRef {
  const namespaces = new Map<string, string | null>();
  const keyOf = ({ kind, name }: ObjectRef): string => `${kind}/${name}`;
  const unschedulable = new Map<Section | undefined, ObjectRef[]>();
  for (const { ref, section } of mentions) {
    if (!isNamespaced(ref.kind)) continue;
    const known = namespaces.get(keyOf(ref));
    if (ref.namespace)
      namespaces.set(keyOf(ref), known === undefined || known === ref.namespace ? ref.namespace : null);
    else append(unschedulable, section, ref);
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const refs of unschedulable.values()) {
      const [only, another] = new Set(refs.flatMap((ref) => namespaces.get(keyOf(ref)) ?? []));
      if (!only || another) continue;
      for (const ref of refs) if (!namespaces.has(keyOf(ref))) namespaces.set(keyOf(ref), only);
    }
  }
  return ({ kind, name, namespace: given }) => {
    const namespace = isNamespaced(kind) && (given ?? namespaces.get(`${kind}/${name}`));
    return namespace ? { kind, namespace, name } : { kind, name };
  };
}
