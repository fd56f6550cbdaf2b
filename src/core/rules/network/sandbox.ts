import { activeMatches } from '../../analysis/active-matches';
import { messageEvidence } from '../../analysis/evidence';
import { isJoining, isSettingUp } from '../../analysis/new-nodes';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { MessagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

/** What is said of pods and nodes that still lack a network. */
export function sandboxFailures(world: World, ...patterns: MessagePattern[]): Message[] {
  return activeMatches(world, ...patterns)
    .map(({ message }) => message)
    .filter(({ subject }) => {
      const node = subject?.kind === 'Node' ? world.node(subject.name) : undefined;
      if (node) return !node.conditions.Ready?.holds && !isJoining(world, node);
      const pod = world.pod(subject);
      return !pod || (!pod.ready && pod.ips.length === 0 && !isSettingUp(world, pod));
    });
}

export function sandboxDetection(message: Message): Omit<Detection, 'brief' | 'summary' | 'fixes'> {
  const { subject = null, section, firstAt, source } = message;
  return {
    subject,
    output: section,
    severity: 'error',
    certainty: 'confirmed',
    // A kubelet says this all the while that something else keeps the plugin from being installed.
    tier: subject ? 'workload' : 'background-error',
    evidence: [messageEvidence(message)],
    since: source === 'text' ? undefined : firstAt,
  };
}
