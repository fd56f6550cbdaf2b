import { failuresAt, releaseDetection, WAITED } from '../../analysis/delivery/releases';
import { adviceFor, named, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';

const ADVICE: Advice = [
  [/namespaces? "[^"]+" not found/, 'Create the namespace, or add it to what is synced'],
  [/not permitted in project/, 'Allow the resource or the destination in the AppProject'],
  [/decrypt|sops/i, 'Give the Kustomization the key that the file was encrypted for, in spec.decryption'],
  [/[Ss]ource|artifact/, 'Check that its source exists and is ready', 'flux get sources all -A'],
  [/backoff limit|completed unsuccessfully/, 'Read the log of the hook’s Job'],
  [
    WAITED,
    'Diagnose the object that is not healthy',
    'flux tree kustomization NAME or argocd app get NAME lists what was applied.',
  ],
  [/^/, 'Correct the object that it names in the repository, and sync again'],
];

export const syncFailed: Rule = {
  cause: 'gitops.sync-failed',
  about: {
    when: 'An Argo CD Application or a Flux Kustomization failed to sync, or what it applied is not healthy. A fault of its source or of those objects is its cause.',
    notFor: 'One that is suspended, is only out of sync, or waits for a dependency.',
    isSymptom: true,
  },
  followsAnyFault: true,
  replaces: ['object.unhealthy'],
  detect: (world) =>
    failuresAt(world, 'sync').map((failure) => {
      const { message, words } = failure;
      const said = releaseDetection(world, failure);
      const hasApplied =
        /health|Degraded/i.test(words) || (message.origin.type === 'field' && message.origin.path[1] === 'health');
      return {
        ...said,
        isFallback: true,
        tier: said.subject ? 'unhealthy-object' : 'abandoned-wait',
        brief: hasApplied ? 'what it applied is unhealthy' : 'sync failed',
        summary: `${named(message.subject, 'An application')} ${hasApplied ? 'has applied objects that are not healthy' : 'failed to sync'}: ${words}`,
        fixes: adviceFor(ADVICE, hasApplied ? 'health' : words),
      };
    }),
};
