import type { Fix } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import { isObject, listOf, type JsonObject } from '../util/json';
import type { World } from '../world/world';
import { patched } from './common';

/** Whether a field of the pod template, in the object at `path`, is one to change. */
export type Picker = (path: string, holder: JsonObject) => boolean;

/** Puts the nearest name in place of a missing one. Only kinds that replace their broken pods can be patched. */
export function repoint(world: World, member: ObjectRef | null, from: string, to: string, picks?: Picker): Fix {
  const title = `Refer to "${to}" instead, if that was meant`;
  const rename = { from, to };
  const workload = member && world.workload(world.rolloutOf(member));
  if (!picks || !workload || workload.paused || !['Deployment', 'DaemonSet'].includes(workload.kind))
    return { title, rename };
  // A pasted description leaves out parts of the template, so its indexes may be wrong.
  const paths = !world.canWrite ? [] : pathsTo(from, JSON.parse(workload.template), '/spec/template', picks);
  const patch = paths.flatMap((path) => [
    { op: 'test', path, value: from },
    { op: 'replace', path, value: to },
  ]);
  return { title, rename, actions: paths.length > 0 ? patched(workload.ref, patch, 'json') : undefined };
}

function pathsTo(wanted: string, value: unknown, path: string, picks: Picker): string[] {
  if (!isObject(value)) return listOf(value).flatMap((item, index) => pathsTo(wanted, item, `${path}/${index}`, picks));
  return Object.entries(value).flatMap(([key, item]) => {
    const inner = `${path}/${key}`;
    return item === wanted && picks(inner, value) ? inner : pathsTo(wanted, item, inner, picks);
  });
}
