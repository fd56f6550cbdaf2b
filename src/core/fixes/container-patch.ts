// Changes to a container, made in the template of its pod's workload.
import type { V1Container } from '@kubernetes/client-node';
import { waitsOnBrokenPods } from '../analysis/rollouts/controller-revisions';
import { templateOf } from '../kinds/shared/template';
import type { Action } from '../model/action';
import type { ContainerFacts, PodFacts } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import type { JsonObject } from '../util/json';
import type { World } from '../world/world';
import { deletePods } from './common';

/** None where the template is not known whole, as from a text. */
function templateContainers(world: World, pod: PodFacts): Wire<V1Container>[] {
  const workload = !world.canWrite ? undefined : world.workload(world.rolloutOf(pod.ref));
  const { containers, initContainers } = fieldsOf(workload && templateOf(workload).spec);
  return [...itemsOf(containers), ...itemsOf(initContainers)];
}

/** The container as the next pod will have it. */
export function inTemplate(world: World, pod: PodFacts, { name }: ContainerFacts): Wire<V1Container> | undefined {
  return templateContainers(world, pod).find((each) => each.name === name);
}

/** A webhook added it, or the newest revision has dropped it. */
export function isOutsideTemplate(world: World, pod: PodFacts, container: ContainerFacts): boolean {
  return templateContainers(world, pod).length > 0 && !inTemplate(world, pod, container);
}

/** A change of the pod's workload, with what else it takes to reach the pod. A Job's template cannot be changed. */
export function reaching(world: World, pod: PodFacts, change: (owner: ObjectRef) => Action): Action[] | undefined {
  const owner = world.rolloutOf(pod.ref);
  const workload = world.workload(owner);
  const isManual = workload?.strategy === 'OnDelete';
  if (owner.kind === 'Deployment' || (owner.kind === 'DaemonSet' && !isManual)) return [change(owner)];
  if (!workload || !world.canWrite || workload.partition) return undefined;
  if (owner.kind !== 'StatefulSet' && owner.kind !== 'DaemonSet') return undefined;
  if (!waitsOnBrokenPods(workload)) return [change(owner)];
  // A pod that is merely starting is left alone.
  const broken = world
    .podsOf(owner)
    .filter((each) => !each.ready && (each === pod || each.containers.some(({ restarts }) => restarts > 0)));
  return [change(owner), ...deletePods(owner, broken.map(({ ref }) => ref.name).sort())];
}

/** Merges fields into a container of the pod's workload, where that would reach the pod. */
export function patchContainer(
  world: World,
  pod: PodFacts | undefined,
  container: ContainerFacts | undefined,
  fields: JsonObject,
  podFields: JsonObject = {},
): Action[] | undefined {
  if (!pod || !container?.name || isOutsideTemplate(world, pod, container)) return undefined;
  const list = container.role === 'app' ? 'containers' : 'initContainers';
  const patch = { spec: { template: { spec: { ...podFields, [list]: [{ name: container.name, ...fields }] } } } };
  return reaching(world, pod, (target) => ({ type: 'patch', target, patchType: 'strategic', patch }));
}
