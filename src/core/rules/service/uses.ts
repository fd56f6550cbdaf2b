import { activeMatches } from '../../analysis/active-matches';
import { failedCalls } from '../../analysis/calls/failed-calls';
import { WEBHOOK_FAILED, webhookService } from '../../analysis/calls/relayed';
import { routeEvidence } from '../../analysis/routes';
import type { CauseId } from '../../model/cause';
import { refKey, type ObjectRef } from '../../model/ref';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';

/** What a Service that leads nowhere does to those that call it. */
export const CALLS_FAIL: readonly CauseId[] = [
  'container.dependency-unreachable',
  'route.upstream-error',
  'api.etcd-unhealthy',
  'api.aggregated-unavailable',
  'api.webhook-unavailable',
];

const missedServices = onceForEachWorld(
  (world) =>
    new Set(
      [
        ...failedCalls(world).map((call) => call.service?.ref),
        ...world.apiServices.map((each) => (each.available?.holds === false ? each.service : undefined)),
        ...activeMatches(world, WEBHOOK_FAILED).map(({ message }) => webhookService(message.text)),
      ].flatMap((ref) => (ref ? refKey(ref) : [])),
    ),
);

/** A route points at this Service; or a container, or the API server for a webhook or an APIService, has tried it and failed. */
export function isInUse(world: World, service: ObjectRef): boolean {
  return missedServices(world).has(refKey(service)) || routeEvidence(world, service).length > 0;
}
