import type { OtherFacts } from '../model/facts';
import { listOf, objectOf, objectsOf, stringOf, type JsonObject } from '../util/json';
import { signalsOf } from './conventions/signals';
import { saysFailure } from './conventions/words';
import { customResource, judged, refBeside, shortRevision } from './shared/custom-resource';

export const ARGO_APPLICATIONS = customResource(
  'argoproj.io/v1alpha1',
  'Application',
  {
    shortName: 'app',
    spacedTitles: ['SYNC STATUS', 'HEALTH STATUS'],
    tellingTitles: [
      ['SYNC STATUS', 'HEALTH STATUS'],
      ['STATUS', 'HEALTH', 'SYNCPOLICY'],
    ],
  },
  (raw, facts) => ({
    ...verdictOf(objectOf(raw.status), facts),
    synced: syncedOf(objectOf(raw.spec), objectOf(raw.status)),
    uses: objectsOf(objectOf(raw.status).resources).flatMap(({ kind, name, namespace }) =>
      namespace ? refBeside(facts, kind, name, namespace) : [],
    ),
  }),
);

/** The history has only syncs that succeeded, oldest first. `sync.revision` is what is wanted, synced or not. */
function syncedOf(spec: JsonObject, status: JsonObject): OtherFacts['synced'] {
  const revisionOf = ({ revision, revisions }: JsonObject): string | undefined =>
    shortRevision(stringOf(revision) || listOf(revisions).join(' + ')) || undefined;
  const history = objectsOf(status.history).map(revisionOf);
  const current = revisionOf(objectOf(objectOf(status.operationState).syncResult)) ?? history.at(-1);
  // A URL may hold a login.
  const source = stringOf(objectOf(spec.source).repoURL)?.replace(/\/\/[^/]*@/, '//');
  return { source, current, previous: history.findLast((each) => each !== current) };
}

function verdictOf(status: JsonObject, facts: OtherFacts): Partial<OtherFacts> {
  const error = signalsOf(status).conditions.find(({ name }) => /(?:Error|Failed)$/.test(name));
  if (error) return judged(facts, 'failing', error);
  // A table's columns are fields of the status itself.
  const sync = stringOf(objectOf(status.sync).status ?? status.syncStatus ?? status.status);
  const health = stringOf(objectOf(status.health).status ?? status.healthStatus ?? status.health);
  const failure = (name: string, value: string, message: unknown, key: string): Partial<OtherFacts> =>
    judged(facts, 'failing', { name, value, message: stringOf(message) ?? '', path: ['status', key] });
  const { phase, message, syncResult } = objectOf(status.operationState);
  // The last operation is kept, however long ago the application came into sync without it.
  const hook = objectsOf(objectOf(syncResult).resources).find(({ hookPhase }) => hookPhase === 'Failed');
  if ((phase === 'Failed' || phase === 'Error') && (sync !== 'Synced' || hook?.hookType)) {
    const detail = hook?.hookType ? `: ${stringOf(hook.kind)} ${stringOf(hook.name)}: ${stringOf(hook.message)}` : '';
    return failure('The last sync', phase, `${stringOf(message) ?? ''}${detail}`, 'operationState');
  }
  if (health === 'Degraded') {
    const worst = objectsOf(status.resources).find((each) => objectOf(each.health).status === health);
    const said = stringOf(objectOf((worst ?? status).health).message);
    const member = worst && `${stringOf(worst.kind)} ${stringOf(worst.name)}`;
    return failure('Its health', health, [member, said].filter(Boolean).join(': '), 'health');
  }
  if (sync && (sync === 'Unknown' || saysFailure(sync))) return failure('Its sync status', sync, '', 'sync');
  // What has not been synced yet is Missing, and syncing by hand is the default.
  if (health === 'Missing') return judged(facts, 'suspended');
  return health === 'Healthy' ? judged(facts, 'healthy') : {};
}
