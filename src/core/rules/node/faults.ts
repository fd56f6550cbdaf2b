// What the rules about nodes share: which node a message means, and which pods a node's fault reaches.
import { faultBehind } from '../../analysis/scheduling/fit';
import { unschedulableFor, type Unschedulable } from '../../analysis/scheduling/unschedulable';
import type { CauseId } from '../../model/cause';
import type { Message, NodeFacts, PodFacts } from '../../model/facts';
import { sameRef, type ObjectRef } from '../../model/ref';
import type { World } from '../../world/world';

export const NODE_EFFECTS: readonly CauseId[] = [
  'rollout.stalled',
  'rollout.stuck-terminating',
  'api.kubelet-unreachable',
  'schedule.taint',
  'probe.readiness-failing',
  'volume.multi-attach',
  'volume.mount-failed',
];

const NAMED = /\bNode ([a-z\d][\w.-]{0,252}) status is now|\bnode="([\w.-]{1,253})"/;

export function isDown(node: NodeFacts | undefined): boolean {
  return node?.conditions.Ready?.holds === false;
}

/** `suspects` are the nodes that show the fault: a line that names none is of the only one. */
export function nodeOf(world: World, { subject, text }: Message, suspects: readonly NodeFacts[]): ObjectRef | null {
  if (subject?.kind === 'Node') return { kind: 'Node', name: subject.name };
  const name = world.pod(subject)?.node ?? NAMED.exec(text)?.slice(1).find(Boolean);
  if (name) return { kind: 'Node', name };
  return suspects.length === 1 ? (suspects[0]?.ref ?? null) : null;
}

/** What a container logs is about its own world, even where it names a runtime or a node. */
export function isOfNode(world: World, { source, section, subject }: Message): boolean {
  return source !== 'client' && !(source === 'text' && (!world.isExcerpt || (section?.isLog && subject)));
}

export function podsOn(world: World, node: ObjectRef | null): PodFacts[] {
  const pods = node ? world.seenPodsOn(node.name) : [];
  return pods.filter(({ phase }) => phase !== 'Succeeded' && phase !== 'Failed');
}

/** The pods that have no node because of the taint that stands for this fault. */
export function keptOff(world: World, fault: 'not-ready' | 'pressure'): Unschedulable[] {
  return unschedulableFor(world, 'taint').filter(({ taint }) => faultBehind(taint) === fault);
}

export function podsKeptOff(all: readonly Unschedulable[], node: ObjectRef | null): ObjectRef[] {
  return all
    .filter(({ nodes }) => nodes.length === 0 || nodes.some(({ ref }) => sameRef(ref, node)))
    .flatMap(({ alike }) => alike.flatMap(({ pod, message }) => pod?.ref ?? message?.subject ?? []));
}

export function subjectPod({ subject }: Message): ObjectRef[] {
  return subject?.kind === 'Pod' ? [subject] : [];
}

export function nodeWords(node: ObjectRef | null): string {
  return node ? `Node ${node.name}` : 'A node';
}
