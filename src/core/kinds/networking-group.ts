import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export const NETWORK_POLICIES: KindDefinition = {
  kind: 'NetworkPolicy',
  group: 'networking.k8s.io',
  plural: 'networkpolicies',
  shortName: 'netpol',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export const INGRESSES: KindDefinition = {
  kind: 'Ingress',
  group: 'networking.k8s.io',
  plural: 'ingresses',
  shortName: 'ing',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export const INGRESS_CLASSES: KindDefinition = {
  kind: 'IngressClass',
  group: 'networking.k8s.io',
  plural: 'ingressclasses',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};
