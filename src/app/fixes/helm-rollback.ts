// A rollback is Helm's to make: only it reads what a release holds.
import type { HelmRevision } from '../../core/evidence/helm-revisions';
import type { HelmRollback } from '../../core/model/action';
import { InputError } from '../../core/model/input-error';
import type { ChangeView } from '../../protocol/fix';
import type { Source } from '../source';
import { clockTime } from '../views/clock';

/** Reads the release again, and rejects unless it is as the diagnosis saw it. Gives what the rollback takes back. */
export async function planHelmRollback(
  source: Source,
  { target, revision, latest }: HelmRollback,
): Promise<ChangeView> {
  const { name, namespace = '' } = target;
  const all = (await source.helmRevisions?.(namespace)) ?? [];
  const revisions = all.filter(({ release }) => release === name).sort((a, b) => b.number - a.number);
  const [newest] = revisions;
  const isSame =
    newest?.number === latest.number && newest.status === latest.status && newest.createdAt === latest.createdAt;
  if (!isSame || !revisions.some(({ number }) => number === revision)) {
    source.forgetAnswers?.();
    const now = newest ? `: revision ${newest.number} is ${newest.status}` : '';
    throw new InputError(`Helm release ${name} has changed since it was diagnosed${now}. Nothing was run.`);
  }
  const line = ({ number, status, createdAt }: HelmRevision): string =>
    `revision ${number}, ${status}, of ${clockTime(createdAt)}`;
  return {
    title: `Roll back Helm release ${namespace}/${name}`,
    lines: revisions
      .filter(({ number }) => number >= revision)
      .map((each) => ({ type: each.number === revision ? 'added' : 'removed', text: line(each) })),
  };
}
