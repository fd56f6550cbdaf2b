import type { World } from '../../engine/world';
import type { Fix } from '../../model/finding';
import { slashName, type ObjectRef } from '../../model/ref';
import type { RevisionStep } from '../../rollout/revisions';

/** Names the context and the namespace, so that a pasted command cannot hit another cluster. */
export function kubectl(world: World, { namespace }: ObjectRef, ...args: string[]): string[] {
  const { context, kubeconfig } = world.observations;
  const flags = Object.entries({ '--context': context, '--kubeconfig': kubeconfig, '-n': namespace });
  return ['kubectl', ...flags.flatMap(([flag, value]) => (value ? [flag, value] : [])), ...args];
}

export function rollBack(world: World, step: RevisionStep | undefined): Fix[] {
  const deployment = step?.to.owner;
  if (!deployment || step.from.number === undefined || world.workload(deployment)?.paused) return [];
  // After a mere restart, the earlier revision is the same program.
  if (step.changes.every(({ area }) => area === 'metadata')) return [];
  const { number, ready } = step.from;
  return [
    {
      title: `Roll back to revision ${number}`,
      detail:
        ready > 0
          ? `Revision ${number} is still serving.`
          : `Revision ${number} is the latest that shows no sign of having failed.`,
      command: kubectl(world, deployment, 'rollout', 'undo', slashName(deployment), `--to-revision=${number}`),
    },
  ];
}
