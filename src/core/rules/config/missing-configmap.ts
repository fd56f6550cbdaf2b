import { lookUp } from '../../analysis/look-up';
import { repoint } from '../../fixes/repoint';
import { CONFIG_MAPS } from '../../kinds/core-group';
import type { Rule } from '../rule';
import { configErrors, NO_CONFIGMAP } from './config-errors';
import { keysOf } from './keys';
import { describeMissing } from './missing-source';

const NAME_FIELD = /\/configMap(?:Ref|KeyRef)?\/name$/;

export const missingConfigMap: Rule = {
  cause: 'config.missing-configmap',
  about: {
    when: 'A variable or volume needs a ConfigMap that does not exist, or a program dies asking for one. Offers the nearest name; `info` once it exists.',
    notFor: 'An optional reference; a missing key.',
  },
  explains: ['rollout.stalled', 'container.crash'],
  *detect(world, request) {
    for (const error of configErrors(world)) {
      const { subject, text } = error.message;
      const name = NO_CONFIGMAP.exec(text)?.[1];
      if (!name) continue;
      const namespace = subject?.namespace;
      if (subject && namespace && error.isKubelets) lookUp(world, request, subject, 'ConfigMap', namespace);
      yield describeMissing(world, error, {
        kind: 'ConfigMap',
        name,
        names: world.namesOf('ConfigMap', namespace),
        useInstead(nearest, uses) {
          const keys = keysOf(world.summary(CONFIG_MAPS, { kind: 'ConfigMap', namespace, name: nearest }));
          const wouldDo = uses.every((use) => use.keys.every((key) => keys.includes(key)));
          return repoint(world, subject ?? null, name, nearest, (path) => wouldDo && NAME_FIELD.test(path));
        },
      });
    }
  },
};
