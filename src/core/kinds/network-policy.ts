import type { V1NetworkPolicy } from '@kubernetes/client-node';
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
