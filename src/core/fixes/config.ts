// The way back from an edit of a ConfigMap or a Secret, and the way forward to it.
import type { ConfigEdit } from '../analysis/config-edits';
import { revisionBehind } from '../analysis/delivery/helm-history';
import { helmReleaseOf, revisionAt } from '../analysis/delivery/helm-releases';
import { latestStep } from '../analysis/rollouts/revisions';
import type { Fix } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import { counted, listed } from '../util/format';
import type { World } from '../world/world';
import { withCommands } from './command';
import { patched } from './common';
import { helmRollback, helmRollbackByHand } from './helm-rollback';
import { revertInSource } from './source-revision';

const MAX_NAMED = 3;

/** `keys` is empty where they are not known. `serving` pods started before the edit. */
export function restoreConfig(
  world: World,
  user: ObjectRef,
  edit: Pick<ConfigEdit, 'object'> & Partial<ConfigEdit>,
  keys: readonly string[],
  serving: number,
): Fix[] {
  const { object, changes = [] } = edit;
  const what = keys.length === 0 || keys.length > MAX_NAMED ? 'data' : listed(keys);
  const detail = [
    `An earlier pod template of ${user.name} would meet the same edit.`,
    serving > 0 && `Until then, do not restart the ${counted(serving, 'pod')} from before it.`,
  ];
  const known = changes.filter(({ key, before, isExact }) => keys.includes(key) && (isExact || before === undefined));
  const data = Object.fromEntries(known.map(({ key, before }) => [key, before ?? null]));
  const actions = known.length > 0 && known.length === keys.length ? patched(object, { data }, 'merge') : undefined;
  // A preview shows no values of a ConfigMap, so this is a command to copy.
  const { command } = withCommands({ title: '', actions }, world.observations);
  const title = `Put back the earlier ${what} in ${object.kind} ${object.name}`;
  return [...throughDeployer(world, user, edit), { title, detail: detail.filter(Boolean).join(' '), command }];
}

/** What deployed the edit can take it back, and would repeat it otherwise. */
function throughDeployer(
  world: World,
  user: ObjectRef,
  { object, manager = '', at = 0 }: Pick<ConfigEdit, 'object'> & Partial<ConfigEdit>,
): Fix[] {
  const workload = world.workload(user);
  if (workload?.syncedBy && /^argocd|^(?:kustomize|helm)-controller$/.test(manager))
    return [revertInSource(world, object.kind, workload.syncedBy)];
  if (!workload?.helmRelease || !/^helm\d?$/i.test(manager)) return [];
  const release = helmReleaseOf(world, workload);
  const bad = release && revisionAt(release, at);
  if (!bad) return [helmRollbackByHand(world, object.kind, workload.helmRelease, at)];
  const step = latestStep(world, workload);
  const isRolled = step && ((step.to.createdAt ?? 0) >= bad.createdAt || step.from.ready > 0);
  // The server dates only Helm's last write, and the revisions before it may have been broken too.
  const first = isRolled ? revisionBehind(world, release, workload, step) : undefined;
  const earliest = first && first.number < bad.number ? first : bad;
  return [helmRollback(world, release, earliest, isRolled ? [workload] : [])];
}

export function restart(world: World, user: ObjectRef): Fix {
  const workload = world.workload(user);
  const rolls =
    ['Deployment', 'StatefulSet', 'DaemonSet'].includes(user.kind) &&
    workload &&
    workload.strategy !== 'OnDelete' &&
    !workload.paused &&
    !workload.partition;
  if (!rolls || world.now === undefined)
    return { title: `Replace the pods of ${user.name}, so that they take the new value` };
  return {
    title: `Restart ${user.name}, so that its pods take the new value`,
    detail: workload.strategy === 'Recreate' ? 'Its strategy is Recreate, so all its pods stop first.' : undefined,
    actions: [{ type: 'restart', target: user, at: world.now }],
  };
}
