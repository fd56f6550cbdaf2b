// The fields that a fix changes.
import { applyPatch, type Operation } from 'rfc6902';
import { REVISION_MARKS } from '../analysis/rollouts/changes';
import { latestStep } from '../analysis/rollouts/revisions';
import { rollBack } from '../fixes/common';
import type { Action } from '../model/action';
import type { Finding, Fix } from '../model/finding';
import type { FieldPath } from '../model/origin';
import type { FieldChange, LiveObject } from '../model/workspace';
import { isObject, listOf, objectOf, type JsonObject } from '../util/json';
import type { World } from '../world/world';
import { counterpart, namesIn, valueAt } from './fields';
import { liveObjectOf } from './live-objects';

type Difference = Omit<FieldChange, 'object'>;

/** None unless they are the whole of the fix, but for deleting the pods that would not get it. */
export function changesOf(world: World, finding: Finding, fix: Fix): FieldChange[] {
  const back = wayBack(world, finding);
  if (back?.titles.includes(fix.title)) return back.changes;
  const changes = (fix.actions ?? [])
    .filter(({ type, target }) => type !== 'delete' || target.kind !== 'Pod')
    .map((action) => {
      const facts = world.object(action.target);
      const live = facts && !action.alike?.length ? liveObjectOf(facts) : undefined;
      const after = live && outcomeOf(action, live);
      if (!live || !after) return undefined;
      return differences(live.fields, after, []).map((each) => ({ ...each, object: live.ref }));
    });
  return changes.every((each) => each !== undefined) ? changes.flat() : [];
}

/** The fixes that go back to the last good revision, by whatever tool, and what that does to the pod's spec. */
export function wayBack(world: World, { subject }: Finding): { titles: string[]; changes: FieldChange[] } | undefined {
  const workload = world.workload(subject);
  const step = latestStep(world, workload);
  if (!workload || !step) return undefined;
  const { fields, templatePath = [], ref } = liveObjectOf(workload);
  const isWritten = ({ path }: Difference): boolean => {
    const key = `${path.at(-1)}`;
    return !path.includes('annotations') && key !== 'creationTimestamp' && !REVISION_MARKS.includes(key);
  };
  const changes = differences(valueAt(fields, templatePath), JSON.parse(step.from.template), templatePath);
  return {
    titles: rollBack(world, step).map(({ title }) => title),
    changes: changes.filter(isWritten).map((each) => ({ ...each, object: ref })),
  };
}

function outcomeOf(action: Action, { fields }: LiveObject): unknown {
  const inContainer = (name: string, change: JsonObject): unknown => {
    const spec = objectOf(valueAt(fields, ['spec', 'template', 'spec']));
    const list = ['containers', 'initContainers'].find((key) => namesIn(spec[key]).includes(name));
    return list && patched(fields, { spec: { template: { spec: { [list]: [{ name, ...change }] } } } }, true);
  };
  switch (action.type) {
    case 'patch': {
      if (action.patchType !== 'json') return patched(fields, action.patch, action.patchType === 'strategic');
      const copy = structuredClone(fields);
      return applyPatch(copy, action.patch as Operation[]).some(Boolean) ? undefined : copy;
    }
    case 'annotate':
      return patched(fields, { metadata: { annotations: action.annotations } });
    case 'setResources':
      return inContainer(action.container, { resources: { [action.field]: action.amounts } });
    case 'setEnv':
      return inContainer(action.container, { env: [{ name: action.name, value: action.value }] });
    case 'setQuota':
      return patched(fields, { spec: { hard: action.amounts } });
    case 'scale':
      return patched(fields, { spec: { replicas: action.replicas } });
    case 'resume':
      return patched(fields, { spec: { paused: null } });
    default:
      return undefined;
  }
}

function patched(base: unknown, patch: unknown, isStrategic = false): unknown {
  if (isObject(patch)) {
    const result = patch.$patch === 'replace' ? {} : { ...objectOf(base) };
    for (const [key, value] of Object.entries(patch))
      if (!key.startsWith('$')) result[key] = value === null ? undefined : patched(result[key], value, isStrategic);
    return result;
  }
  const names = namesIn(patch);
  if (!isStrategic || names.length === 0 || names.includes(undefined)) return patch;
  const items = [...listOf(base)];
  for (const [at, item] of listOf(patch).entries()) {
    const index = namesIn(items).indexOf(names[at]);
    const replacement = objectOf(item).$patch === 'delete' ? [] : [patched(items[index], item, true)];
    items.splice(index < 0 ? items.length : index, 1, ...replacement);
  }
  return items;
}

function differences(before: unknown, after: unknown, path: FieldPath): Difference[] {
  if (Array.isArray(before) && Array.isArray(after)) {
    const twins = before.map((_, index) => counterpart(namesIn(before), index, namesIn(after)));
    const added = listOf(after).filter((_, index) => !twins.includes(index));
    return [
      ...twins.flatMap((twin, index) => differences(before[index], after[twin], [...path, index])),
      ...added.map((value, index) => ({ path: [...path, before.length + index], value })),
    ];
  }
  // The metadata of most kinds is not kept, so each of its keys is a change of its own.
  if (isObject(after) && (isObject(before) || (before === undefined && path[0] === 'metadata')))
    return Object.keys({ ...objectOf(before), ...after }).flatMap((key) =>
      differences(objectOf(before)[key], after[key], [...path, key]),
    );
  return (before ?? undefined) === (after ?? undefined) ? [] : [{ path, value: after ?? undefined }];
}
