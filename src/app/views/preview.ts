// What a plan would do, in a form that is fit to show.
import { diffLines } from '../../core/fixes/difference';
import { managerOf } from '../../core/kinds/shared/managers';
import { fullName } from '../../core/model/ref';
import { counted } from '../../core/util/format';
import { objectOf, objectsOf, type JsonObject } from '../../core/util/json';
import type { ChangeView, PreviewView } from '../../protocol/fix';
import { masked, type Step } from '../fixes/plan';

type Redact = (text: string, namespace: string | undefined) => string;

export function planView(
  steps: readonly Step[],
  redact: Redact,
): Pick<PreviewView, 'changes' | 'warnings' | 'managers'> {
  const patches = steps.filter(({ write }) => write.verb === 'patch');
  return {
    changes: steps.map((step) => changeOf(step, redact)),
    warnings: [...patches.flatMap(rolloutWarning), ...deletionWarnings(steps)],
    managers: patches.flatMap(({ write: { ref }, before }) =>
      // A ReplicaSet has its Deployment's labels, and is in no manifest.
      before && ref.kind !== 'ReplicaSet' ? (managerOf(before, ref) ?? []) : [],
    ),
  };
}

function changeOf({ write, before, after, isUntried }: Step, redact: Redact): ChangeView {
  const verb = { patch: 'Change', create: 'Create', delete: 'Delete' }[write.verb];
  const [old, changed] = masked(before, after);
  const lines = changed ? diffLines(old, changed) : [];
  return {
    title: `${verb} ${fullName(write.ref)}${isUntried ? ' (not tried, since it needs the step before)' : ''}`,
    lines: lines.map(({ type, text }) => ({ type, text: redact(text, write.ref.namespace) })),
  };
}

function rolloutWarning({ write: { ref }, before, after }: Step): string[] {
  const [old, spec] = [objectOf(before?.spec), objectOf(after?.spec)];
  if (JSON.stringify(old.template) === JSON.stringify(spec.template)) return [];
  const { type } = objectOf(spec.strategy ?? spec.updateStrategy);
  if (spec.paused) return [`${ref.name} is paused, so no pod changes until it is resumed.`];
  if (type === 'OnDelete') return [`${ref.name} gives a pod the change only when that pod is deleted.`];
  return type === 'Recreate' ? [`All pods of ${ref.name} stop before the new ones start.`] : [];
}

function deletionWarnings(steps: readonly Step[]): string[] {
  const pods = steps.flatMap(({ write, before }) =>
    write.verb === 'delete' && before?.kind === 'Pod' ? [before] : [],
  );
  const serving = pods.filter(isReady).length;
  const lone = pods.filter(({ metadata }) => objectsOf(objectOf(metadata).ownerReferences).length === 0).length;
  return [
    serving > 0 ? `This deletes ${counted(serving, 'ready pod')} at once, whatever a disruption budget allows.` : [],
    lone > 0 ? `Nothing will replace ${counted(lone, 'pod')} with no owner.` : [],
  ].flat();
}

function isReady(pod: JsonObject): boolean {
  return objectsOf(objectOf(pod.status).conditions).some(({ type, status }) => type === 'Ready' && status === 'True');
}
