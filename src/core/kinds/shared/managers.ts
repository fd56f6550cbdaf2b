import type { Manager } from '../../model/action';
import type { WorkloadFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { fieldsOf, itemsOf, type AnyObject } from '../../model/wire';
import { stringOf } from '../../util/json';
import { isWrittenByArgoCd, namedRef } from './metadata';

/** A HelmRelease does not list what it applied, but Flux labels each object. */
export function releaseOf(raw: AnyObject): ObjectRef | undefined {
  const labels = fieldsOf(fieldsOf(raw.metadata).labels);
  return namedRef('HelmRelease', labels['helm.toolkit.fluxcd.io/name'], labels['helm.toolkit.fluxcd.io/namespace']);
}

/** The name of an Application is empty where nothing gives it. */
export function syncedBy(raw: AnyObject): ObjectRef | undefined {
  const { label, annotation } = marksOf(raw);
  const flux = 'kustomize.toolkit.fluxcd.io';
  const kustomization = namedRef('Kustomization', label(`${flux}/name`), label(`${flux}/namespace`));
  if (kustomization && annotation(`${flux}/reconcile`) !== 'disabled') return kustomization;
  const tracked = annotation('argocd.argoproj.io/tracking-id')?.split(':')[0] ?? label('argocd.argoproj.io/instance');
  const release = releaseOf(raw);
  if (release || !(tracked || isWrittenByArgoCd(fieldsOf(raw.metadata)))) return release;
  // An Application outside Argo CD's own namespace is tracked as NAMESPACE_NAME.
  const [name = '', namespace] = (tracked ?? label('app.kubernetes.io/instance') ?? '').split('_').reverse();
  return { kind: 'Application', namespace, name };
}

/** Only an install leaves the annotations. The label `managed-by` is also on what `helm template` printed. */
export function helmMarksOf(raw: AnyObject): Pick<WorkloadFacts, 'helmRelease' | 'helmHooks'> {
  const { label, annotation } = marksOf(raw);
  const hooks = annotation('helm.sh/hook')?.match(/(?:pre|post)-(?:install|upgrade|rollback|delete)/g) ?? undefined;
  const name =
    annotation('meta.helm.sh/release-name') ?? (hooks && (label('app.kubernetes.io/instance') ?? label('release')));
  const namespace = annotation('meta.helm.sh/release-namespace') ?? stringOf(fieldsOf(raw.metadata).namespace);
  return { helmRelease: name ? { name, namespace } : undefined, helmHooks: hooks };
}

/** By the marks that each leaves. Flux and Argo CD come first, since they deploy Helm's charts too. */
export function managerOf(raw: AnyObject, object: ObjectRef): Manager | undefined {
  const metadata = fieldsOf(raw.metadata);
  const { label, annotation } = marksOf(raw);
  const says = (who: string, name: string | undefined, when: string): Manager => ({
    warning: `${who}${name ? ` ${name}` : ''} owns this ${object.kind}, and would revert the change ${when}. Make it in the source too.`,
    object,
  });

  const syncer = syncedBy(raw);
  if (syncer?.kind === 'Kustomization') return says('Flux Kustomization', syncer.name, 'at its next reconciliation');
  if (syncer?.kind === 'HelmRelease')
    return says('Flux HelmRelease', syncer.name, 'at its next upgrade or drift correction');
  if (syncer) return says('Argo CD application', syncer.name, 'at its next sync, or at once if it self-heals');
  const release = annotation('meta.helm.sh/release-name');
  if (release || /^(?:Helm|Tiller)$/.test(label('app.kubernetes.io/managed-by') ?? label('heritage') ?? ''))
    return says('Helm release', release ?? label('app.kubernetes.io/instance'), 'at its next upgrade');
  const owner = itemsOf(metadata.ownerReferences).find(({ controller }) => controller === true);
  if (!owner || object.kind === 'Pod' || object.kind === 'ReplicaSet') return undefined;
  return says(stringOf(owner.kind) ?? 'A controller', stringOf(owner.name), 'when its operator next looks');
}

function marksOf(raw: AnyObject): Record<'label' | 'annotation', (key: string) => string | undefined> {
  const { labels, annotations } = fieldsOf(raw.metadata);
  return { label: (key) => stringOf(fieldsOf(labels)[key]), annotation: (key) => stringOf(fieldsOf(annotations)[key]) };
}
