import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export const CONTROLLER_REVISIONS: KindDefinition = {
  kind: 'ControllerRevision',
  group: 'apps',
  plural: 'controllerrevisions',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};
