import type { ObjectRef } from '../../model/ref';
import { resolveAddress } from '../../world/address';
import type { World } from '../../world/world';
import type { Call } from './failed-calls';
import { serviceMeant } from './settings';
import { RESOLVER_FAILED } from './wordings';

/** The Service that a call was for, if there is none. */
export function missedService(world: World, { address, subject, way, message }: Call): ObjectRef | undefined {
  const service = address && absentService(world, address.host, subject?.namespace);
  // A name that was refused had resolved.
  if (!service || way?.name === 'refused' || way?.name === 'no-route') return undefined;
  if (world.covers('Service', service.namespace)) return service;
  const isDenied = way?.name === 'unresolved' && !RESOLVER_FAILED.test(message?.text ?? '');
  return isDenied && !world.canFetch ? service : undefined;
}

export function absentService(world: World, host: string, namespace: string | undefined): ObjectRef | undefined {
  if (resolveAddress(world, host, namespace)) return undefined;
  const service = serviceMeant(host, namespace);
  if (!service || world.service(service) || world.pod({ ...service, kind: 'Pod' }) || world.node(host))
    return undefined;
  const isInCluster =
    service.namespace === namespace ||
    /\.svc\b/.test(host) ||
    world.services.some(({ ref }) => ref.namespace === service.namespace);
  return isInCluster ? service : undefined;
}
