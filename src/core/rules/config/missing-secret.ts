import { repoint } from '../../fixes/repoint';
import type { Detection, RequestEvidence } from '../../model/detection';
import { sameRef, type ObjectRef } from '../../model/ref';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { configErrors, NO_SECRET } from './config-errors';
import { describeMissing } from './missing-source';

/** A controller needs a moment to write the Secret of an object that was applied with the pod. */
const NEW_SECONDS = 30;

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
      const missing = describeMissing(world, error, {
        kind: 'Secret',
        name,
        names: subject && error.isKubelets ? secretNames(world, request, subject) : [],
        // Its keys are not read, so nothing shows that the other Secret would do.
        useInstead: (nearest) => repoint(world, null, name, nearest),
      });
      yield withProvider(world, missing, { kind: 'Secret', namespace: subject?.namespace, name });
    }
  },
};

/** A Secret that a controller writes is not one to create by hand. */
function withProvider(world: World, missing: Detection, secret: ObjectRef): Detection {
  const provider = world.others.find(({ provides }) => provides?.some((each) => sameRef(each, secret)));
  if (!provider || missing.severity === 'info') return { ...missing, reliesOn: [secret] };
  const { ref, health, createdAt } = provider;
  const isNew = world.hasClock && (world.secondsSince(createdAt) ?? Infinity) < NEW_SECONDS;
  return {
    ...missing,
    severity: isNew && health?.state !== 'failing' ? 'info' : missing.severity,
    reliesOn: [secret],
    fixes: [{ title: `Get ${ref.kind} ${ref.name} to write it`, detail: 'The pod then starts by itself.' }],
  };
}

function secretNames(world: World, request: RequestEvidence, pod: ObjectRef): readonly string[] {
  const need = { type: 'secret-names', namespace: pod.namespace ?? '' } as const;
  if (pod.namespace) request(need, pod);
  return world.answer(need)?.names ?? world.namesOf('Secret', pod.namespace);
}
