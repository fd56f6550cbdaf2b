import type {
  V1APIService,
  V1EndpointSlice,
  V1Endpoints,
  V1ObjectReference,
  V1Service,
  V1ServicePort,
} from '@kubernetes/client-node';
import type { ApiServiceFacts, Endpoint, EndpointsFacts, ServiceFacts } from '../model/facts';
import { numberOf, scalarOf, scalarsOf, stringOf, stringsOf } from '../util/json';
import { managerOf } from './managers';
import { conditionsOf, namedRef, type Identity } from './metadata';
import { fieldsOf, itemsOf, type Wire } from './wire';

/** Only `describe` gives `hasEndpoints`. */
type Port = Wire<V1ServicePort & { hasEndpoints: boolean }>;

export function summarizeService(raw: Wire<V1Service>, identity: Identity): ServiceFacts {
  const spec = fieldsOf(raw.spec);
  return {
    type: 'service',
    ...identity,
    statusMessages: [],
    managerWarning: managerOf(raw, identity.ref)?.warning,
    clusterIps: stringsOf(spec.clusterIPs ?? [spec.clusterIP]).filter((ip) => ip !== '' && ip !== 'None'),
    ports: itemsOf(spec.ports).map(({ name, port, protocol, targetPort, hasEndpoints }: Port) => ({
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

export function summarizeSlice(raw: Wire<V1EndpointSlice>, identity: Identity): EndpointsFacts {
  const service = fieldsOf(fieldsOf(raw.metadata).labels)['kubernetes.io/service-name'];
  const endpoints = itemsOf(raw.endpoints).map(({ addresses, conditions, targetRef }) =>
    endpointOf(stringsOf(addresses)[0], fieldsOf(conditions).ready !== false, targetRef),
  );
  return endpointSet(identity, service, endpoints);
}

export function summarizeEndpoints(raw: Wire<V1Endpoints>, identity: Identity): EndpointsFacts {
  const endpoints = itemsOf(raw.subsets).flatMap(({ addresses, notReadyAddresses }) => [
    ...itemsOf(addresses).map(({ ip, targetRef }) => endpointOf(ip, true, targetRef)),
    ...itemsOf(notReadyAddresses).map(({ ip, targetRef }) => endpointOf(ip, false, targetRef)),
  ]);
  return endpointSet(identity, identity.ref.name, endpoints);
}

function endpointSet(identity: Identity, service: unknown, endpoints: readonly Endpoint[]): EndpointsFacts {
  const owner = namedRef('Service', service, identity.ref.namespace);
  return { type: 'endpoints', ...identity, owner, statusMessages: [], endpoints };
}

function endpointOf(ip: unknown, ready: boolean, target: Wire<V1ObjectReference> | undefined): Endpoint {
  const { kind, name, namespace } = fieldsOf(target);
  return { ip: stringOf(ip) ?? '', ready, pod: kind === 'Pod' ? namedRef(kind, name, namespace) : undefined };
}

export function summarizeApiService(raw: Wire<V1APIService>, identity: Identity): ApiServiceFacts {
  const { name, namespace } = fieldsOf(fieldsOf(raw.spec).service);
  const service = namedRef('Service', name, namespace);
  return { type: 'api-service', ...identity, statusMessages: [], service, available: conditionsOf(raw).Available };
}
