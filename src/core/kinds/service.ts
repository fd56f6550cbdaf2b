import type { V1Service, V1ServicePort } from '@kubernetes/client-node';
import type { ServiceFacts } from '../model/facts';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import { numberOf, scalarOf, scalarsOf, stringOf, stringsOf } from '../util/json';
import type { Cells, KindDefinition } from './definition';
import { managerOf } from './shared/managers';
import type { Identity } from './shared/metadata';
import { ipOrNothing, items, labelsIn, portOf } from './text/values';

const NO_ADDRESS = { loadBalancer: {} };

export const SERVICES: KindDefinition = {
  kind: 'Service',
  group: '',
  plural: 'services',
  shortName: 'svc',
  namespaced: true,
  load: 'watched',
  summarize: summarizeService,
  tables: [
    {
      columns: ['CLUSTER-IP', 'PORT(S)'],
      bareRow:
        /^(?:(?<NAMESPACE>[a-z\d-]+)\s+)?(?<NAME>[a-z\d/-]+)\s+(?<TYPE>ClusterIP|NodePort|LoadBalancer)\s+(?<CLUSTER_IP>[\d.]+|None)\s+(?<EXTERNAL_IP>\S+)\s+(?<PORTS>\d\S*)/,
      fields: (cells) => ({
        status: (cells['EXTERNAL-IP'] ?? cells.EXTERNAL_IP) === '<pending>' ? NO_ADDRESS : undefined,
        spec: {
          type: cells.TYPE,
          clusterIP: ipOrNothing(cells['CLUSTER-IP'] ?? cells.CLUSTER_IP),
          externalName: cells.TYPE === 'ExternalName' ? cells['EXTERNAL-IP'] : undefined,
          selector: selectorOf(cells),
          ports: items(cells['PORT(S)'] ?? cells.PORTS).map((port) => ({
            port: parseInt(port),
            protocol: port.split('/')[1],
          })),
        },
      }),
    },
  ],
  description: {
    tells: /^(?:TargetPort|Session Affinity)$/,
    fields: (description) => ({
      // The address would stand between these two.
      status:
        description.entry('IP') && description.entry('Port') && !description.entry('LoadBalancer Ingress')
          ? NO_ADDRESS
          : undefined,
      spec: {
        type: description.value('Type', ['status', 'loadBalancer']),
        externalIPs: items(description.value('External IPs')),
        clusterIP: ipOrNothing(description.value('IP')),
        externalName: description.value('External Name'),
        selector: description.entry('Selector') && labelsIn(items(description.value('Selector', ['spec', 'selector']))),
        ports: description
          .parts(({ key }) => key === 'Port')
          .map((part, index) => {
            const [, name, port, protocol] =
              /^(?:(\S+)\s+)?(\d+)\/(\w+)/.exec(part.value('Port', ['spec', 'ports', index]) ?? '') ?? [];
            const [target] = part.value('TargetPort', ['spec', 'ports', index, 'targetPort'])?.split('/') ?? [];
            const endpoints = part.entry('Endpoints');
            return {
              hasEndpoints: endpoints && /[\d\]]:\d{1,5}(?:[, ]|$)/.test(endpoints.value),
              name: name === '<unset>' ? undefined : name,
              port: Number(port),
              protocol,
              targetPort: target && portOf(target),
            };
          }),
      },
    }),
  },
};

/** Only `describe` gives `hasEndpoints`. */
type Port = Wire<V1ServicePort & { hasEndpoints: boolean }>;

function summarizeService(raw: Wire<V1Service>, identity: Identity): ServiceFacts {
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
    awaitsAddress: (spec.type === 'LoadBalancer' && hasNoAddress(raw)) || undefined,
  };
}

/** A manifest has no status. */
function hasNoAddress({ spec, status }: Wire<V1Service>): boolean {
  const { loadBalancer } = fieldsOf(status);
  return (
    !!loadBalancer &&
    itemsOf(fieldsOf(loadBalancer).ingress).length + stringsOf(fieldsOf(spec).externalIPs).length === 0
  );
}

function selectorOf({ SELECTOR }: Cells): Record<string, string> | undefined {
  return SELECTOR === undefined ? undefined : labelsIn(items(SELECTOR));
}
