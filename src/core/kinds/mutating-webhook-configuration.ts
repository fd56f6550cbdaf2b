import type { V1MutatingWebhookConfiguration } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export const MUTATING_WEBHOOK_CONFIGURATIONS: KindDefinition<OtherFacts<V1MutatingWebhookConfiguration>> = {
  kind: 'MutatingWebhookConfiguration',
  group: 'admissionregistration.k8s.io',
  plural: 'mutatingwebhookconfigurations',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};
