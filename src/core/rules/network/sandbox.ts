import type { Detection } from '../../engine/rule';
import type { World } from '../../engine/world';
import type { Message } from '../../model/facts';
import type { Sign } from '../../signs/sign';
import { messageEvidence } from '../common/evidence';
import { AFTER_WORKLOADS, heard } from '../common/heard';
import { isJoining, isSettingUp } from '../common/new-nodes';

/** What is said of pods and nodes that still lack a network. */
export function sandboxFailures(world: World, ...signs: Sign[]): Message[] {
  return heard(world, ...signs)
    .map(({ message }) => message)
    .filter(({ subject }) => {
      const node = subject?.kind === 'Node' ? world.node(subject.name) : undefined;
      if (node) return !node.conditions.Ready?.holds && !isJoining(world, node);
      const pod = world.pod(subject);
      return !pod || (!pod.ready && pod.ips.length === 0 && !isSettingUp(world, pod));
    });
}

export function sandboxSighting(message: Message): Omit<Detection, 'brief' | 'summary' | 'fixes'> {
  const { subject = null, section, firstAt, source } = message;
  return {
    subject,
    output: section,
    severity: 'error',
    certainty: 'confirmed',
    // A kubelet says this all the while that something else keeps the plugin from being installed.
    precedence: subject ? 0 : AFTER_WORKLOADS + 0.25,
    evidence: [messageEvidence(message)],
    since: source === 'text' ? undefined : firstAt,
  };
}
