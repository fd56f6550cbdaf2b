// The claims that would keep a pod from being placed.
import { CLAIM, isPending } from '../../analysis/claims';
import { PERSISTENT_VOLUMES } from '../../kinds/persistent-volume';
import { PERSISTENT_VOLUME_CLAIMS, type ClaimFacts } from '../../kinds/persistent-volume-claim';
import { STORAGE_CLASSES } from '../../kinds/storage-class';
import type { PodFacts } from '../../model/facts';
import { classOf, mismatchesOf } from '../../rules/volume/mismatches';
import { objectOf, type JsonObject } from '../../util/json';
import type { Cluster } from './cluster';
import { fieldsWith } from './kubelet';
import { annotationOf, fieldAt, type Planned, type Prediction } from './planned';
import { claimTemplatesOf, templatePathOf } from './pods';

const UNBOUND = 'pod has unbound immediate PersistentVolumeClaims';

/** `claims` are those that a StatefulSet would create, and that would get no volume. */
export function claimPredictions(
  cluster: Cluster,
  about: Planned,
  pod: PodFacts,
): { predictions: Prediction[]; claims: ClaimFacts[] } {
  const { namespace } = about.ref;
  const templates = claimTemplatesOf(about.after, about.ref);
  const claims: ClaimFacts[] = [];
  const predictions = pod.references.flatMap(({ kind, name, path }): Prediction[] => {
    if (kind !== CLAIM || !cluster.knows(CLAIM, namespace)) return [];
    const ref = { kind, namespace, name };
    const said = { about, speaker: 'scheduler', podOf: about.ref } as const;
    const paths = fieldsWith(about.manifest.value, [...(templatePathOf(about.ref) ?? []), ...path], name);
    const claim = cluster.applied.summary(PERSISTENT_VOLUME_CLAIMS, ref);
    const index = templates.findIndex(({ claimName }) => claimName === name);
    if (!claim && index >= 0) {
      const root = ['spec', 'volumeClaimTemplates', index, 'spec'];
      const fields: JsonObject = { spec: fieldAt(about.after, root), status: { phase: 'Pending' } };
      const made: ClaimFacts = { type: 'other', ref, statusMessages: [], fields };
      if (!staysUnbound(cluster, made)) return [];
      claims.push(made);
      return [{ ...said, text: UNBOUND, paths: [[...root, 'storageClassName']] }];
    }
    if (!claim)
      return cluster.lacks(ref) ? [{ ...said, text: `persistentvolumeclaim "${name}" not found`, paths }] : [];
    if (!isPending(claim) || !staysUnbound(cluster, claim)) return [];
    const own = cluster.inInput(ref);
    return [{ ...said, text: UNBOUND, ...(own ? { about: own, paths: [['spec', 'storageClassName']] } : { paths }) }];
  });
  return { predictions, claims };
}

/** Nothing would provision a volume for it, and none that exists fits. */
function staysUnbound(cluster: Cluster, claim: ClaimFacts): boolean {
  if (!cluster.knows('StorageClass')) return false;
  const name = classOf(claim);
  const isDefaulted = objectOf(claim.fields.spec).storageClassName !== '';
  const hasClass = cluster.applied
    .summaries(STORAGE_CLASSES)
    .some(({ ref, fields }) =>
      name
        ? ref.name === name
        : isDefaulted && annotationOf(fields, 'storageclass.kubernetes.io/is-default-class') === 'true',
    );
  if (hasClass || !cluster.knows('PersistentVolume')) return false;
  return mismatchesOf(claim, cluster.applied.summaries(PERSISTENT_VOLUMES)).every(({ faults }) => faults.length > 0);
}
