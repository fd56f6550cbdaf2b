import { stringify } from 'yaml';
import { configEdits } from '../../core/analysis/config-edits';
import { changeText, REVISION_MARKS } from '../../core/analysis/rollouts/changes';
import { latestStep } from '../../core/analysis/rollouts/revisions';
import type { RevisionFacts } from '../../core/model/facts';
import type { Change } from '../../core/model/finding';
import { InputError } from '../../core/model/input-error';
import { sameRef, type ObjectRef } from '../../core/model/ref';
import { objectOf } from '../../core/util/json';
import type { World } from '../../core/world/world';
import type { EvidenceView } from '../../protocol/finding';
import type { ChangesView } from '../../protocol/panel';
import type { RevisionDiff } from '../../protocol/worker';
import { clockTime } from './clock';

/** A shorter value turns up in a line by chance. */
const MIN_QUOTED_LENGTH = 2;
const MAX_EDITS = 3;

/** What a workload's latest rollout changed. `target` is what the panel is about, and so is not named again. */
export function changesView(
  world: World,
  workload: ObjectRef,
  target: ObjectRef,
  evidence: readonly EvidenceView[],
): ChangesView | undefined {
  const step = latestStep(world, world.workload(workload));
  if (!step?.changes.length) return undefined;
  const where = sameRef(workload, world.rolloutOf(target)) ? '' : ` in ${workload.name}`;
  const said = evidence.filter(
    ({ from, text }) => from && !step.changes.some((each) => text.includes(changeText(each))),
  );
  return {
    workload,
    title: `What changed${where} from revision ${step.from.number} to ${step.to.number}`,
    items: step.changes.map((change) => ({ ...change, quotedBy: said.find(({ text }) => quotes(text, change)) })),
  };
}

/** What the edits of a workload's ConfigMaps changed, where that is known. */
export function configChangesViews(
  world: World,
  workload: ObjectRef,
  evidence: readonly EvidenceView[],
): Omit<ChangesView, 'workload'>[] {
  const said = evidence.filter(({ from, text }) => from && !text.includes('ConfigMap'));
  const views = configEdits(world, workload).flatMap(({ object, at, manager, changes }) => {
    const items = changes?.map(({ key, before, after }) => {
      const change: Change = { label: key, area: 'other', keys: [key], before, after };
      return { ...change, quotedBy: said.find(({ text }) => quotes(text, change)) };
    });
    const title = `What changed in ConfigMap ${object.name} at ${clockTime(at)}${manager ? `, by ${manager}` : ''}`;
    return items ? { title, items } : [];
  });
  return views.slice(-MAX_EDITS).toReversed();
}

function quotes(text: string, { after, area }: Change): boolean {
  if (!after || after.length < MIN_QUOTED_LENGTH || area === 'metadata') return false;
  const around = text.split(after);
  return around.slice(1).some((next, index) => !/^\w/.test(next) && !/\w$/.test(around[index] ?? ''));
}

/** The two pod templates as YAML. Their secrets were masked when they were read. */
export function revisionDiff(world: World, workload: ObjectRef): RevisionDiff {
  const step = latestStep(world, world.workload(workload));
  if (!step) throw new InputError(`${workload.name} has no earlier revision to compare with`);
  return { before: sideOf(step.from), after: sideOf(step.to) };
}

function sideOf({ number, template }: RevisionFacts): RevisionDiff['before'] {
  const { metadata, ...rest } = objectOf(JSON.parse(template));
  const unmarked = (field: string): object | undefined => {
    const kept = Object.entries(objectOf(objectOf(metadata)[field])).filter(([key]) => !REVISION_MARKS.includes(key));
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };
  const shown = { metadata: { labels: unmarked('labels'), annotations: unmarked('annotations') }, ...rest };
  return { revision: `${number ?? 'unknown'}`, text: stringify(shown, { lineWidth: 0 }) };
}
