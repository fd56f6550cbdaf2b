import type { World } from '../../world/world';
import type { Call } from './failed-calls';
import { missedService } from './missing-service';
import { RESOLVER_FAILED } from './wordings';

export function isDnsFailure(world: World, call: Call): boolean {
  const { way, service, message, pod } = call;
  if (way?.name !== 'unresolved' || missedService(world, call)) return false;
  if (RESOLVER_FAILED.test(message?.text ?? '')) return true;
  if (!service || service.clusterIps.length === 0) return false;
  // The Service may have come after the error.
  const endedAt = pod?.containers.find(({ name }) => name === call.container)?.lastTermination?.finishedAt;
  return (service.createdAt ?? 0) < (endedAt ?? Infinity);
}
