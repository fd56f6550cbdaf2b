import { captured } from '../../analysis/active-matches';
import { adviceFor, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';
import { EFFECTS, refusalsAs } from './refusals';

const OWNER = /conflicts? with "([^"]+)"|release-name" must equal "[^"]*": current value is "([^"]+)"/;

export const conflict: Rule = {
  cause: 'apply.conflict',
  about: {
    when: 'Another field manager, Helm release or Argo CD application owns what is applied, or a manifest has an old `resourceVersion`.',
    notFor: 'A controller’s update that it retries because the object was modified.',
  },
  explains: EFFECTS,
  detect: (world) =>
    refusalsAs(world, 'apply.conflict', ({ object, words, text }) => {
      const owner = captured(OWNER, text);
      const advice: Advice = [
        [
          /Apply failed/,
          `Leave those fields to ${owner ?? 'their manager'} by taking them out of the manifest, or take them over with --force-conflicts`,
          'A manager that is a controller will set them again.',
        ],
        [/has been modified/, 'Take metadata.resourceVersion out of the manifest, and apply it again'],
        [
          /re-?use a name/,
          'Use helm upgrade --install, or another name',
          'helm list --all shows the release that has the name.',
        ],
        [/part of applications/, 'Keep the object in only one of the applications'],
        [
          /current value is/,
          `Rename the object in this release, or remove it from ${owner ? `release ${owner}` : 'the other one'}`,
        ],
        [
          /^/,
          'Adopt the object with --take-ownership, or rename it in the chart',
          'Before Helm 3.17, give it the label and the annotations that the message names.',
        ],
      ];
      return {
        brief: owner ? `owned by ${owner}` : 'conflicts with what exists',
        summary: `${object ?? 'What is applied'} conflicts with ${owner ? `what ${owner} owns` : 'what the cluster has'}: ${words}`,
        fixes: adviceFor(advice, text),
      };
    }),
};
