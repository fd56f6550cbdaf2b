import type { World } from '../../engine/world';
import type { Fix } from '../../model/finding';
import { slashName, type ObjectRef } from '../../model/ref';
import type { RevisionStep } from '../../rollout/revisions';

/** Names the context and the namespace, so that a pasted command cannot hit another cluster. */
export function kubectl(world: World, { namespace }: ObjectRef, ...args: string[]): string[] {
  const { context } = world.observations;
  return ['kubectl', ...(context ? ['--context', context] : []), ...(namespace ? ['-n', namespace] : []), ...args];
}

export function rollBack(world: World, step: RevisionStep | undefined): Fix[] {
  const deployment = step?.to.owner;
  if (!deployment || step.from.number === undefined || world.workload(deployment)?.paused) return [];
  const { number, ready } = step.from;
  return [
    {
      title: `Roll back to revision ${number}`,
      detail: ready > 0 ? `Revision ${number} is still serving.` : `Revision ${number} came before this one.`,
      command: kubectl(world, deployment, 'rollout', 'undo', slashName(deployment), `--to-revision=${number}`),
    },
  ];
}
