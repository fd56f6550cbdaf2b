import { setTimeout as sleep } from 'node:timers/promises';
import type { Write } from '../core/fixes/writes';
import { kindInfo } from '../core/kinds/index';
import { InputError } from '../core/model/input-error';
import type { PatchType } from '../core/model/action';
import type { KindInfo } from '../core/model/kinds';
import type { ObjectRef } from '../core/model/ref';
import { objectOf, type JsonObject } from '../core/util/json';
import { resolveEndpoint } from './auth/kubeconfig';
import { resourcePath, withQuery } from './collection';
import { findHelm, runHelm } from './helm';
import type { ApiClient } from './http/client';
import { RequestError } from './http/errors';

const PATCH_TYPES = {
  strategic: 'application/strategic-merge-patch+json',
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
};
const REVIEWS = { group: 'authorization.k8s.io', plural: 'selfsubjectaccessreviews' };
const MAX_RESENDS = 2;
const MAX_PAUSE_MS = 5000;

/** The only code that sends anything but GET, or has Helm do so. */
export class Writer {
  constructor(private readonly client: ApiClient) {}

  get place(): { context: string; kubeconfig?: string; server: string } {
    const { context, kubeconfig, server } = this.client.endpoint;
    return { context, kubeconfig, server: server.host };
  }

  /** By the cluster's clock. */
  now(): number {
    return this.client.now();
  }

  /** Whole and unmasked, so never to be shown as it is. */
  async read(ref: ObjectRef): Promise<JsonObject | undefined> {
    try {
      return await this.client.json(resourcePath(kindOf(ref), ref.namespace, ref.name));
    } catch (error) {
      if (error instanceof RequestError && error.status === 404) return undefined;
      throw error;
    }
  }

  /** The right that the user lacks, in words. Nothing if the server will not say: the dry run then tells. */
  async lacks(verb: string, ref: ObjectRef, subresource?: string): Promise<string | undefined> {
    const { group, plural } = kindOf(ref);
    const { namespace } = ref;
    const name = verb === 'create' && !subresource ? '' : ref.name;
    const resourceAttributes = { verb, group, resource: plural, subresource, namespace, name };
    const review = { apiVersion: `${REVIEWS.group}/v1`, kind: 'SelfSubjectAccessReview', spec: { resourceAttributes } };
    const answer = await this.send('POST', resourcePath(REVIEWS), review).catch(() => undefined);
    if (objectOf(answer?.status).allowed !== false) return undefined;
    return `${verb} ${plural}${group && `.${group}`}${subresource ? `/${subresource}` : ''}${namespace ? ` in ${namespace}` : ''}`;
  }

  /** Rejects, in words for the user, if there is no Helm to run. */
  requireHelm(): void {
    findHelm(this.client.endpoint);
  }

  /** Helm reads the kubeconfig afresh, where the context may by now name another cluster. */
  helm(args: readonly string[], onLine: (line: string) => void, interrupt: AbortSignal): Promise<boolean> {
    const { endpoint } = this.client;
    if (resolveEndpoint(endpoint, endpoint.host).server.href !== endpoint.server.href)
      throw new InputError(`The context ${endpoint.context} now names another server. Nothing was run.`);
    return runHelm(endpoint, args, onLine, interrupt);
  }

  dryRun(write: Write): Promise<JsonObject> {
    return this.request(write, {}, true);
  }

  /** The same login on other connections, for a check's own reads and dry runs. */
  sibling(): ApiClient {
    return this.client.sibling();
  }

  /** A dry run of a manifest of any kind. The answer is whole and unmasked. */
  tryCreate(kind: KindInfo, namespace: string | undefined, object: JsonObject): Promise<JsonObject> {
    return this.tryOut('POST', resourcePath(kind, namespace), object, 'application/json');
  }

  tryPatch(kind: KindInfo, { namespace, name }: ObjectRef, patch: JsonObject, type: PatchType): Promise<JsonObject> {
    return this.tryOut('PATCH', resourcePath(kind, namespace, name), patch, PATCH_TYPES[type]);
  }

  /** Fails with 409 unless the object is still `seen`: that very version to patch, and that very object to delete. */
  commit(write: Write, seen: JsonObject | undefined): Promise<JsonObject> {
    return this.request(write, objectOf(seen?.metadata), false);
  }

  private request(write: Write, { uid, resourceVersion }: JsonObject, isDry: boolean): Promise<JsonObject> {
    const { namespace, name } = write.ref;
    const path = resourcePath(kindOf(write.ref), namespace, write.verb === 'create' ? undefined : name);
    const below = write.verb === 'patch' && write.subresource ? `/${write.subresource}` : '';
    const url = withQuery(path + below, { dryRun: isDry ? 'All' : undefined, fieldManager: 'watchglass' });
    if (write.verb === 'create') return this.send('POST', url, write.object);
    if (write.verb === 'patch')
      return this.send('PATCH', url, pinned(write.patch, resourceVersion), PATCH_TYPES[write.patchType]);
    // When a DELETE has a body, the server reads its options there and ignores the query.
    return this.send('DELETE', url, {
      apiVersion: 'v1',
      kind: 'DeleteOptions',
      dryRun: isDry ? ['All'] : undefined,
      preconditions: { uid },
      gracePeriodSeconds: write.force ? 0 : undefined,
    });
  }

  /** It changes nothing, so it may reuse a connection, and be sent again if that was stale or the server was busy. */
  private async tryOut(method: string, path: string, body: object, type: string): Promise<JsonObject> {
    const url = withQuery(path, { dryRun: 'All', fieldManager: 'watchglass', fieldValidation: 'Strict' });
    for (let resends = 0; ; resends++) {
      try {
        return await this.send(method, url, body, type, false);
      } catch (error) {
        const isPassing = error instanceof RequestError && (error.status === 429 || error.code === 'ECONNRESET');
        if (!isPassing || resends === MAX_RESENDS) throw error;
        await sleep(Math.min(error.retryAfterMs ?? 0, MAX_PAUSE_MS));
      }
    }
  }

  /** On a new connection, since a write that fails on a stale one must not be sent again. */
  private send(
    method: string,
    path: string,
    body: object,
    type = 'application/json',
    ownConnection = true,
  ): Promise<JsonObject> {
    const json = JSON.stringify(body);
    const headers = { 'content-type': type, 'content-length': `${Buffer.byteLength(json)}` };
    return this.client.json(path, {
      write: { method, body: json },
      headers,
      ownConnection,
      answerWithinMs: 35_000,
    });
  }
}

function pinned(patch: object, resourceVersion: unknown): object {
  if (resourceVersion === undefined) return patch;
  if (Array.isArray(patch))
    return [...(patch as unknown[]), { op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion }];
  return { ...patch, metadata: { ...objectOf(objectOf(patch).metadata), resourceVersion } };
}

function kindOf({ kind }: ObjectRef): KindInfo {
  const info = kindInfo(kind);
  if (!info) throw new InputError(`Watchglass does not change ${kind} objects`);
  return info;
}
