import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { failedPulls, type FailedPull } from '../../analysis/pulls/failed-pulls';
import { MISSING_OR_PRIVATE } from '../../analysis/pulls/registry-errors';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { listed } from '../../util/format';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { briefWith, describePull } from './pulls';

const NOT_RETRIEVED = /Unable to retrieve some image pull secrets \(([^)]{1,600})\)/;

export const imageUnauthorized: Rule = {
  cause: 'image.unauthorized',
  about: {
    when: 'The registry refuses the pull. Says whether the pod has a pull Secret, and whether that exists. `likely` where the registry gives the same answer for a repository that does not exist.',
    notFor: 'A token server that cannot be reached.',
  },
  explains: ['rollout.stalled'],
  detect: (world, request) =>
    failedPulls(world)
      .filter(({ fault }) => fault === 'unauthorized')
      .map((pull) => describeRefusal(world, request, pull)),
};

function describeRefusal(world: World, request: RequestEvidence, pull: FailedPull): Detection {
  const { message, pod, image, registry } = pull;
  const credentials = pod && credentialsOf(world, request, pod);
  const mayBeMissing = MISSING_OR_PRIVATE.test(message.text) && !credentials?.absent;
  const why = credentials?.absent ?? (mayBeMissing ? 'the repository is private, or does not exist' : undefined);
  return describePull(world, pull, {
    certainty: mayBeMissing ? 'likely' : 'confirmed',
    brief: briefWith('pull denied', image),
    summary: `${registry} refuses the pull${image ? ` of ${image}` : ''}${why ? `: ${why}` : ''}.`,
    reliesOn: pod?.pullSecrets.map((name) => ({ kind: 'Secret', namespace: pod.ref.namespace, name })),
    evidence: credentials ? [credentials.evidence] : [],
    toSettle: mayBeMissing
      ? 'Pull the image yourself while logged in. If that fails too, its name is wrong.'
      : undefined,
    fixes: [
      credentials?.fix ?? { title: 'Give the pod an imagePullSecret that may read this repository' },
      ...(mayBeMissing ? [{ title: 'Correct the repository’s name' }] : []),
    ],
  });
}

function credentialsOf(
  world: World,
  request: RequestEvidence,
  pod: PodFacts,
): { evidence: Evidence; absent?: string; fix?: Fix } | undefined {
  const { ref, pullSecrets } = pod;
  const need = pullSecrets.length > 0 && ref.namespace && ({ type: 'secret-names', namespace: ref.namespace } as const);
  if (need) request(need, ref);
  const names = need ? world.answer(need)?.names : undefined;
  const failureMessage = world.messagesAbout(pod).find(({ text }) => NOT_RETRIEVED.test(text));
  const missing = names
    ? pullSecrets.find((name) => !names.includes(name))
    : NOT_RETRIEVED.exec(failureMessage?.text ?? '')?.[1];
  const field = (text: string): Evidence => fieldEvidence(pod, ['spec', 'imagePullSecrets'], text);
  if (missing) {
    const nearest = nearestName(missing, names ?? []);
    return {
      absent: `pull Secret "${missing}" does not exist${nearest ? `; the nearest name is "${nearest}"` : ''}`,
      evidence: failureMessage ? messageEvidence(failureMessage) : field(`imagePullSecrets names ${missing}`),
      fix: { title: nearest ? `Refer to "${nearest}" instead, if that was meant` : `Create Secret "${missing}"` },
    };
  }
  if (pullSecrets.length > 0) {
    return {
      evidence: field(`It pulls with ${listed(pullSecrets)}`),
      fix: { title: `Renew the credentials in ${listed(pullSecrets)}`, detail: 'They must name this registry’s host.' },
    };
  }
  // A description never shows pull Secrets.
  return world.isExcerpt ? undefined : { evidence: fieldEvidence(pod, ['spec'], 'It has no imagePullSecrets') };
}
