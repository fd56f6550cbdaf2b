import type { V1ControllerRevision } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export type ControllerRevisionFacts = OtherFacts<V1ControllerRevision>;

export const CONTROLLER_REVISIONS: KindDefinition<ControllerRevisionFacts> = {
  kind: 'ControllerRevision',
  group: 'apps',
  plural: 'controllerrevisions',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};
