import { failedPulls, type FailedPull } from '../../analysis/pulls/failed-pulls';
import { MALFORMED, NEVER_PULLED, UNQUALIFIED } from '../../analysis/pulls/registry-errors';
import type { Detection } from '../../model/detection';
import type { Rule } from '../rule';
import { briefWith, describePull } from './pulls';

export const imageNotFound: Rule = {
  cause: 'image.not-found',
  about: {
    when: 'The registry answers that it has no such tag or repository, the name is not a valid reference, or the pull policy is Never and the node lacks the image.',
    notFor: '"May require authorization", which is `image.unauthorized`; another platform; no answer.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    failedPulls(world)
      .filter(({ fault }) => fault === 'not-found')
      .map((pull) => describePull(world, pull, tell(pull))),
};

function tell({ message: { text }, image, what }: FailedPull): Pick<Detection, 'brief' | 'summary' | 'fixes'> {
  if (MALFORMED.test(text)) {
    return {
      brief: 'invalid image name',
      summary: `${what} cannot exist: its name is not a valid reference.`,
      fixes: [
        { title: 'Correct the image’s name', detail: 'Look for capitals, an empty tag or an unfilled variable.' },
      ],
    };
  }
  const brief = briefWith('image not found', image);
  if (UNQUALIFIED.test(text)) {
    const summary = `${what} names no registry, and CRI-O will not guess one.`;
    return { brief, summary, fixes: [{ title: 'Put the registry in the image’s name' }] };
  }
  if (NEVER_PULLED.test(text)) {
    const summary = `${what} is not on the node, and its pull policy is Never.`;
    return { brief, summary, fixes: [{ title: 'Load the image onto the node, or allow the pull' }] };
  }
  const summary = `${what} does not exist: the registry has no such tag or repository.`;
  return { brief, summary, fixes: [{ title: 'Correct the tag, or push the image' }] };
}
