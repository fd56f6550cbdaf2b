import type { OtherFacts } from '../model/facts';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../util/json';
import { signalsOf, type Signal } from './conventions/signals';
import { customResource, judged, refBeside, shortRevision } from './shared/custom-resource';

export const FLUX_SOURCES = ['GitRepository', 'OCIRepository', 'HelmRepository', 'HelmChart'].map((kind, index) =>
  customResource(
    'source.toolkit.fluxcd.io/v1',
    kind,
    index > 0 ? { follows: 'GitRepository' } : { shortName: 'gitrepo' },
  ),
);

export const KUSTOMIZATIONS = customResource(
  'kustomize.toolkit.fluxcd.io/v1',
  'Kustomization',
  { shortName: 'ks' },
  applier,
);
export const HELM_RELEASES = customResource('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { shortName: 'hr' }, applier);

function applier(raw: JsonObject, facts: OtherFacts): Partial<OtherFacts> {
  const status = objectOf(raw.status);
  const [chartNamespace, chart] = stringOf(status.helmChart)?.split('/') ?? [];
  const applied = objectsOf(objectOf(status.inventory).entries).flatMap(({ id }) => {
    const [namespace, name, , kind] = stringOf(id)?.split('_') ?? [];
    return namespace ? refBeside(facts, kind, name, namespace) : [];
  });
  const awaited = objectsOf(objectOf(raw.spec).dependsOn).flatMap(({ name, namespace }) =>
    refBeside(facts, facts.ref.kind, name, namespace),
  );
  // Once Flux stops retrying or rolls back, Stalled and Ready say only that.
  const { conditions } = signalsOf(status);
  const unmet = (type: string): Signal | undefined =>
    conditions.find(({ name, value }) => name === type && value === 'False');
  const ready = unmet('Ready');
  const isOfRelease = /^(?:Install|Upgrade|Rollback|Uninstall|Retries)/.test(ready?.reason ?? '');
  const failure = isOfRelease ? (unmet('Released') ?? ready) : undefined;
  return {
    ...(failure && facts.health?.state !== 'suspended' && judged(facts, 'failing', failure)),
    synced: syncedOf(objectOf(raw.spec), status),
    uses: [...(facts.uses ?? []), ...refBeside(facts, 'HelmChart', chart, chartNamespace), ...awaited, ...applied],
  };
}

/** The history is newest first. A HelmRelease's has versions of its chart, which a change of values leaves alike. */
function syncedOf(spec: JsonObject, status: JsonObject): OtherFacts['synced'] {
  const history = objectsOf(status.history);
  const [newest, ...earlier] = history;
  if (newest?.chartVersion) {
    const before = earlier.find((each) => each.status === 'superseded' || each.status === 'deployed');
    const source = `chart ${stringOf(newest.chartName) ?? ''}`.trim();
    return { source, current: stringOf(newest.chartVersion), previous: stringOf(before?.chartVersion) };
  }
  const current = shortRevision(status.lastAttemptedRevision ?? status.lastAppliedRevision);
  const applied = history.flatMap(({ lastReconciledStatus, metadata }) =>
    lastReconciledStatus === 'ReconciliationSucceeded' ? [objectOf(metadata).revision] : [],
  );
  const { kind, name } = objectOf(spec.sourceRef);
  return {
    source: stringOf(name) && `${stringOf(kind) ?? 'source'} ${stringOf(name)}`,
    current,
    previous: [status.lastAppliedRevision, ...applied].map(shortRevision).find((each) => each && each !== current),
  };
}
