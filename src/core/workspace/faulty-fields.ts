// The fields that a finding blames, in the object that someone wrote: a pod's are in its workload's template.
import type { CauseId } from '../model/cause';
import type { Facts } from '../model/facts';
import type { Finding } from '../model/finding';
import { pathKey, type FieldPath } from '../model/origin';
import { distinctRefs, sameRef, type ObjectRef } from '../model/ref';
import type { FaultyField, LiveObject } from '../model/workspace';
import { isObject, scalarOf } from '../util/json';
import type { World } from '../world/world';
import { startsWith } from './comparison';
import { changesOf, wayBack } from './field-changes';
import { counterpart, namesIn, valueAt } from './fields';
import { fieldsIn, liveObjectOf } from './live-objects';

const MAX_FIELDS = 3;

/** Causes whose proof is a message, and which field that is about. `*` is the finding's container. */
const FIELDS: Partial<Record<CauseId, readonly string[]>> = {
  'admission.missing-service-account': ['serviceAccountName'],
  'admission.pod-security': ['*.securityContext', 'securityContext'],
  'container.bad-command': ['*.command', '*.args'],
  'container.run-as-root': ['*.securityContext.runAsNonRoot', 'securityContext.runAsNonRoot'],
  'image.not-found': ['*.image'],
  'image.registry-unreachable': ['*.image'],
  'image.unauthorized': ['*.image'],
  'image.wrong-architecture': ['*.image'],
  'node.runtime-handler-missing': ['runtimeClassName'],
  'schedule.host-port': ['*.ports'],
  'schedule.insufficient-resources': ['*.resources.requests'],
  'schedule.no-device': ['*.resources.limits'],
};

/** Their evidence cites fields that are right: the fault is in the pods, or in what a field refers to. */
const BLAMELESS: readonly CauseId[] = ['config.changed', 'config.stale', 'rollout.statefulset-stuck'];

/** The most telling comes first: what its fix would correct, which may be in another object, such as a Service. */
export function faultyFieldsOf(world: World, finding: Finding): FaultyField[] {
  const owner = finding.subject && writtenObject(world, finding.subject);
  if (!owner || BLAMELESS.includes(finding.cause)) return [];
  const back = wayBack(world, finding);
  const fix = finding.fixes.find(({ title }) => !back?.titles.includes(title));
  const changes = fix ? changesOf(world, finding, fix) : [];
  const quote = [finding.summary, ...finding.evidence.map(({ text }) => text)].join(' ');
  const objects = distinctRefs([...changes.map(({ object }) => object), owner.ref]).flatMap(
    (ref) => world.object(ref) ?? [],
  );
  const fields = objects.flatMap((facts) => {
    const live = liveObjectOf(facts);
    const corrected = changes.filter(
      ({ object, path }) => sameRef(object, live.ref) && valueAt(live.fields, path) !== undefined,
    );
    const paths = [...corrected.map(({ path }) => path), ...(facts === owner ? citedFields(world, finding, live) : [])]
      .filter((path) => isSpecific(path, live))
      .map((path) => narrowed(path, live.fields));
    return paths
      .filter((path, at) => paths.findIndex((other) => pathKey(other) === pathKey(path)) === at)
      .filter((path) => !paths.some((other) => other.length > path.length && startsWith(other, path)))
      .map((path) => ({
        object: live.ref,
        path,
        before: scalarOf(back?.changes.find((change) => pathKey(change.path) === pathKey(path))?.value),
        quote: valueAt(live.fields, path) === undefined ? quote : '',
      }));
  });
  return fields.slice(0, MAX_FIELDS);
}

function citedFields(world: World, finding: Finding, live: LiveObject): FieldPath[] {
  const cited = finding.evidence.flatMap(({ origin }) => {
    if (origin?.type !== 'field' || !sameRef(writtenObject(world, origin.object)?.ref, live.ref)) return [];
    const facts = world.object(origin.object);
    const path = facts && pathIn(live, facts, origin.path);
    return path ? [path] : [];
  });
  return [...usualFields(finding, live), ...cited];
}

/** A CronJob is written, and its Jobs are not. */
function writtenObject(world: World, ref: ObjectRef): Facts | undefined {
  const facts = world.object(world.rolloutOf(ref));
  return facts?.ref.kind === 'Job' && facts.owner?.kind === 'CronJob' ? world.object(facts.owner) : facts;
}

function usualFields({ cause, container }: Finding, { ref, fields, templatePath = [] }: LiveObject): FieldPath[] {
  if (templatePath.length === 0 && ref.kind !== 'Pod') return [];
  const spec = [...templatePath, 'spec'];
  const containers = ['containers', 'initContainers'].flatMap((list) =>
    namesIn(valueAt(fields, [...spec, list])).flatMap((name, at) =>
      !container || name === container ? [[list, at]] : [],
    ),
  );
  return (FIELDS[cause] ?? []).flatMap((field) => {
    const [first = '', ...keys] = field.split('.');
    const heads = first === '*' ? containers : [[first]];
    const paths = heads
      .map((head) => [...spec, ...head, ...keys])
      .filter((path) => valueAt(fields, path) !== undefined);
    // Nothing says which container's it is.
    return paths.length === 1 ? paths : [];
  });
}

/** From a path in a pod, a revision or a Job to the same field of their owner. */
function pathIn(live: LiveObject, facts: Facts, cited: FieldPath): FieldPath | undefined {
  if (sameRef(facts.ref, live.ref)) return cited;
  const path = cited[0] === 'data' ? cited.slice(1) : cited;
  const root = facts.type === 'pod' ? [] : ['spec', 'template'];
  if (!live.templatePath || !startsWith(path, root)) return undefined;
  const own = fieldsIn(facts);
  const result = [...live.templatePath];
  for (const [depth, step] of [...path.entries()].slice(root.length)) {
    const names = namesIn(valueAt(own, path.slice(0, depth)));
    result.push(typeof step === 'string' ? step : counterpart(names, step, namesIn(valueAt(live.fields, result))));
  }
  // A pod of an earlier revision may fail by a value that the template no longer has.
  const [then, now] = [valueAt(own, path), valueAt(live.fields, result)];
  return typeof then === 'string' && then !== now && facts.type === 'pod' ? undefined : result;
}

/** It is set, and is less than a whole spec or container. */
function isSpecific(path: FieldPath, { fields, templatePath }: LiveObject): boolean {
  const isInTemplate = templatePath && startsWith(path, templatePath);
  const inner = isInTemplate ? path.slice(templatePath.length) : path;
  const isOfContainers = inner[1] === 'containers' || inner[1] === 'initContainers';
  if (inner.length < (isOfContainers ? 4 : 2)) return false;
  // The server adds an empty `securityContext`.
  return isInTemplate ? JSON.stringify(valueAt(fields, path) ?? {}) !== '{}' : inner[0] === 'spec';
}

/** A variable is its value, and a mapping of one key is that key. */
function narrowed(path: FieldPath, fields: unknown): FieldPath {
  const value = valueAt(fields, path);
  const keys = isObject(value)
    ? Object.keys(value).filter((key) => key !== 'name' || Object.keys(value).length === 1)
    : [];
  const [only] = keys;
  const isNamed = isObject(value) && 'name' in value && typeof path.at(-1) === 'string';
  return only !== undefined && keys.length === 1 && !isNamed ? narrowed([...path, only], fields) : path;
}
