import { configEdits, type ConfigEdit } from '../../analysis/config-edits';
import { tieOf } from '../../analysis/config/ties';
import { isServing } from '../../analysis/config/timing';
import { freshUses, staleUses, startedAt, type ConfigUse } from '../../analysis/config/uses';
import { isCurrentPod } from '../../analysis/current';
import { failedRunOf } from '../../analysis/failed-runs';
import { unreadyContainers } from '../../analysis/probes/unready';
import { restart } from '../../fixes/config';
import type { Detection } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { distinctRefs, type ObjectRef } from '../../model/ref';
import { counted } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import {
  containersOf,
  editEvidence,
  editWords,
  failureOf,
  keyWords,
  NEEDS_A_TIE,
  objectWords,
  tieWords,
} from './failure';

export const configStale: Rule = {
  cause: 'config.stale',
  about: {
    when: 'Containers started before a ConfigMap or Secret was edited, and have its old value in a variable or a `subPath` file. `info`, unless they fail and their error points at it. Offers the restart, or warns against it while newer pods fail. A healthy workload is checked only when it is diagnosed by name',
    notFor: 'A whole mounted volume, which the kubelet updates; pods that a rollout is replacing',
  },
  *detect(world) {
    const read = world.observations.answers.flatMap((answer) => (answer.type === 'config' ? answer.workload : []));
    for (const user of distinctRefs(read).filter(({ kind }) => kind !== 'Job')) {
      const latest = new Map<ObjectRef, Detection[]>();
      for (const edit of configEdits(world, user)) {
        const detections = describeStale(world, user, edit);
        if (detections.length > 0) latest.set(edit.object, detections);
      }
      yield* [...latest.values()].flat();
    }
  },
  trace(world, request, chain) {
    const failure = failureOf(world, request, chain);
    if (!failure) return undefined;
    const { root, finding, pods, user, quotes } = failure;
    const [best] = failure.edits
      .flatMap((edit) => {
        const usesIn = (pod: PodFacts): ConfigUse[] =>
          containersOf(pod, finding).flatMap((each) => staleUses(pod, each, edit));
        const [pod] = pods;
        const uses = pod ? usesIn(pod) : [];
        if (!pod || !uses[0] || pods.some((each) => usesIn(each).length === 0) || newerPodsFail(world, user, edit))
          return [];
        const tie = tieOf(edit, uses, failure, 'before');
        const newer = world.podsOf(user).filter((each) => isServing(world, each) && startedSince(each, edit));
        const hasContrast = newer.length > 0 && pods.every(({ ready }) => !ready) && !NEEDS_A_TIE.includes(root.cause);
        return tie || hasContrast ? { edit, pod, use: uses[0], tie, newer } : [];
      })
      .sort((a, b) => (b.tie?.strength ?? 0) - (a.tie?.strength ?? 0) || b.edit.at - a.edit.at);
    if (!best) return undefined;
    const { edit, pod, use, tie, newer } = best;
    return {
      cause: {
        subject: pod.ref,
        variant: objectWords(edit),
        severity: root.severity,
        certainty: edit.mayBeMetadata && newer.length === 0 ? 'possible' : 'likely',
        brief: `fails with an old value of ${objectWords(edit)}`,
        summary: `${editWords(edit)}, and the pods that fail still have the earlier value: ${tie ? tieWords(tie, 'old') : root.brief}.`,
        evidence: [
          editEvidence(pod, use.reference, edit),
          ...quotes.slice(0, 1),
          ...(newer.length > 0 ? [{ text: `${counted(newer.length, 'pod')} from after the edit ready` }] : []),
        ],
        toSettle: 'Replace one pod, and see whether the new one works.',
        since: edit.at,
        fixes: [restart(world, user)],
      },
    };
  },
};

function describeStale(world: World, user: ObjectRef, edit: ConfigEdit): Detection[] {
  const stale = world.podsOf(user).flatMap((pod) => {
    const uses = pod.containers.flatMap((container) => staleUses(pod, container, edit));
    return uses[0] ? { pod, uses, use: uses[0] } : [];
  });
  if (stale.length === 0) return [];
  const isRisky = newerPodsFail(world, user, edit);
  const workload = world.workload(user);
  const isRolling =
    workload && (workload.updated < workload.existing || workload.observedGeneration < workload.generation);
  if (isRolling && !isRisky && !workload.paused && workload.strategy !== 'OnDelete') return [];
  const have = `${counted(stale.length, 'pod')} started before that`;
  const fix = isRisky
    ? { title: 'Do not restart these pods', detail: 'The pods that started since the edit fail, and these would too.' }
    : restart(world, user);
  return stale.map(({ pod, uses, use }) => {
    const keys = [...new Set(uses.flatMap((each) => each.keys))];
    const isSure = !!edit.changes || (keys.length === edit.keys.length && !edit.mayBeMetadata && !edit.isCreation);
    const what = edit.changes || keys.length === 1 ? `value of ${keyWords(keys)}` : 'values';
    return {
      subject: pod.ref,
      variant: objectWords(edit),
      severity: 'info',
      // Without the values, the edit may have restored the one that the pod has.
      certainty: edit.changes ? 'confirmed' : isSure ? 'likely' : 'possible',
      brief: `${isSure ? 'runs' : 'may run'} an old value of ${objectWords(edit)}`,
      summary: `${editWords(edit)}. ${have}, with ${isSure ? 'the earlier' : 'what may be the earlier'} ${what}.`,
      evidence: [editEvidence(pod, use.reference, edit)],
      since: edit.at,
      fixes: [fix],
    };
  });
}

function startedSince(pod: PodFacts, edit: ConfigEdit): boolean {
  return pod.containers.some(
    (each) => (startedAt(each) ?? Infinity) >= edit.at && freshUses(pod, each, edit).length > 0,
  );
}

function newerPodsFail(world: World, user: ObjectRef, edit: ConfigEdit): boolean {
  const fails = (pod: PodFacts): boolean =>
    pod.containers.some((each) => failedRunOf(world, pod, each)) ||
    pod.statusMessages.some(({ reason }) => reason === 'CreateContainerConfigError') ||
    unreadyContainers(world).some((each) => each.pod === pod && each.hasSettled);
  return world.podsOf(user).some((pod) => isCurrentPod(world, pod) && startedSince(pod, edit) && fails(pod));
}
