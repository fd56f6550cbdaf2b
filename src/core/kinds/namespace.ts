import type { AnyObject } from '../model/wire';
import type { KindDefinition } from './definition';
import { conditionMessage, conditionsOf, labelsOf } from './shared/metadata';

export const NAMESPACES: KindDefinition = {
  kind: 'Namespace',
  group: '',
  plural: 'namespaces',
  shortName: 'ns',
  namespaced: false,
  load: 'watched',
  summarize(raw: AnyObject, identity) {
    const statusMessages = Object.values(conditionsOf(raw)).flatMap((each) =>
      each?.holds ? conditionMessage(identity, each) : [],
    );
    return { type: 'namespace', ...identity, labels: labelsOf(raw), statusMessages };
  },
};
