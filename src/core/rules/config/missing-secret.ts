import { repoint } from '../../fixes/repoint';
import type { RequestEvidence } from '../../model/detection';
import type { ObjectRef } from '../../model/ref';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { configErrors, NO_SECRET } from './config-errors';
import { describeMissing } from './missing-source';

export const missingSecret: Rule = {
  cause: 'config.missing-secret',
  about: {
    when: 'A variable or volume needs a Secret that does not exist, or a program dies asking for one. Offers the nearest name; `info` once it exists. Only the names of Secrets are read.',
    notFor: 'An optional reference; a missing key; a missing pull Secret, which `image.unauthorized` names.',
  },
  explains: ['rollout.stalled', 'container.crash'],
  *detect(world, request) {
    for (const error of configErrors(world)) {
      const { subject, text } = error.message;
      const name = NO_SECRET.exec(text)?.[1];
      if (!name) continue;
      yield describeMissing(world, error, {
        kind: 'Secret',
        name,
        names: subject && error.isKubelets ? secretNames(world, request, subject) : [],
        // Its keys are not read, so nothing shows that the other Secret would do.
        useInstead: (nearest) => repoint(world, null, name, nearest),
      });
    }
  },
};

function secretNames(world: World, request: RequestEvidence, pod: ObjectRef): readonly string[] {
  const need = { type: 'secret-names', namespace: pod.namespace ?? '' } as const;
  if (pod.namespace) request(need, pod);
  return world.answer(need)?.names ?? world.namesOf('Secret', pod.namespace);
}
