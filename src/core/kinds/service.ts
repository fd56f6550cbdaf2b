import type { ApiServiceFacts, Endpoint, EndpointsFacts, ServiceFacts } from '../model/facts';
import { numberOf, objectOf, objectsOf, scalarOf, scalarsOf, stringOf, stringsOf, type JsonObject } from '../util/json';
import { managerOf } from './managers';
import { conditionsOf, namedRef, type Identity } from './metadata';

export function summarizeService(raw: JsonObject, identity: Identity): ServiceFacts {
  const spec = objectOf(raw.spec);
  return {
    type: 'service',
    ...identity,
    statusMessages: [],
    managerWarning: managerOf(raw, identity.ref)?.warning,
    clusterIps: stringsOf(spec.clusterIPs ?? [spec.clusterIP]).filter((ip) => ip !== '' && ip !== 'None'),
    ports: objectsOf(spec.ports).map(({ name, port, protocol, targetPort, hasEndpoints }) => ({
      name: stringOf(name),
      port: numberOf(port) ?? 0,
      protocol: stringOf(protocol) ?? 'TCP',
      targetPort: scalarOf(targetPort),
      hasEndpoints: typeof hasEndpoints === 'boolean' ? hasEndpoints : undefined,
    })),
    selector: scalarsOf(spec.selector),
    externalName: stringOf(spec.externalName),
  };
}

export function summarizeSlice(raw: JsonObject, identity: Identity): EndpointsFacts {
  const service = objectOf(objectOf(raw.metadata).labels)['kubernetes.io/service-name'];
  const endpoints = objectsOf(raw.endpoints).map(({ addresses, conditions, targetRef }) =>
    endpointOf(stringsOf(addresses)[0], objectOf(conditions).ready !== false, targetRef),
  );
  return endpointSet(identity, service, endpoints);
}

export function summarizeEndpoints(raw: JsonObject, identity: Identity): EndpointsFacts {
  const endpoints = objectsOf(raw.subsets).flatMap(({ addresses, notReadyAddresses }) => [
    ...objectsOf(addresses).map(({ ip, targetRef }) => endpointOf(ip, true, targetRef)),
    ...objectsOf(notReadyAddresses).map(({ ip, targetRef }) => endpointOf(ip, false, targetRef)),
  ]);
  return endpointSet(identity, identity.ref.name, endpoints);
}

function endpointSet(identity: Identity, service: unknown, endpoints: readonly Endpoint[]): EndpointsFacts {
  const owner = namedRef('Service', service, identity.ref.namespace);
  return { type: 'endpoints', ...identity, owner, statusMessages: [], endpoints };
}

function endpointOf(ip: unknown, ready: boolean, target: unknown): Endpoint {
  const { kind, name, namespace } = objectOf(target);
  return { ip: stringOf(ip) ?? '', ready, pod: kind === 'Pod' ? namedRef(kind, name, namespace) : undefined };
}

export function summarizeApiService(raw: JsonObject, identity: Identity): ApiServiceFacts {
  const { name, namespace } = objectOf(objectOf(raw.spec).service);
  const service = namedRef('Service', name, namespace);
  return { type: 'api-service', ...identity, statusMessages: [], service, available: conditionsOf(raw).Available };
}
