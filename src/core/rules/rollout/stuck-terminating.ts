import { fieldEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { awaitedDepartures } from '../../analysis/rollouts/blockers';
import { deletePods } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Facts, Message, PodFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { UNNAMED } from '../../model/names';
import { refKey } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { append } from '../../util/collections';
import { clipped, duration, listed } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const NAMESPACE_HELD = messagePattern(
  /Some content in the namespace has finalizers remaining: ([^"]{1,300})|unable to create new content in namespace (\S{1,63}) because it is being terminated|^\s{0,8}([a-z\d-]{1,63})\s{1,80}Terminating\s{1,20}\d\w{1,8}\s{0,8}$/,
);
/** Past the end of the grace period. */
const POD_SECONDS = 30;
/** Finalizers of other kinds often wait for a cloud, or for pods to drain. */
const OTHER_SECONDS = 300;
const PERSISTENT_COUNT = 5;

export const stuckTerminating: Rule = {
  cause: 'rollout.stuck-terminating',
  about: {
    when: 'A pod is still there 30 s after its grace period, or an object of any other kind 5 minutes after its deletion. Names the finalizer, or the node that does not confirm. An error where the controller waits for that pod, and otherwise a warning.',
    notFor: 'A pod within its grace period, however long that is.',
  },
  explains: ['rollout.stalled'],
  tier: 'terminating',
  *detect(world) {
    const alike = new Map<string, PodFacts[]>();
    for (const pod of world.pods) {
      if (isOverdue(world, pod, POD_SECONDS))
        append(alike, `${refKey(world.rolloutOf(pod.ref))} ${pod.finalizers?.join()} ${isLost(world, pod)}`, pod);
    }
    for (const pods of alike.values()) yield* describePods(world, pods);
    for (const facts of world.observations.facts) {
      const isHeld = facts.type === 'namespace' || (facts.type !== 'pod' && facts.finalizers?.length);
      if (isHeld && isOverdue(world, facts, OTHER_SECONDS)) yield describeObject(world, facts);
    }
    if (!world.isExcerpt) return;
    const areLeaving = alike.size === 0 && listsOnlyLeavers(world);
    if (areLeaving)
      for (const pod of world.pods)
        yield* describePods(world, [pod]).map((each): Detection => ({ ...each, certainty: 'possible' }));
    for (const message of world.messages) {
      const persists = message.reason === 'FailedKillPod' && (message.count ?? 1) >= PERSISTENT_COUNT;
      // Events that are pasted without their pod's name are of a pod that the text shows.
      const isReported = isUnnamed(message)
        ? alike.size > 0 || areLeaving
        : isOverdue(world, world.pod(message.subject), POD_SECONDS) || (areLeaving && !!world.pod(message.subject));
      if (persists && !isReported) yield describeUnkillable(message);
    }
    for (const { message, match } of world.matching(NAMESPACE_HELD)) {
      if (!isOverdue(world, world.object(message.subject), OTHER_SECONDS)) yield describeFromMessage(message, match);
    }
  },
};

function isOverdue(world: World, facts: Facts | undefined, patience: number): boolean {
  if (facts?.deletedAt === undefined) return false;
  // A text's clock stops at its latest date, which may well be that of the deletion.
  const hasEnded = facts.type !== 'pod' || facts.containers.every(({ state }) => state?.type !== 'running');
  if (!world.hasClock && hasEnded && facts.finalizers?.length) return true;
  // For a document of a pod that is still ready, that clock is only a guess.
  if (!world.hasClock && facts.type === 'pod' && facts.uid && facts.ready && !isLost(world, facts)) return false;
  return (world.secondsSince(facts.deletedAt) ?? 0) > patience;
}

/** A table does not say since when. But with no successor beside them, several old pods are not in a rollout. */
function listsOnlyLeavers(world: World): boolean {
  const isLeaving = ({ deletedAt, createdAt, containers }: PodFacts): boolean =>
    deletedAt !== undefined && !containers[0]?.name && (world.secondsSince(createdAt) ?? 0) > OTHER_SECONDS;
  const wasJustDeleted = world.observations.sections?.some(({ command = '' }) =>
    /delete|uninstall|scale/.test(command),
  );
  return world.pods.length > 1 && world.pods.every(isLeaving) && !wasJustDeleted;
}

function isUnnamed({ subject }: Message): boolean {
  return !subject || subject.name === UNNAMED;
}

function isLost(world: World, pod: PodFacts): boolean {
  return world.node(pod.node)?.conditions.Ready?.holds === false;
}

function describePods(world: World, pods: readonly PodFacts[]): Detection[] {
  const [pod] = pods;
  if (!pod) return [];
  const { ref, node, finalizers = [] } = pod;
  const names = pods.map((each) => each.ref.name).sort();
  const workload = world.workload(world.rolloutOf(ref));
  const lost = isLost(world, pod);
  const failure = world.messagesAbout(pod).find(({ reason }) => reason === 'FailedKillPod');
  const cited = failure ?? world.messages.find((each) => each.reason === 'FailedKillPod' && isUnnamed(each));
  const why = lost
    ? `node ${node} is not ready, and cannot confirm that it stopped`
    : (heldBy(pod) ?? (failure && 'the kubelet cannot stop it'));
  const force = {
    title: 'Delete it by force, once the node is surely off',
    detail: 'If it still runs there, two copies may write to the same data.',
    actions: finalizers.length === 0 ? deletePods(ref, names, true) : undefined,
  };
  const details: Omit<Detection, 'subject'> = {
    variant: lost ? 'node' : finalizers.join(),
    severity: workload && awaitedDepartures(world, workload).length > 0 ? 'error' : 'warning',
    certainty: why ? 'confirmed' : 'likely',
    brief: `stuck terminating${lost ? ': node lost' : finalizers[0] ? `: ${finalizers[0]}` : ''}`,
    summary: `Pod ${ref.name} is stuck terminating${why ? `: ${why}` : ''}.`,
    evidence: [deletion(world, pod), ...(cited ? [messageEvidence(cited)] : [])],
    toSettle: why
      ? undefined
      : `Read its finalizers with kubectl get pod ${ref.name} -o yaml. If it has none, read the kubelet’s log.`,
    since: pod.deletedAt,
    fixes: lost
      ? [{ title: `Bring node ${node} back` }, force]
      : finalizers.length > 0
        ? release(pod, names)
        : [FIX_RUNTIME],
  };
  return pods.map((each) => ({
    ...details,
    subject: each.ref,
    reliesOn: each.node ? [{ kind: 'Node', name: each.node }] : [],
  }));
}

function describeObject(world: World, facts: Facts): Detection {
  const { ref, statusMessages } = facts;
  const failureMessages = facts.type === 'namespace' ? statusMessages : [];
  const said = failureMessages.find(({ reason }) => reason === 'SomeFinalizersRemain') ?? failureMessages[0];
  const why = said ? clipped(quote(said.text), 300) : heldBy(facts);
  return {
    subject: ref,
    severity: 'warning',
    certainty: 'confirmed',
    brief: 'stuck terminating',
    summary: `${ref.kind} ${ref.name} is stuck terminating${why ? `: ${why}` : ''}.`,
    evidence: [...failureMessages.map(messageEvidence), deletion(world, facts)],
    since: facts.deletedAt,
    fixes: facts.type === 'namespace' ? [EMPTY_THE_NAMESPACE] : release(facts, [ref.name]),
  };
}

const FIX_RUNTIME: Fix = {
  title: 'Check the kubelet and the container runtime on its node',
  detail: 'Once they work, the kubelet finishes the deletion by itself.',
};
const EMPTY_THE_NAMESPACE: Fix = {
  title: 'Release what is left in the namespace',
  detail: 'Its conditions name it. Removing the namespace’s own finalizer would strand those objects.',
};

function describeFromMessage(message: Message, [, finalizers, refusing, name = refusing]: RegExpExecArray): Detection {
  return {
    subject: name ? { kind: 'Namespace', name } : (message.subject ?? null),
    severity: 'warning',
    certainty: finalizers ? 'confirmed' : 'possible',
    brief: 'namespace stuck terminating',
    summary: finalizers
      ? `A namespace cannot finish terminating, because finalizers remain: ${quote(finalizers)}.`
      : `Namespace ${name} is still terminating, so nothing can be created in it.`,
    evidence: [messageEvidence(message)],
    toSettle: name && `If it lasts, read its conditions: kubectl describe namespace ${name}`,
    fixes: [EMPTY_THE_NAMESPACE],
  };
}

function describeUnkillable(message: Message): Detection {
  return {
    subject: message.subject ?? null,
    severity: 'warning',
    certainty: 'likely',
    brief: 'stuck terminating',
    summary: 'A pod is stuck terminating: the kubelet keeps failing to stop it.',
    evidence: [messageEvidence(message)],
    toSettle: 'Read the logs of the container runtime and the network plugin on its node.',
    fixes: [FIX_RUNTIME],
  };
}

function heldBy({ finalizers = [] }: Facts): string | undefined {
  return finalizers.length > 0 ? `it waits for finalizer ${listed(finalizers)}` : undefined;
}

function deletion(world: World, facts: Facts): Evidence {
  const seconds = world.secondsSince(facts.deletedAt) ?? 0;
  // Only a pod's description says for how long. A text's clock is otherwise made up.
  const text =
    seconds > POD_SECONDS && (world.hasClock || facts.type === 'pod')
      ? `It should have been gone ${duration(seconds)} ago`
      : 'It has been deleted';
  return fieldEvidence(facts, ['metadata', 'deletionTimestamp'], text);
}

function release({ ref, finalizers = [] }: Facts, names: readonly string[]): Fix[] {
  const [name, ...alike] = names;
  if (!name || finalizers.length === 0)
    return [{ title: 'Read its finalizers, and get the controllers that own them running' }];
  const patch = { metadata: { finalizers: null } };
  return [
    { title: `Get the controller that owns ${listed(finalizers)} running` },
    {
      title: 'Remove the finalizers, if that controller is gone for good',
      detail: 'Whatever it would have cleaned up is left behind.',
      actions: [{ type: 'patch', target: { ...ref, name }, alike, patchType: 'merge', patch }],
    },
  ];
}
