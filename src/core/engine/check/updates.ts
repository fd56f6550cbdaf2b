// How an object of the input would reach the cluster.
import { isObject, objectOf, objectsOf, scalarOf, type JsonObject } from '../../util/json';
import { parseMilli } from '../../util/quantity';
import { annotationOf, pathsIn } from './planned';

const SERVER_FIELDS = ['uid', 'resourceVersion', 'creationTimestamp', 'generation', 'managedFields', 'selfLink'];

/** Helm runs its other hooks only for a test, a rollback or a removal. */
export function isApplied(object: JsonObject): boolean {
  const hooks = annotationOf(object, 'helm.sh/hook');
  return (
    (!hooks || /install|upgrade/.test(hooks)) &&
    !/^(?:Skip|\w+Delete|SyncFail)$/.test(annotationOf(object, 'argocd.argoproj.io/hook'))
  );
}

/** It is deleted and made again, so it changes no immutable field. */
export function isRecreated(object: JsonObject): boolean {
  return (
    !!annotationOf(object, 'helm.sh/hook') ||
    !!annotationOf(object, 'argocd.argoproj.io/hook') ||
    annotationOf(object, 'argocd.argoproj.io/sync-options').includes('Force=true') ||
    annotationOf(object, 'kustomize.toolkit.fluxcd.io/force').toLowerCase() === 'enabled'
  );
}

/** A Secret, an object that wraps one, or one that SOPS has encrypted. */
export function holdsSecret(value: unknown): boolean {
  if (typeof value === 'string')
    return /\bkind"?: *["']?Secret\b/.test(value) && /\b(?:data|stringData)"?:/.test(value);
  if (typeof value !== 'object' || value === null) return false;
  const { kind, data, stringData, sops } = objectOf(value);
  return !!sops || (kind === 'Secret' && !!(data ?? stringData)) || Object.values(value).some(holdsSecret);
}

/** Without what `kubectl get -o yaml` adds. */
export function asApplied({ status: _status, ...object }: JsonObject, namespace: string | undefined): JsonObject {
  const metadata = Object.entries(objectOf(object.metadata)).filter(([key]) => !SERVER_FIELDS.includes(key));
  return { ...object, metadata: { ...Object.fromEntries(metadata), namespace } };
}

/**
 * A merge patch that does what the next `kubectl apply` or `helm upgrade` would: it also removes the fields that the
 * last one set and the manifest no longer has. A server-side apply under our own name would keep those, and then be
 * refused for a probe with two handlers, or a port name that is there twice.
 */
export function updatePatch(manifest: JsonObject, live: JsonObject): JsonObject {
  const wanted = new Set(pathsIn(manifest).map((path) => path.map((step) => `f:${step}`).join('/')));
  const [applier] = objectsOf(objectOf(live.metadata).managedFields)
    .filter(({ subresource }) => !subresource)
    .map(({ fieldsV1 }) => ({
      fieldsV1,
      shared: pathsIn(fieldsV1).filter((path) => wanted.has(path.join('/'))).length,
    }))
    .sort((a, b) => b.shared - a.shared);
  return withRemovals(manifest, live, applier?.shared ? objectOf(applier.fieldsV1) : {});
}

function withRemovals(manifest: JsonObject, live: JsonObject, owned: JsonObject): JsonObject {
  const patch = { ...manifest };
  for (const [key, current] of Object.entries(live)) {
    const [wanted, own] = [manifest[key], owned[`f:${key}`]];
    if (!isObject(own) || wanted === null) continue;
    if (!isObject(current)) patch[key] ??= null;
    else if (wanted === undefined || isObject(wanted)) {
      // A selector is owned whole, and so lists no fields.
      const isWhole = Object.keys(own).length === 0 && key !== 'metadata' && (!wanted || /selector$/i.test(key));
      const inner = withRemovals(objectOf(wanted), current, isWhole ? allOf(current) : own);
      patch[key] = !wanted && Object.keys(current).every((each) => inner[each] === null) ? null : inner;
    }
  }
  return patch;
}

function allOf(value: unknown): JsonObject {
  return Object.fromEntries(Object.entries(objectOf(value)).map(([key, item]) => [`f:${key}`, allOf(item)]));
}

/** Whether `whole` has every field of `part`, with the same value. */
export function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(part))
    return Array.isArray(whole)
      ? whole.length === part.length && part.every((item, index) => contains(whole[index], item))
      : part.length === 0;
  if (isObject(part)) return Object.entries(part).every(([key, item]) => contains(objectOf(whole)[key], item));
  // The server drops what is false, zero or empty, and writes 0.5 CPUs as 500m.
  if (part === null || part === undefined || whole === part || (whole === undefined && !part)) return true;
  const amount = typeof part === 'number' && typeof whole === 'string' ? parseMilli(whole) : undefined;
  return amount !== undefined && amount === parseMilli(`${scalarOf(part)}`);
}
