// The routes of a world, and the Services that they send traffic to.
import type { Backend, RouteFacts } from '../kinds/shared/route';
import type { ServicePort } from '../model/facts';
import type { Evidence } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import { appendAt, RefMap } from '../model/ref-map';
import { onceForEachWorld } from '../world/once';
import type { World } from '../world/world';
import { fieldEvidence } from './evidence';

/** A probe of streams lists every Ingress to find its own, and is no diagnosis of them. */
export const routesOf = onceForEachWorld((world): readonly RouteFacts[] =>
  world.others.filter(
    (facts): facts is RouteFacts =>
      'route' in facts &&
      facts.deletedAt === undefined &&
      (world.isExcerpt || world.watches('Service', facts.ref.namespace)),
  ),
);

const byService = onceForEachWorld((world) => {
  const index = new RefMap<[RouteFacts, Backend][]>();
  for (const facts of routesOf(world))
    for (const backend of facts.route.backends) appendAt(index, backend.ref, [facts, backend]);
  return index;
});

/** That a route sends traffic to the Service, or to one port of it. Empty if none does. */
export function routeEvidence(world: World, service: ObjectRef, port?: ServicePort): Evidence[] {
  const found = byService(world)
    .get(service)
    ?.find(([, backend]) => !port || !backend.port || isPortOf(backend, port));
  return found ? [backendEvidence(...found)] : [];
}

export function isPortOf(backend: Backend, { port, name }: ServicePort): boolean {
  return backend.port === `${port}` || backend.port === name;
}

export function backendEvidence(facts: RouteFacts, { ref, port, rule, path, error }: Backend): Evidence {
  const sends = `${facts.ref.kind} ${facts.ref.name} sends ${rule || 'requests'}`;
  return fieldEvidence(facts, path, `${sends} to ${ref.name}${port ? `:${port}` : ''}${error ? ` (${error})` : ''}`);
}
