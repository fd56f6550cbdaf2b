export interface ObjectRef {
  kind: string;
  /** Only for a kind that no file defines, where the input gives it. It is no part of the identity. */
  group?: string;
  namespace?: string;
  name: string;
}

export function refKey(ref: ObjectRef): string {
  return `${ref.kind}/${ref.namespace ?? ''}/${ref.name}`;
}

export function sameRef(a: ObjectRef | null | undefined, b: ObjectRef | null | undefined): boolean {
  return !!a && !!b && a.name === b.name && a.kind === b.kind && a.namespace === b.namespace;
}

export function distinctRefs(refs: readonly ObjectRef[]): ObjectRef[] {
  return [...new Map(refs.map((ref) => [refKey(ref), ref])).values()];
}

/** `deployment/web`, as kubectl takes it. */
export function slashName(ref: ObjectRef): string {
  return `${ref.kind.toLowerCase()}/${ref.name}`;
}

export function isNamespaceName(text: string): boolean {
  return /^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(text);
}

/** The whole cluster, as the target of a diagnosis. */
export const CLUSTER: ObjectRef = { kind: 'Cluster', name: 'cluster' };

/** Some operators have a kind of that name. */
export function isCluster({ kind, group, namespace }: ObjectRef): boolean {
  return kind === CLUSTER.kind && !namespace && !group;
}

/** `Deployment shop/web`. */
export function fullName({ kind, namespace, name }: ObjectRef): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}
