// What the panel offers for a closer look, chosen by the cause.
import { canTake } from '../../core/fixes/own-actions';
import type { Finding } from '../../core/model/finding';
import type { ObjectRef } from '../../core/model/ref';
import { podsOfTarget } from '../../core/world/target-pods';
import type { World } from '../../core/world/world';
import type { PodActionView } from '../../protocol/panel';
import { hasRun } from '../pods/choice';

const OF_TRAFFIC = /^(?:service|route|network|mesh|probe)\.|^container\.listens-on-loopback/;
const OF_CALLS = /^container\.dependency-unreachable|^network\.(?:dns|policy-blocks|service-proxy-down)/;

/** Aimed at the root cause's subject, which may not be what the panel is about. */
export function podActionViews(world: World, target: ObjectRef, root: Finding | undefined): PodActionView[] {
  const subject = root?.subject ?? target;
  const [failing] = root?.pods ?? [];
  const facts = world.object(subject);
  const containers = podsOfTarget(world, subject).flatMap((pod) => pod.containers);
  const isRunning = containers.some(({ state }) => state?.type === 'running');
  const isRoute = !!facts && (facts.type === 'service' || 'route' in facts);
  const isCaller = !!root && OF_CALLS.test(root.cause) && isRunning;
  // A pod that has never run cannot be entered, and its healthy siblings are not the question.
  const canEnter = (world.pod(failing)?.containers ?? containers).some(hasRun);
  const offers: [PodActionView['command'], string, boolean][] = [
    ['showLogs', 'Show Logs', canEnter && subject.kind !== 'Service'],
    ['openShell', 'Open Shell', canEnter],
    ['debugContainer', 'Debug Container', canEnter],
    ['traceFrom', 'Trace from Here', isCaller],
    ['trace', 'Trace', !isCaller && (isRoute || (isRunning && (!root || OF_TRAFFIC.test(root.cause))))],
    ['forwardPort', 'Forward Port', isRunning && (!root || OF_TRAFFIC.test(root.cause))],
    ['restart', 'Restart…', !root && canTake('restart', subject)],
  ];
  return offers.flatMap(([command, title, helps]) => (helps ? { command, title, object: subject } : []));
}
