import { changeOf, type Setting } from '../../analysis/calls/settings';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Action } from '../../model/action';
import type { Fix } from '../../model/finding';
import type { World } from '../../world/world';

/** Undoes the rollout that brought the address, or else rewrites a part of it. */
export function correct(world: World, setting: Setting, wrong: string, right: string | undefined): Fix[] {
  const { pod, container, variable } = setting;
  const undo = changeOf(world, setting) ? rollBack(world, stepThatBrought(world, pod)) : [];
  if (!right) return undo;
  const owner = world.rolloutOf(pod.ref);
  // A value with credentials in it is masked, and cannot be written back.
  const isPlain = variable && /^[\w.:/,-]+$/.test(variable.value) && variable.value.split(wrong).length === 2;
  const actions: Action[] | undefined =
    isPlain && /^(?:Deployment|DaemonSet)$/.test(owner.kind)
      ? [
          {
            type: 'setEnv',
            target: owner,
            container: container.name,
            name: variable.name,
            value: variable.value.replace(wrong, right),
          },
        ]
      : undefined;
  return [...undo, { title: `Use ${right} in ${variable?.name ?? 'its command'}`, actions }];
}
