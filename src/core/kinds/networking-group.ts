import type { V1Ingress, V1IngressClass, V1NetworkPolicy } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export type NetworkPolicyFacts = OtherFacts<V1NetworkPolicy>;

export const NETWORK_POLICIES: KindDefinition<NetworkPolicyFacts> = {
  kind: 'NetworkPolicy',
  group: 'networking.k8s.io',
  plural: 'networkpolicies',
  shortName: 'netpol',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export type IngressFacts = OtherFacts<V1Ingress>;

export const INGRESSES: KindDefinition<IngressFacts> = {
  kind: 'Ingress',
  group: 'networking.k8s.io',
  plural: 'ingresses',
  shortName: 'ing',
  namespaced: true,
  load: 'watched',
  summarize: keepWhole,
};

export type IngressClassFacts = OtherFacts<V1IngressClass>;

export const INGRESS_CLASSES: KindDefinition<IngressClassFacts> = {
  kind: 'IngressClass',
  group: 'networking.k8s.io',
  plural: 'ingressclasses',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};
