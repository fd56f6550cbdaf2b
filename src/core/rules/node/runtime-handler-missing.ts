import { activeMatches } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { messageEvidence } from '../../analysis/evidence';
import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';

const NO_HANDLER = messagePattern([
  ['containerd', /no runtime for \W{1,4}([\w-]{1,63})\W{1,4} is configured/, 'no runtime for "runsc" is configured'],
  [
    'containerd',
    /\W([\w.-]{1,63})\W{1,4} binary not installed/,
    'runtime "io.containerd.kata.v2" binary not installed',
  ],
  ['CRI-O', /failed to find runtime handler ([\w-]{1,63})/, 'failed to find runtime handler kata from runtime list'],
  ['cri-dockerd', /RuntimeHandler \W{1,4}([\w-]{1,63})\W{1,4} not supported/, 'RuntimeHandler "nvidia" not supported'],
]);

export const runtimeHandlerMissing: Rule = {
  cause: 'node.runtime-handler-missing',
  about: { when: 'The container runtime of a pod’s node lacks the handler that the pod’s RuntimeClass names.' },
  explains: ['rollout.stalled'],
  detect: (world) =>
    activeMatches(world, NO_HANDLER).map(({ message, match }) => {
      const handler = match.slice(1).find(Boolean);
      return {
        ...attribute(world, message),
        certainty: 'confirmed',
        brief: `no runtime handler ${handler}`,
        summary: `The container runtime of ${world.pod(message.subject)?.node ?? 'the node'} has no handler ${handler}.`,
        evidence: [messageEvidence(message)],
        since: message.firstAt,
        fixes: [
          { title: `Install ${handler} on the node, add it to the runtime’s configuration, and restart the runtime` },
          { title: 'If only some nodes have it, select them in the RuntimeClass’s scheduling.nodeSelector' },
        ],
      };
    }),
};
