// The way back for what Argo CD or Flux syncs: a change in the cluster would be taken back.
import { syncerOf } from '../analysis/delivery/syncers';
import type { Fix } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import type { World } from '../world/world';

export function revertInSource(world: World, kind: string, ref: ObjectRef): Fix {
  const isArgo = ref.kind === 'Application';
  const who = [isArgo ? 'Argo CD application' : `Flux ${ref.kind}`, ref.name].filter(Boolean).join(' ');
  const owns = `${who} owns this ${kind}, and would revert a rollback in the cluster.`;
  const { source, current, previous } = syncerOf(world, ref)?.synced ?? {};
  if (!current) return { title: 'Revert the change in its source', detail: `${owns} Its revision was not read.` };
  const at = `It is at ${current}${source ? ` of ${source}` : ''}`;
  if (!previous)
    return {
      title: `Revert the change in its source, which is at ${current}`,
      detail: `${owns} ${at}, and names no earlier revision.`,
    };
  if (previous === current)
    return {
      title: `Revert the last change to the values of ${who}`,
      detail: `${owns} ${at}, as it was before that change.`,
    };
  return {
    title: `Revert its source from ${current} to ${previous}`,
    detail: `${owns} ${at}, and was at ${previous} before. If the fault is older than that sync, go further back.`,
  };
}
