import { failuresAt, releaseDetection, WAITED } from '../../analysis/delivery/releases';
import { adviceFor, named, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';
import { releaseArguments } from './release';

export const releaseFailed: Rule = {
  cause: 'helm.release-failed',
  about: {
    when: 'Helm or a Flux HelmRelease says only that an install, an upgrade or a rollback failed or timed out. A fault of the release’s workloads is its cause.',
    notFor: 'A failed revision that a deployed one follows; a suspended HelmRelease.',
    isSymptom: true,
  },
  followsAnyFault: true,
  replaces: ['object.unhealthy'],
  detect: (world) =>
    failuresAt(world, 'release').map((failure) => {
      const { message, words } = failure;
      const [release, namespace] = releaseArguments(message);
      const advice: Advice = [
        [
          /has no deployed releases/,
          'Uninstall the release, whose first install never succeeded, and install it again',
        ],
        [
          /retries exhausted|attempt\(s\)/,
          'Read why the last attempt failed',
          'It is in the HelmRelease’s Released condition and its events.',
        ],
        [
          WAITED,
          'Find what the release waited for',
          `kubectl${namespace} get pods,jobs,pvc,services shows what is not ready. If it was only slow, raise the timeout.`,
        ],
        [/^/, 'Correct what Helm’s message names', `helm history ${release}${namespace} shows what each revision met.`],
      ];
      const retry = { title: 'Then have Flux try again', detail: 'flux reconcile helmrelease NAME --reset' };
      const isNamed = message.subject?.kind === 'HelmRelease';
      return {
        ...releaseDetection(world, failure),
        isFallback: true,
        tier: isNamed ? 'unhealthy-object' : 'abandoned-wait',
        brief: 'Helm release failed',
        summary: `${named(message.subject, release === 'RELEASE' ? 'A Helm release' : `Helm release ${release}`)} failed: ${words}`,
        fixes: [...adviceFor(advice, words), ...(isNamed ? [retry] : [])],
      };
    }),
};
