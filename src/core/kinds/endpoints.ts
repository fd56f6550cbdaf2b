import type { V1Endpoints, V1EndpointSlice, V1ObjectReference } from '@kubernetes/client-node';
import type { Endpoint, EndpointsFacts } from '../model/facts';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import { numberOf, stringOf, stringsOf } from '../util/json';
import type { KindDefinition } from './definition';
import { namedRef, type Identity } from './shared/metadata';
import { addressesOf } from './text/values';

export const ENDPOINT_SLICES: KindDefinition = {
  kind: 'EndpointSlice',
  group: 'discovery.k8s.io',
  plural: 'endpointslices',
  namespaced: true,
  load: 'watched',
  summarize: summarizeSlice,
};

/** What came before EndpointSlices. */
export const ENDPOINTS: KindDefinition = {
  kind: 'Endpoints',
  group: '',
  plural: 'endpoints',
  shortName: 'ep',
  namespaced: true,
  load: 'text',
  summarize: summarizeEndpoints,
  tables: [
    {
      columns: ['ENDPOINTS', 'AGE'],
      fields: ({ ENDPOINTS }) => ({ subsets: [{ addresses: addressesOf(ENDPOINTS) }] }),
    },
  ],
  description: {
    tells: /^Subsets$/,
    fields: (description) => ({
      subsets: description
        .parts(({ key }) => key === 'Addresses')
        .map((part) => ({
          addresses: addressesOf(part.value('Addresses')),
          notReadyAddresses: addressesOf(part.value('NotReadyAddresses')),
        })),
    }),
  },
};

function summarizeSlice(raw: Wire<V1EndpointSlice>, identity: Identity): EndpointsFacts {
  const labels = fieldsOf(fieldsOf(raw.metadata).labels);
  const endpoints = itemsOf(raw.endpoints).map(({ addresses, conditions, targetRef }) =>
    endpointOf(stringsOf(addresses)[0], fieldsOf(conditions).ready !== false, targetRef),
  );
  const set = endpointSet(identity, labels['kubernetes.io/service-name'], endpoints);
  if (!raw.ports || labels['endpointslice.kubernetes.io/managed-by'] === 'endpointslice-controller.k8s.io') return set;
  return {
    ...set,
    ports: itemsOf(raw.ports).map(({ name, port }) => ({ name: stringOf(name) ?? '', port: numberOf(port) })),
  };
}

function summarizeEndpoints(raw: Wire<V1Endpoints>, identity: Identity): EndpointsFacts {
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
