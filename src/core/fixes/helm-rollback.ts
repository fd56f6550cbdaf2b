// The way back for what Helm installed. Undoing a rollout would leave the release's ConfigMaps and Secrets as they are.
import { finishedBefore, lastStartedUnder, revisionBehind } from '../analysis/delivery/helm-history';
import { isPending, type HelmRelease } from '../analysis/delivery/helm-releases';
import { waitsOnBrokenPods } from '../analysis/rollouts/controller-revisions';
import { suspectStep } from '../analysis/rollouts/revisions';
import { isUnfinished } from '../analysis/rollouts/state';
import type { HelmRevision } from '../evidence/helm-revisions';
import type { WorkloadFacts } from '../model/facts';
import type { Fix } from '../model/finding';
import { duration } from '../util/format';
import type { World } from '../world/world';
import { helmLine } from './command';
import { revertInSource } from './source-revision';

type Named = { name: string; namespace?: string };

/** To the last revision before `bad`. `replaces` are the workloads that get another template by it. */
export function helmRollback(
  world: World,
  release: HelmRelease,
  bad: HelmRevision,
  replaces: readonly WorkloadFacts[] = [],
): Fix {
  const { name, namespace, latest } = release;
  const good = finishedBefore(release, bad);
  if (!good)
    return {
      title: `Correct the chart or its values, and upgrade Helm release ${name}`,
      detail: `Helm holds no finished revision from before revision ${bad.number} to go back to.`,
      settings: helmLine(['history', name], namespace, world.observations),
    };
  const count = latest.number - good.number;
  const proven = lastStartedUnder(world, release, bad);
  const stuck = replaces.find(waitsOnBrokenPods);
  const detail = [
    isPending(latest) && 'First make sure that no Helm run is still at work on it.',
    `Revision ${good.number} is the last that Helm finished before revision ${bad.number}, where the trouble began.`,
    `This takes back ${count > 1 ? `revisions ${good.number + 1} to ${latest.number}` : `revision ${latest.number}`} in all of the release’s objects, ConfigMaps and Secrets included.`,
    proven &&
      proven.number < good.number &&
      `No ready pod has started since revision ${proven.number}, so if the fault stays, go back to that one.`,
    stuck && `Then delete the failed pods of ${stuck.ref.name}, which does not replace them by itself.`,
  ];
  return {
    title: `Roll back Helm release ${name} to revision ${good.number}`,
    detail: detail.filter(Boolean).join(' '),
    actions: [
      {
        type: 'helmRollback',
        target: { kind: 'Release', namespace, name },
        revision: good.number,
        latest: { number: latest.number, status: latest.status, createdAt: latest.createdAt },
        replaces: replaces.map(({ ref }) => ref),
      },
    ],
  };
}

/** For a release whose latest revision is not to be kept. One before it may be deployed, and broken all the same. */
export function leaveLatestRevision(world: World, release: HelmRelease): Fix {
  const synced = release.workloads.find(({ syncedBy }) => syncedBy);
  if (synced?.syncedBy) return revertInSource(world, synced.kind, synced.syncedBy);
  const broken = release.workloads.filter(isUnfinished).flatMap((workload) => {
    const step = suspectStep(world, workload);
    const bad = step && revisionBehind(world, release, workload, step);
    return bad ? { workload, bad } : [];
  });
  const [first] = broken.sort((a, b) => a.bad.number - b.bad.number);
  const replaces = broken.map(({ workload }) => workload);
  return helmRollback(world, release, first?.bad ?? release.latest, replaces);
}

/** Where the revisions are not known. `changedAt` is when the workload first changed for the worse. */
export function helmRollbackByHand(
  world: World,
  kind: string,
  { name, namespace }: Named,
  changedAt: number | undefined,
): Fix {
  const age = world.hasClock ? world.secondsSince(changedAt) : undefined;
  const change = age === undefined ? 'this change' : `the change of ${duration(age)} ago`;
  return {
    title: `Find the last good revision of Helm release ${name}, and run helm rollback`,
    detail: `Helm release ${name} owns this ${kind}, and its revisions were not read. Take the last one from before ${change} that is not failed or pending: a broken one is called deployed too. Helm needs the right to list Secrets. Undoing the rollout would leave the release’s ConfigMaps and Secrets as they are.`,
    settings: helmLine(['history', name], namespace, world.observations),
  };
}
