// A higher limit of CPU or memory, sized by what the workload's pods are seen to use.
import { amountOf, readingsAlike, type Reading } from '../analysis/usage/readings';
import type { ContainerFacts, PodFacts } from '../model/facts';
import type { Fix } from '../model/finding';
import { fieldsOf } from '../model/wire';
import { scalarOf } from '../util/json';
import { formatMilli, parseMilli } from '../util/quantity';
import type { World } from '../world/world';
import { inTemplate, isOutsideTemplate, patchContainer, reaching } from './container-patch';

type Resource = 'cpu' | 'memory';

const NOUNS = { cpu: 'CPU', memory: 'memory' };
/** In cores and bytes. */
const STEPS = { cpu: 0.05, memory: 16 * 2 ** 20 };
const HEADROOM = 1.5;

/** The pod of its workload in which this container uses most. One of an earlier revision may have a higher limit. */
export function busiest(
  world: World,
  pod: PodFacts,
  container: ContainerFacts,
  resource: Resource,
): (Reading & { used: number }) | undefined {
  return readingsAlike(world, pod, container)
    .map((each) => ({ ...each, used: (resource === 'cpu' ? each.cores : each.workingSetBytes) ?? 0 }))
    .filter(({ used }) => used > 0)
    .sort((a, b) => b.used - a.used)[0];
}

/** Half as much again as is used, rounded up. */
export function withHeadroom(resource: Resource, used = 0): number {
  return Math.ceil((used * HEADROOM) / STEPS[resource] - 1e-9) * STEPS[resource];
}

/** `raised` is in cores or bytes. */
export function raiseLimit(
  world: World,
  pod: PodFacts,
  container: ContainerFacts,
  { resource, raised, detail }: { resource: Resource; raised: number; detail: string },
): Fix {
  const noun = NOUNS[resource];
  if (isOutsideTemplate(world, pod, container)) {
    return {
      title: `Raise its ${noun} limit where it is set`,
      detail: `The pod template has no container ${container.name}. A webhook may add it to each pod.`,
    };
  }
  const podLimit = amountOf(pod.resources.limits[resource]);
  const limit = parseMilli(container.limits[resource] ?? pod.resources.limits[resource]) ?? 0;
  const due = scalarOf(fieldsOf(fieldsOf(inTemplate(world, pod, container)?.resources).limits)[resource]);
  // What suits this pod could be less than the template's.
  if ((parseMilli(due) ?? 0) > limit)
    return { title: 'Get the newest revision rolled out', detail: `It has a ${noun} limit of ${due} already.` };
  const amount = formatMilli(resource, Math.round(raised * 1000));
  const amounts = { [resource]: amount };
  // The server refuses a container's limit that is above its pod's.
  if (podLimit !== undefined && raised > podLimit) {
    const limited = { resources: { limits: amounts } };
    return {
      title: `Raise the pod’s ${noun} limit to ${amount}`,
      detail,
      actions: patchContainer(world, pod, container, container.limits[resource] ? limited : {}, limited),
    };
  }
  const change = { type: 'setResources', container: container.name, field: 'limits', amounts } as const;
  return {
    title: `Raise the ${noun} limit to ${amount}`,
    detail,
    actions: reaching(world, pod, (target) => ({ ...change, target })),
  };
}
