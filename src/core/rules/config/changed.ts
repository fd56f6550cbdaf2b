import { podsOfUser, type ConfigEdit } from '../../analysis/config-edits';
import { CALL_CAUSES, tieOf, type Tie } from '../../analysis/config/ties';
import { timingOf, type Timing } from '../../analysis/config/timing';
import { freshUses, type ConfigUse } from '../../analysis/config/uses';
import { changeEvidence, fieldEvidence } from '../../analysis/evidence';
import { isRelaxation } from '../../analysis/rollouts/changes';
import { stepThatBrought, type RevisionStep } from '../../analysis/rollouts/revisions';
import { isNamedIn, quotedChange } from '../../analysis/rollouts/suspect-change';
import { restoreConfig } from '../../fixes/config';
import type { Detection } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import type { Certainty, Change, Evidence } from '../../model/finding';
import { counted, listed } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule, Trace } from '../rule';
import {
  containersOf,
  editEvidence,
  editWords,
  failureOf,
  keyWords,
  NEEDS_A_TIE,
  objectWords,
  tieWords,
  VAGUE_CAUSES,
  type Failure,
} from './failure';

/** That of a template's change which the error names or quotes. */
const TEMPLATE_STRENGTH = 4;
const MAX_OTHERS = 3;

interface Suspect extends Timing {
  edit: ConfigEdit;
  pod: PodFacts;
  use: ConfigUse;
  keys: readonly string[];
  tie?: Tie;
}

export const configChanged: Rule = {
  cause: 'config.changed',
  about: {
    when: 'A ConfigMap or Secret was edited or created anew after a workload’s last good start, and the pods that have met the edit fail. Says when, by which manager, and the key that the error quotes or names. See [Changes](changes.md#configmaps-and-secrets)',
    notFor:
      'A failure that is older than the edit or has another cause; a write of labels or annotations; a rollout whose own change the error points at',
  },
  detect: () => [],
  trace(world, request, chain) {
    const failure = failureOf(world, request, chain);
    return failure && failure.edits.length > 0 ? judge(world, failure) : undefined;
  },
};

function judge(world: World, failure: Failure): Trace | undefined {
  const { root, finding, pods, lines } = failure;
  const text = lines.join('\n');
  const step = stepThatBrought(world, pods[0], (change) => isNamedIn(text, change));
  const changes = step?.changes.filter((change) => change.area !== 'metadata' && !isRelaxation(change)) ?? [];
  // An object or a key that a rollout has just begun to use is that rollout's change.
  const isNew = (...names: string[]): boolean => changes.some(({ after }) => after && names.includes(after));
  const [best, ...rivals] = failure.edits
    .flatMap((edit) => suspectOf(world, failure, edit) ?? [])
    .filter(({ edit, use }) => !isNew(edit.object.name, ...use.removed))
    .sort((a, b) => strengthOf(b) - strengthOf(a) || b.edit.at - a.edit.at);
  if (!best || (root.cause === 'config.missing-key' && !best.tie))
    return changes.length > 0 ? undefined : untimedRemoval(world, failure);

  const quoted = quotedChange(step, finding.container, text);
  const isVague = VAGUE_CAUSES.includes(root.cause);
  const hasContrast = isContrasted(best);
  const isCulprit = best.tie
    ? (!quoted || strengthOf(best) > TEMPLATE_STRENGTH) && (hasContrast || best.isRecent || isVague)
    : changes.length === 0 && !NEEDS_A_TIE.includes(root.cause) && best.isRecent && (hasContrast || isVague);
  if (isCulprit) return { cause: describe(world, failure, best, rivals, step && { ...step, changes }) };
  if (!best.isRecent && !hasContrast) return undefined;
  const verdict = quoted ? `The error points at ${quoted.label} instead` : 'The error does not point at it';
  return {
    lead: [best, ...rivals].slice(0, MAX_OTHERS).map(({ edit }) => ({ text: `${editWords(edit)}. ${verdict}` })),
    toSettle:
      quoted || changes.length === 0
        ? undefined
        : `The template and ${objectWords(best.edit)} changed together. A rollback restores only the template: if its new pods fail too, look at the ${best.edit.object.kind}.`,
  };
}

function suspectOf(world: World, failure: Failure, edit: ConfigEdit): Suspect | undefined {
  const { pods, finding, user, edits } = failure;
  const usesIn = (pod: PodFacts): ConfigUse[] =>
    containersOf(pod, finding).flatMap((each) => freshUses(pod, each, edit));
  const pod = pods.find((each) => usesIn(each).length > 0);
  const uses = pod ? usesIn(pod) : [];
  const timing = pod && !isUndone(edit, edits) && timingOf(world, user, pods, edit, finding.since);
  // Pods that fail alike without having met the edit clear it.
  if (!pod || !uses[0] || !timing || pods.some((each) => each.ready && usesIn(each).length === 0)) return undefined;
  const tie = tieOf(edit, uses, failure, 'after');
  const use = uses.find(({ keys, removed }) => tie && [...keys, ...removed].includes(tie.key)) ?? uses[0];
  return { ...timing, edit, pod, use, tie, keys: [...new Set(uses.flatMap(({ keys }) => keys))] };
}

function isUndone({ object, at, changes }: ConfigEdit, edits: readonly ConfigEdit[]): boolean {
  const later = edits.flatMap((each) => (each.object === object && each.at > at ? (each.changes ?? []) : []));
  return !!changes?.every(({ key, before, after }) => {
    const last = later.findLast((each) => each.key === key);
    return last && before !== after && last.after === before;
  });
}

/** Older pods have a whole volume's new files too, so that they serve says nothing by itself. */
function isContrasted({ serving, tie, use }: Suspect): boolean {
  return serving.length > 0 && (!!tie || use.isSetAtStart);
}

function strengthOf({ tie }: Suspect): number {
  return tie?.strength ?? 0;
}

function describe(
  world: World,
  failure: Failure,
  best: Suspect,
  rivals: readonly Suspect[],
  step: RevisionStep | undefined,
): Detection {
  const { root, finding, user, quotes } = failure;
  const { edit, pod, use, tie, serving, keys } = best;
  const equals = rivals.filter((each) => strengthOf(each) === strengthOf(best) && each.edit.object !== edit.object);
  const certainty = certaintyOf(failure, best, equals.length > 0, rivals.length > 0 || !!step?.changes.length);
  // Of a manager's several keys, any or none may have changed: it may have removed another.
  const suspected = tie ? [tie.key] : edit.changes || edit.keys.length === 1 ? keys : [];
  const named = suspected.length === 1 ? `${suspected[0]} in ` : '';
  const why = tie ? `: ${tieWords(tie, 'new')}` : ` (${root.brief})`;
  const orElse = equals.length > 0 ? ` ${listed(equals.map((each) => objectWords(each.edit)))} changed too.` : '';
  const unquoted = (change: Change): Evidence[] =>
    step
      ? [
          {
            ...changeEvidence(step, change),
            text: `${changeEvidence(step, change).text}. The error points less at this`,
          },
        ]
      : [];
  return {
    subject: pod.ref,
    container: finding.container,
    variant: objectWords(edit),
    severity: root.severity,
    certainty,
    brief: `fails since ${named}${objectWords(edit)} changed`,
    summary: `${editWords(edit)}, and pods that ${use.isSetAtStart ? 'started since' : 'have it'} fail${why}.${orElse}`,
    evidence: [
      editEvidence(pod, use.reference, edit),
      ...quotes.filter(({ text }) => !tie?.text || text.includes(tie.text)).slice(0, 1),
      ...(isContrasted(best) ? [{ text: `${counted(serving.length, 'pod')} from before the edit still ready` }] : []),
      ...rivals.slice(0, MAX_OTHERS).map((each) => editEvidence(each.pod, each.use.reference, each.edit)),
      ...(step?.changes.slice(0, MAX_OTHERS).flatMap(unquoted) ?? []),
    ],
    toSettle:
      certainty === 'confirmed'
        ? undefined
        : `Put back the earlier ${keyWords(suspected) || 'data'}, and see whether a new pod starts well.`,
    since: edit.at,
    fixes: restoreConfig(world, user, edit, suspected, serving.length),
  };
}

function certaintyOf({ root }: Failure, best: Suspect, hasEqual: boolean, hasOthers: boolean): Certainty {
  const { tie, edit, isRecent } = best;
  if (hasEqual || (!isContrasted(best) && (!isRecent || (!tie && edit.mayBeMetadata)))) return 'possible';
  if (!tie) return VAGUE_CAUSES.includes(root.cause) ? 'likely' : 'possible';
  // An error quotes the address and the user of a server that is down, whether or not those changed.
  const isOfCall = [...CALL_CAUSES, 'container.dependency-rejected'].includes(root.cause);
  const isProven = tie.strength > TEMPLATE_STRENGTH && (!!edit.changes || !(isOfCall || hasOthers));
  return isProven ? 'confirmed' : 'likely';
}

/** The server notes neither a time nor a manager for a write that only removes a key. */
function untimedRemoval(world: World, { root, pods: [pod], user, edits }: Failure): Trace | undefined {
  if (root.cause !== 'config.missing-key' || !pod) return undefined;
  const [lack] = pod.references.flatMap((reference) => {
    const edit = edits.find(({ object }) => object.kind === reference.kind && object.name === reference.name);
    const key = reference.keys.find((each) => !reference.optional && !edit?.current.keys.includes(each));
    return edit && key ? { reference, key, edit } : [];
  });
  if (!lack) return undefined;
  const { reference, key, edit } = lack;
  // The kubelet starts no container that lacks a key.
  const started = podsOfUser(world, user).filter(
    ({ references, containers }) =>
      references.some(({ name, keys, optional }) => name === reference.name && keys.includes(key) && !optional) &&
      containers.every(({ state, lastTermination }) => lastTermination || (state && state.type !== 'waiting')),
  );
  const workload = world.workload(user);
  const hasRolledOut = /^New\w+Available$/.test(workload?.conditions.Progressing?.reason ?? '') && !!workload?.desired;
  if (
    started.length === 0 &&
    !(hasRolledOut && (workload?.conditions.Progressing?.updatedAt ?? Infinity) < (pod.createdAt ?? 0) - 1000)
  )
    return undefined;
  return {
    cause: {
      subject: pod.ref,
      variant: objectWords(edit),
      severity: root.severity,
      certainty: started.length > 0 ? 'confirmed' : 'likely',
      brief: `fails since ${key} was removed from ${objectWords(edit)}`,
      summary: `The key ${key} was removed from ${objectWords(edit)} after the last good start, and new containers cannot start without it.`,
      evidence: [
        fieldEvidence(pod, reference.path, `Earlier pods started with it through ${reference.via}`),
        { text: 'The server keeps no record of when a key was removed, or by whom' },
      ],
      fixes: restoreConfig(world, user, { object: edit.object }, [key], started.filter(({ ready }) => ready).length),
    },
  };
}
