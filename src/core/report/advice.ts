import { isUnfinished } from '../analysis/rollouts/state';
import { UNNAMED } from '../model/names';
import type { ObjectRef } from '../model/ref';
import { shellLine } from '../model/shell';
import type { World } from '../world/world';

const MAX_PODS = 3;

/** Commands whose output would show what a text does not. */
export function adviceFor(world: World): string[] {
  const kubectl = ({ namespace }: ObjectRef, ...args: string[]): string =>
    shellLine(['kubectl', ...(namespace ? ['-n', namespace] : []), ...args]);
  const pods = world.pods.filter(
    ({ ref, ready, phase }) => ready === false && phase !== 'Succeeded' && ref.name !== UNNAMED,
  );
  const logged = world.observations.answers.flatMap((answer) =>
    answer.type === 'log' && answer.pod.kind === 'Pod' && !world.pod(answer.pod) ? answer.pod : [],
  );
  const specific = [
    ...pods
      .slice(0, MAX_PODS)
      .flatMap(({ ref, phase }) => [
        kubectl(ref, 'describe', 'pod', ref.name),
        ...(phase === 'Running' ? [kubectl(ref, 'logs', ref.name, '--all-containers')] : []),
      ]),
    ...logged
      .slice(0, 1)
      .flatMap((ref) => [kubectl(ref, 'describe', 'pod', ref.name), kubectl(ref, 'logs', ref.name, '--previous')]),
    ...world.workloads
      .filter((each) => each.kind !== 'CronJob' && isUnfinished(each))
      .slice(0, 1)
      .flatMap(({ ref }) => [
        kubectl(ref, 'get', 'pods', '-o', 'wide'),
        kubectl(ref, 'get', 'events', '--sort-by=.lastTimestamp'),
      ]),
  ];
  if (specific.length > 0) return specific;
  const isAboutWatch = world.observations.sections?.some(({ command = '' }) =>
    /watch|\s-w\b|rollout status/.test(command),
  );
  return [
    ...(isAboutWatch ? ['watchglass probe'] : []),
    ...(world.pods.length === 0 ? ['kubectl get pods -A -o wide'] : []),
    'kubectl get events -A --field-selector type=Warning',
    'kubectl describe pod POD',
    'kubectl logs POD --previous',
  ];
}
