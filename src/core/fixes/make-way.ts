import type { Holders } from '../analysis/scheduling/holders';
import type { PodFacts } from '../model/facts';
import type { Fix } from '../model/finding';
import { counted } from '../util/format';
import type { World } from '../world/world';
import { patched } from './common';

/** For a place that the pod's own workload holds. */
export function makeWay(world: World, pod: PodFacts | undefined, { old, peers }: Holders): Fix[] {
  const workload = pod && world.workload(world.rolloutOf(pod.ref));
  if (workload?.kind !== 'Deployment' && workload?.kind !== 'StatefulSet') return [];
  const { ref, kind, desired } = workload;
  const places = old.length + peers.length;
  if (old.length > 0 && kind === 'Deployment' && places >= desired) {
    const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };
    return [
      {
        title: 'Stop an old pod before starting a new one',
        detail: desired === 1 ? 'It has one replica, so it is down until the new pod is ready.' : undefined,
        actions: patched(ref, { spec: { strategy } }),
      },
    ];
  }
  if (old.length > 0 || places === 0 || places >= desired) return [];
  return [
    {
      title: `Scale to the ${counted(places, 'replica')} that ${places === 1 ? 'fits' : 'fit'}`,
      actions: [{ type: 'scale', target: ref, replicas: places }],
    },
  ];
}
