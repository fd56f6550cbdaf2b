import { failuresAt, releaseDetection } from '../../analysis/delivery/releases';
import { named } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';
import { releaseArguments } from './release';

export const releasePending: Rule = {
  cause: 'helm.release-pending',
  about: {
    when: 'Helm refuses to act because the last revision of a release is pending. A listing that only shows the pending revision is a warning.',
    notFor: 'A pending revision that a deployed one follows.',
  },
  detect: (world) =>
    failuresAt(world, 'pending').map((failure) => {
      const { message } = failure;
      const [release, namespace] = releaseArguments(message);
      const state = /pending-\w+/.exec(message.text)?.[0];
      const what = named(message.subject, release === 'RELEASE' ? 'the release' : `release ${release}`);
      return {
        ...releaseDetection(world, failure),
        ...(state && { severity: 'warning', certainty: 'likely' }),
        brief: 'Helm release is pending',
        summary: `The last revision of ${what} is ${state ?? 'pending'}, so Helm takes it that another operation is in progress. One is still running, or was interrupted.`,
        fixes: [
          {
            title: 'If no other Helm run is under way, roll back to the last deployed revision',
            detail: `helm history ${release}${namespace} lists them. Then: helm rollback ${release} REVISION${namespace}`,
          },
          { title: 'If it was never deployed, uninstall it and install it again' },
        ],
      };
    }),
};
