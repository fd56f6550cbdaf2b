// Restart, Scale and Delete Pod: changes that the user asks for, which no finding has offered.
import { isUnfinished } from '../analysis/rollouts/state';
import { HORIZONTAL_POD_AUTOSCALERS } from '../kinds/horizontal-pod-autoscaler';
import type { OwnAction } from '../model/action';
import { isProblem, type Finding, type Fix } from '../model/finding';
import { InputError } from '../model/input-error';
import { fullName, sameRef, type ObjectRef } from '../model/ref';
import { counted, listed } from '../util/format';
import type { World } from '../world/world';
import type { Progress } from './progress';

const KINDS: Record<OwnAction['type'], readonly string[]> = {
  restart: ['Deployment', 'StatefulSet', 'DaemonSet'],
  scale: ['Deployment', 'StatefulSet', 'ReplicaSet', 'Rollout', 'DeploymentConfig'],
  deletePod: ['Pod'],
};
const MAX_REPLICAS = 10_000;

export function canTake(type: OwnAction['type'], { kind }: ObjectRef): boolean {
  return KINDS[type].includes(kind);
}

export function fixFor(world: World, action: OwnAction): Required<Pick<Fix, 'title' | 'actions'>> & Fix {
  const target = action.type === 'deletePod' ? action.target : world.rolloutOf(action.target);
  if (!canTake(action.type, target))
    throw new InputError(`This is for the kinds ${listed(KINDS[action.type])}, and not for ${fullName(target)}.`);
  if (action.type === 'restart')
    return {
      title: `Restart ${target.name}`,
      detail: 'Its pods are replaced. Undo replaces them once more.',
      actions: [{ type: 'restart', target, at: world.now ?? 0 }],
    };
  if (action.type === 'deletePod')
    return { title: `Delete pod ${target.name}`, actions: [{ type: 'delete', target, uid: world.pod(target)?.uid }] };
  const { replicas } = action;
  if (!Number.isInteger(replicas) || replicas < 0 || replicas > MAX_REPLICAS)
    throw new InputError(`The number of replicas is a whole number from 0 to ${MAX_REPLICAS}.`);
  const scaler = world
    .summaries(HORIZONTAL_POD_AUTOSCALERS, target.namespace)
    .find(({ uses }) => uses?.some((ref) => sameRef(ref, target)));
  const detail =
    replicas === 0
      ? 'All of its pods stop.'
      : scaler && `HorizontalPodAutoscaler ${scaler.ref.name} sets its replicas, and may change them back.`;
  return {
    title: `Scale ${target.name} to ${counted(replicas, 'replica')}`,
    detail,
    actions: [{ type: 'scale', target, replicas }],
  };
}

export interface ActionBaseline {
  /** The workload, or a pod that has none. */
  subject: ObjectRef;
  /** That the change gave the workload. */
  generation: number;
  deletedUid?: string;
  /** Of the pods and the findings from before it. */
  podUids: ReadonlySet<string | undefined>;
  findingIds: ReadonlySet<string>;
}

export function actionProgress(world: World, findings: readonly Finding[], baseline: ActionBaseline): Progress {
  const { subject, generation, deletedUid, podUids, findingIds } = baseline;
  const pods = world.podsOf(subject);
  const workload = world.workload(subject);
  if (deletedUid && pods.some(({ uid }) => uid === deletedUid))
    return { state: 'applied', text: 'The pod is still stopping.' };
  if (!workload || workload.kind === 'Job')
    return deletedUid
      ? { state: 'recovered', text: 'The pod is gone.' }
      : { state: 'gone', text: `${subject.name} was deleted.` };
  if (workload.observedGeneration < generation) return { state: 'applied', text: 'Waiting for it to take effect.' };
  const problems = findings.filter((each) => isProblem(each) && sameRef(each.subject, subject));
  // The faults of pods that are about to go say nothing of this change.
  const fault = problems.find((each) =>
    each.pods.length > 0
      ? each.pods.some((ref) => !podUids.has(world.pod(ref)?.uid))
      : !each.causedBy && !findingIds.has(each.id),
  );
  const { desired, updated, available } = workload;
  const counts = `${subject.name} has ${updated}/${desired} updated and ${available} available.`;
  if (isUnfinished(workload) || available < desired || fault)
    return fault ? { state: 'failed', text: fault.summary } : { state: 'applied', text: counts };
  return { state: 'recovered', text: `${counts} ${problems[0]?.summary ?? ''}`.trim() };
}
