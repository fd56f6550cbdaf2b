import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence } from '../../analysis/evidence';
import { failedRunOf } from '../../analysis/failed-runs';
import { podBlocker, startUpAllowance } from '../../analysis/rollouts/blockers';
import { controllerRevisionsOf, waitsOnBrokenPods } from '../../analysis/rollouts/controller-revisions';
import { deletePods, patched } from '../../fixes/common';
import { templateOf } from '../../kinds/shared/template';
import type { Detection } from '../../model/detection';
import type { PodFacts, WorkloadFacts } from '../../model/facts';
import { fieldsOf, itemsOf } from '../../model/wire';
import { counted } from '../../util/format';
import { stringOf } from '../../util/json';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** For a pod that shows no fault but being unready. */
const PATIENCE_SECONDS = 30;

export const statefulSetStuck: Rule = {
  cause: 'rollout.statefulset-stuck',
  about: {
    when: 'A StatefulSet’s template has changed, but the controller waits for a broken pod of an earlier revision, which must be deleted. As `info`: OnDelete or a partition holds the change back.',
    notFor: 'A pod that fails at the newest revision; a `Parallel` StatefulSet, until it is seen to pass the pod over.',
  },
  explains: [
    'rollout.stalled',
    'image.not-found',
    'image.unauthorized',
    'image.registry-unreachable',
    'image.wrong-architecture',
    'config.missing-secret',
    'config.missing-configmap',
    'config.missing-key',
    'container.crash',
    'container.oom-killed',
    'probe.liveness-kills',
    'probe.readiness-failing',
    'schedule.insufficient-resources',
    'schedule.no-device',
    'schedule.gated',
  ],
  *detect(world) {
    for (const set of world.workloads) {
      if (set.kind !== 'StatefulSet' || set.deletedAt !== undefined || set.generation > set.observedGeneration)
        continue;
      const broken = world.podsOf(set.ref).filter((pod) => isCurrentPod(world, pod) && isBroken(world, set, pod));
      const stale = broken.filter((pod) => isOutdated(set, pod));
      if (
        stale.length > 0 &&
        stale.length === broken.length &&
        (waitsOnBrokenPods(set) || hasStopped(world, set, stale))
      )
        yield* stale.map((pod) => describeStale(set, pod, stale));
      else if (isHeld(set)) yield describeHold(set);
    }
  },
};

function isBroken(world: World, set: WorkloadFacts, pod: PodFacts): boolean {
  // Deleting a pod of a lost node would only hang.
  if (pod.ready || world.node(pod.node)?.conditions.Ready?.holds === false) return false;
  if (podBlocker(world, pod)) return true;
  if (pod.containers.some((each) => failedRunOf(world, pod, each)?.mayPass === false)) return true;
  // The revision that once served may just be slow to start.
  const waited = world.secondsSince(pod.readyChangedAt ?? pod.createdAt) ?? 0;
  return pod.revisionHash !== set.settledRevision && waited > Math.max(PATIENCE_SECONDS, startUpAllowance(pod));
}

/** Under `maxUnavailable`, even a Parallel StatefulSet leaves a broken pod alone. */
function hasStopped(world: World, set: WorkloadFacts, stale: readonly PodFacts[]): boolean {
  const others = world.podsOf(set.ref).filter((pod) => !stale.includes(pod));
  const times = [controllerRevisionsOf(world, set)[0]?.createdAt, ...others.map((pod) => pod.readyChangedAt)];
  return (
    set.existing >= set.desired &&
    others.every(({ ready, deletedAt }) => ready && deletedAt === undefined) &&
    times.every((time) => (world.secondsSince(time) ?? 0) > PATIENCE_SECONDS + (set.minReadySeconds ?? 0))
  );
}

/** It would come back as something else. */
function isOutdated(set: WorkloadFacts, pod: PodFacts): boolean {
  const isBelowPartition = Number(/\d+$/.exec(pod.ref.name)?.[0]) < set.firstOrdinal + (set.partition ?? 0);
  const due = isBelowPartition ? set.settledRevision : set.revision;
  return due && pod.revisionHash ? pod.revisionHash !== due : !isBelowPartition && !!newerImage(set, pod);
}

/** A description shows no revisions. Webhooks rewrite registries, so only names and tags are compared. */
function newerImage(set: WorkloadFacts, pod: PodFacts): string | undefined {
  const tail = (image: string): string => image.slice(image.lastIndexOf('/') + 1).replace(/@.*/, '');
  return itemsOf(fieldsOf(templateOf(set).spec).containers)
    .map(({ name, image }) => ({ due: stringOf(image), has: pod.containers.find((each) => each.name === name)?.image }))
    .find(({ due, has }) => due && has && tail(due) !== tail(has))?.due;
}

function describeStale(set: WorkloadFacts, pod: PodFacts, all: readonly PodFacts[]): Detection {
  const { name } = pod.ref;
  const image = newerImage(set, pod);
  const revisions =
    set.revision && `Pod ${name} is of revision ${pod.revisionHash}, and the template is ${set.revision}`;
  const names = all.map(({ ref }) => ref.name).sort();
  return {
    subject: pod.ref,
    tier: 'stale-pod',
    severity: 'error',
    certainty: revisions ? 'confirmed' : 'likely',
    brief: `broken old pod ${name} must be deleted`,
    summary: `The template of ${set.ref.name} has changed, but the controller will not replace ${name} while it is not ready.`,
    evidence: [
      ...(revisions ? [fieldEvidence(pod, ['metadata', 'labels'], revisions)] : []),
      ...(image ? [fieldEvidence(set, ['spec', 'template'], `The template now has image ${image}`)] : []),
    ],
    since: pod.createdAt,
    fixes: [
      {
        title: `Delete ${names.length > 1 ? counted(names.length, 'broken pod') : `pod ${name}`}`,
        detail: 'The controller makes it again from the new template. Its claims are kept.',
        actions: deletePods(set.ref, names),
      },
    ],
  };
}

function isHeld({
  strategy,
  partition = 0,
  revision,
  settledRevision,
  desired,
  existing,
  updated,
  ready,
}: WorkloadFacts): boolean {
  if (!revision || revision === settledRevision || updated >= existing || ready !== desired || existing !== desired)
    return false;
  return strategy === 'OnDelete' || (partition > 0 && updated >= desired - partition);
}

function describeHold(set: WorkloadFacts): Detection {
  const { ref, strategy, partition, existing, updated } = set;
  const isManual = strategy === 'OnDelete';
  const holder = isManual ? 'OnDelete' : `partition ${partition}`;
  const updateStrategy = isManual ? { type: 'RollingUpdate' } : { rollingUpdate: { partition: 0 } };
  const patch = { spec: { updateStrategy } };
  return {
    subject: ref,
    severity: 'info',
    certainty: 'confirmed',
    brief: `update held by ${holder}`,
    summary: `StatefulSet ${ref.name} keeps ${counted(existing - updated, 'pod')} on an earlier revision, because of ${holder}.`,
    evidence: [
      fieldEvidence(
        set,
        ['spec', 'updateStrategy'],
        `The update strategy has ${holder}; ${updated} of ${existing} updated`,
      ),
    ],
    fixes: [
      ...(isManual ? [{ title: 'Delete the old pods, one at a time' }] : []),
      {
        title: isManual ? 'Let the controller replace them' : 'Lower the partition to 0',
        detail: 'The hold may be deliberate, or an operator’s.',
        actions: patched(ref, patch, 'merge'),
      },
    ],
  };
}
