// Which rollouts the arguments stand for, in the order in which kubectl waits for them.
import { resourcePath, withQuery } from '../../cluster/collection';
import type { ApiClient } from '../../cluster/http/client';
import { RequestError } from '../../cluster/http/errors';
import { kindInfo } from '../../core/kinds/index';
import type { Labels } from '../../core/model/facts';
import type { KindInfo } from '../../core/model/kinds';
import { meets } from '../../core/model/label-selector';
import type { ObjectRef } from '../../core/model/ref';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../../core/util/json';
import { manifestsIn, readFiles, renderKustomization } from './manifests';
import { AWAITED_KINDS, type Selection } from './request';
import { parseSelector } from './selector';

export interface Target extends ObjectRef {
  namespace: string;
}

/** What kubectl notes, goes on from, and fails for at the end. */
export interface Refusal {
  error: string;
}

export function kindOf({ kind }: Pick<ObjectRef, 'kind'>): KindInfo {
  const info = kindInfo(kind);
  if (!info) throw new Error(`Unknown kind ${kind}`);
  return info;
}

export function notFound(target: Target): string {
  return `${kindOf(target).plural}.apps "${target.name}" not found`;
}

/** Undefined if there is no such object. */
export async function fetchWorkload(client: ApiClient, target: Target): Promise<JsonObject | undefined> {
  try {
    return await client.json(resourcePath(kindOf(target), target.namespace, target.name));
  } catch (error) {
    if (error instanceof RequestError && error.status === 404) return undefined;
    throw error;
  }
}

/** `given` is the namespace of `-n`, which a manifest may not contradict. */
export async function targetsOf(
  client: ApiClient,
  { named = [], files = [], isRecursive = false, kustomization, selector }: Selection,
  given: string | undefined,
): Promise<(Target | Refusal)[]> {
  const namespace = given ?? client.endpoint.namespace;
  const requirements = parseSelector(selector ?? '');
  const isSelected = (labels: JsonObject): boolean => requirements.every((each) => meets(labels as Labels, each));
  const targets: (Target | Refusal)[] = [];
  for (const { kind, name } of named) {
    const names = name ? [name] : await namesOf(client, kind, namespace, selector);
    targets.push(...names.map((each) => ({ kind, namespace, name: each })));
  }
  if (named.length > 0) return targets;

  const texts = await (kustomization ? renderKustomization(kustomization, client) : readFiles(files, isRecursive));
  for (const manifest of texts.flatMap(manifestsIn)) {
    if ('error' in manifest) {
      targets.push(manifest);
      continue;
    }
    const { apiVersion, kind, name, labels } = manifest;
    const target = { kind, namespace: manifest.namespace || namespace, name };
    if (given && target.namespace !== given && kindInfo(kind)?.namespaced)
      targets.push({ error: `${kind} "${name}" is in the namespace "${target.namespace}", and -n gives "${given}"` });
    else if (apiVersion !== 'apps/v1' || !AWAITED_KINDS.includes(kind)) {
      // kubectl reads the object for its labels. It may be a Secret, so the file's are taken.
      const what = AWAITED_KINDS.includes(kind) ? `${kind} of ${apiVersion}` : kind;
      if (isSelected(labels)) targets.push({ error: `no status viewer has been implemented for ${what}` });
    } else {
      const live = selector ? await fetchWorkload(client, target) : undefined;
      if (!live || isSelected(objectOf(objectOf(live.metadata).labels))) targets.push(target);
    }
  }
  return targets;
}

async function namesOf(client: ApiClient, kind: string, namespace: string, labelSelector?: string): Promise<string[]> {
  const path = withQuery(resourcePath(kindOf({ kind }), namespace), { labelSelector });
  const list = await client.json(path);
  if (!('items' in list))
    throw new RequestError(client.urlOf(path), 'the reply is not a list; is this a Kubernetes API server?');
  return objectsOf(list.items).flatMap(({ metadata }) => stringOf(objectOf(metadata).name) ?? []);
}
