// What people and their tools changed.
import type { WorkloadFacts } from '../../model/facts';
import type { TimelineEntry } from '../../model/timeline';
import { clipped, listed } from '../../util/format';
import type { World } from '../../world/world';
import { configEdits, type ConfigEdit } from '../config-edits';
import { helmReleaseOf, isPending, type HelmRelease } from '../delivery/helm-releases';
import { changeText, templateChanges } from '../rollouts/changes';
import { revisionUses, type RevisionUse } from './revision-uses';

const MAX_NAMED = 3;
const MAX_CHANGE_LENGTH = 100;
const RESTART_MARK = /kubectl\.kubernetes\.io\/restartedAt/;

export function changeEntries(world: World, workload: WorkloadFacts, from: number): TimelineEntry[] {
  const uses = revisionUses(world, workload);
  const { ref, createdAt = 0, generation, owner } = workload;
  // A CronJob's Job is no change that anyone made.
  const isNew = uses.length === 0 && generation <= 1 && createdAt >= from && owner?.kind !== 'CronJob';
  return [
    ...(isNew ? [{ at: createdAt, type: 'revision', subject: ref, text: 'Created' } as const] : []),
    ...helmEntries(helmReleaseOf(world, workload), from),
    ...configEdits(world, workload.ref).flatMap((edit) => (edit.at < from ? [] : configEntry(edit))),
    ...uses.flatMap((use, index): TimelineEntry[] =>
      use.at < from
        ? []
        : [{ at: use.at, type: 'revision', subject: workload.ref, text: useText(use, uses[index - 1]) }],
    ),
  ];
}

/** `Revision 2: POOL_SIZE "10" → "1O"`. */
export function useText({ revision, number, isRollback }: RevisionUse, before: RevisionUse | undefined): string {
  const name = number === undefined ? 'An earlier revision' : `Revision ${number}`;
  const back = isRollback ? `, a rollback${revision.firstNumber ? ` to revision ${revision.firstNumber}` : ''}` : '';
  const all = before ? templateChanges(before.revision.template, revision.template) : [];
  const changes = all
    .toSorted((a, b) => Number(a.area === 'metadata') - Number(b.area === 'metadata'))
    .map((change) => (RESTART_MARK.test(change.label) ? 'a restart' : clipped(changeText(change), MAX_CHANGE_LENGTH)));
  return changes.length > 0 ? `${name}${back}: ${few(changes)}` : `${name}${back || ' was created'}`;
}

/** A release is no object of the cluster, so its namespace stands for it. */
export function helmEntries(release: HelmRelease | undefined, from: number): TimelineEntry[] {
  if (!release) return [];
  const common = { type: 'helm', subject: { kind: 'Namespace', name: release.namespace } } as const;
  return release.revisions
    .flatMap((revision): TimelineEntry[] => {
      const { number, status, createdAt, modifiedAt } = revision;
      const name = `Helm release ${release.name}, revision ${number}`;
      return [
        { ...common, at: createdAt, text: `${name}${isPending(revision) ? `, still ${status}` : ''}` },
        ...(status === 'failed' ? [{ ...common, at: modifiedAt, text: `${name} failed`, isFailure: true }] : []),
      ];
    })
    .filter(({ at }) => at >= from);
}

function configEntry({ object, at, manager, isCreation, changes }: ConfigEdit): TimelineEntry {
  // Without the values from before, all that is known is who wrote.
  const keys = changes?.length ? `: ${few(changes.map(({ key }) => key))}` : '';
  const verb = isCreation ? 'Created' : keys ? 'Edited' : 'Written';
  return { at, type: 'config', subject: object, text: `${verb}${manager ? ` by ${manager}` : ''}${keys}` };
}

function few(items: readonly string[]): string {
  const more = items.length - MAX_NAMED;
  return listed(more > 0 ? [...items.slice(0, MAX_NAMED), `${more} more`] : items);
}
