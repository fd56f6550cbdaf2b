import { failedPulls } from '../../analysis/pulls/failed-pulls';
import type { Rule } from '../rule';
import { describePull } from './pulls';

export const rateLimited: Rule = {
  cause: 'image.rate-limited',
  about: { when: 'The registry answers 429, or the kubelet’s own limit on pulls a second holds the pull back.' },
  explains: ['rollout.stalled'],
  *detect(world) {
    for (const pull of failedPulls(world)) {
      if (pull.fault !== 'rate-limited') continue;
      const isKubelets = pull.message.text.includes('pull QPS exceeded');
      yield describePull(world, pull, {
        brief: 'pulls are rate-limited',
        summary: isKubelets
          ? 'The kubelet is asked for more pulls a second than its registryPullQPS allows.'
          : `${pull.registry} refuses more pulls for now: its rate limit is reached.`,
        fixes: isKubelets
          ? [{ title: 'Wait for the retry, or raise the kubelet’s registryPullQPS' }]
          : [
              {
                title: 'Pull with an account, through an imagePullSecret',
                detail: 'Anonymous pulls count by address.',
              },
              { title: 'Pull from a mirror, and avoid imagePullPolicy: Always' },
            ],
      });
    }
  },
};
