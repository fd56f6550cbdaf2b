import type { Manager } from '../../model/action';
import type { ObjectRef } from '../../model/ref';
import { fieldsOf, itemsOf, type AnyObject } from '../../model/wire';
import { stringOf } from '../../util/json';
import { isWrittenByArgoCd, namedRef } from './metadata';

/** A HelmRelease does not list what it applied, but Flux labels each object. */
export function releaseOf(raw: AnyObject): ObjectRef | undefined {
  const labels = fieldsOf(fieldsOf(raw.metadata).labels);
  return namedRef('HelmRelease', labels['helm.toolkit.fluxcd.io/name'], labels['helm.toolkit.fluxcd.io/namespace']);
}

/** By the marks that each leaves. Flux and Argo CD come first, since they deploy Helm's charts too. */
export function managerOf(raw: AnyObject, object: ObjectRef): Manager | undefined {
  const metadata = fieldsOf(raw.metadata);
  const label = (key: string): string | undefined => stringOf(fieldsOf(metadata.labels)[key]);
  const annotation = (key: string): string | undefined => stringOf(fieldsOf(metadata.annotations)[key]);
  const chart = (label('helm.sh/chart') ?? label('chart'))?.replace(/-v?\d+\.\d.*/, '');
  const says = (who: string, name: string | undefined, when: string): Manager => ({
    warning: `${who}${name ? ` ${name}` : ''} owns this ${object.kind}, and would revert the change ${when}. Make it in the source too.`,
    object,
    chart,
  });

  const kustomization = label('kustomize.toolkit.fluxcd.io/name');
  if (kustomization && annotation('kustomize.toolkit.fluxcd.io/reconcile') !== 'disabled')
    return says('Flux Kustomization', kustomization, 'at its next reconciliation');
  const helmRelease = label('helm.toolkit.fluxcd.io/name');
  if (helmRelease) return says('Flux HelmRelease', helmRelease, 'at its next upgrade or drift correction');
  const application =
    annotation('argocd.argoproj.io/tracking-id')?.split(':')[0] ?? label('argocd.argoproj.io/instance');
  if (application || isWrittenByArgoCd(metadata)) {
    const name = application ?? label('app.kubernetes.io/instance');
    return says('Argo CD application', name, 'at its next sync, or at once if it self-heals');
  }
  const release = annotation('meta.helm.sh/release-name');
  if (release || /^(?:Helm|Tiller)$/.test(label('app.kubernetes.io/managed-by') ?? label('heritage') ?? ''))
    return says('Helm release', release ?? label('app.kubernetes.io/instance'), 'at its next upgrade');
  const owner = itemsOf(metadata.ownerReferences).find(({ controller }) => controller === true);
  if (!owner || object.kind === 'Pod' || object.kind === 'ReplicaSet') return undefined;
  return says(stringOf(owner.kind) ?? 'A controller', stringOf(owner.name), 'when its operator next looks');
}
