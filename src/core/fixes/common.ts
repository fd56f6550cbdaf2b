import { revisionBehind, templatesSince } from '../analysis/delivery/helm-history';
import { helmReleaseOf } from '../analysis/delivery/helm-releases';
import { failedRunOf } from '../analysis/failed-runs';
import { hasSameSpec } from '../analysis/rollouts/changes';
import { isOfRevision, waitsOnBrokenPods } from '../analysis/rollouts/controller-revisions';
import { typicalPod, type RevisionStep } from '../analysis/rollouts/revisions';
import type { Action, PatchType } from '../model/action';
import type { PodFacts, WorkloadFacts } from '../model/facts';
import type { Fix } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import { shellLine } from '../model/shell';
import type { World } from '../world/world';
import { placeFlags } from './command';
import { helmRollback, helmRollbackByHand } from './helm-rollback';
import { revertInSource } from './source-revision';

export function patched(target: ObjectRef, patch: object, patchType: PatchType = 'strategic'): Action[] {
  return [{ type: 'patch', target, patch, patchType }];
}

export function deletePods({ namespace }: ObjectRef, names: readonly string[], force?: boolean): Action[] {
  const [name, ...alike] = names;
  return name === undefined ? [] : [{ type: 'delete', target: { kind: 'Pod', namespace, name }, alike, force }];
}

/** For a fault that no rule can name. It fixes nothing, so it is a line to copy and no `command`. */
export function readEvents(world: World, { namespace }: Partial<ObjectRef> = {}): Fix {
  const place = placeFlags(world.observations);
  const words = ['get', 'events', '--field-selector=type=Warning', '--sort-by=.lastTimestamp'];
  return {
    title: 'Read the warnings among the events',
    settings: shellLine(['kubectl', ...place, ...words, ...(namespace ? ['-n', namespace] : ['-A'])]),
  };
}

/** The way back to the step's earlier revision, by whatever put the workload there. */
export function rollBack(world: World, step: RevisionStep | undefined): Fix[] {
  const workload = world.workload(step?.to.owner);
  if (!step || !workload) return [];
  // Without a readiness probe, a revision that crashes as well counts as serving between its crashes.
  const earlier = world.podsOf(workload.ref).filter((pod) => isOfRevision(pod, step.from.ref));
  const isLooping = (pod: PodFacts): boolean =>
    pod.containers.some((container) => failedRunOf(world, pod, container)?.mayPass === false);
  if (earlier.length > 0 && earlier.every(isLooping)) return [];
  const { syncedBy, helmRelease } = workload;
  const undo = undoRollout(world, workload, step);
  // A chart's checksum of its ConfigMap changes no more of the template than a restart does.
  const isRestart = step.changes.every(({ keys }) => keys.at(-1)?.endsWith('/restartedAt'));
  if (isRestart || !(syncedBy ?? helmRelease)) return undo;
  if (syncedBy) return [revertInSource(world, workload.kind, syncedBy)];
  const release = helmReleaseOf(world, workload);
  if (release) {
    const bad = revisionBehind(world, release, workload, step);
    // Undoing a change by hand brings back what Helm applied.
    return bad ? [helmRollback(world, release, bad, [workload])] : undo;
  }
  const readsConfig = typicalPod(world, workload)?.references.some(({ kind }) => kind !== 'PersistentVolumeClaim');
  const [next] = templatesSince(world, workload, step.from);
  const byHand = helmRelease ? [helmRollbackByHand(world, workload.kind, helmRelease, next?.startedAt)] : [];
  return [...byHand, ...(readsConfig === false ? undo : [])];
}

function undoRollout(world: World, workload: WorkloadFacts, step: RevisionStep): Fix[] {
  const { number, ready, ref } = step.from;
  if (number === undefined) return [];
  // Argo's undo patches /spec/template, which a PodTemplate does not have.
  if (workload.templateKind === 'PodTemplate') return [];
  // Only Argo undoes a rollout that is paused.
  if (workload.paused && workload.kind !== 'Rollout') return [];
  // After a mere restart, the earlier revision is the same program.
  if (hasSameSpec(step.from.template, step.to.template)) return [];
  const title = `Roll back to revision ${number}`;
  const detail =
    ready > 0
      ? `Revision ${number} is still serving.`
      : `Revision ${number} is the latest that shows no sign of having failed.`;
  const undo: Action = { type: 'rollBack', target: workload.ref, revision: number, keptIn: ref };
  const staying = podsThatStay(world, workload, step);
  if (staying.length === 0) return [{ title, detail, actions: [undo] }];
  return [
    {
      title: `${title}, then delete the pods that failed`,
      detail: `${detail} This ${workload.kind} does not replace a failed pod by itself.`,
      actions: [undo, ...deletePods(workload.ref, staying)],
    },
  ];
}

function podsThatStay(world: World, workload: WorkloadFacts, { to }: RevisionStep): string[] {
  if (!waitsOnBrokenPods(workload)) return [];
  return world.podsOf(workload.ref).flatMap((pod) => (!pod.ready && isOfRevision(pod, to.ref) ? pod.ref.name : []));
}
