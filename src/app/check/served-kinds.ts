// Whether the cluster serves a kind at the very version that a manifest names.
import type { ApiClient } from '../../cluster/http/client';
import { RequestError } from '../../cluster/http/errors';
import { isCustomGroup } from '../../core/kinds/served';
import { groupOf, type KindInfo } from '../../core/model/kinds';
import { objectsOf, stringOf, stringsOf, type JsonObject } from '../../core/util/json';

export interface Served extends KindInfo {
  /** Another server behind the API might ignore `dryRun`, and write. */
  honoursDryRun: boolean;
}

export class ServedKinds {
  private readonly resources = new Map<string, Promise<JsonObject[] | RequestError>>();

  constructor(private readonly client: ApiClient) {}

  /** Why the cluster cannot be read at all. */
  async reach(): Promise<RequestError | undefined> {
    const answer = await this.resourcesOf('v1');
    return answer instanceof RequestError ? answer : undefined;
  }

  /** Undefined if it is not served. */
  async find(apiVersion: string, kind: string): Promise<Served | RequestError | undefined> {
    const resources = await this.resourcesOf(apiVersion);
    if (resources instanceof RequestError) return resources.status === 404 ? undefined : resources;
    const found = resources.find((each) => each.kind === kind && /^[\w-]+$/.test(stringOf(each.name) ?? ''));
    const group = groupOf(apiVersion);
    return (
      found && {
        kind,
        group,
        version: apiVersion.split('/').at(-1),
        plural: stringOf(found.name) ?? '',
        namespaced: found.namespaced === true,
        // Only a kind that the API server's own code stores has that hash.
        honoursDryRun: stringsOf(found.verbs).includes('get') && (!isCustomGroup(group) || !!found.storageVersionHash),
      }
    );
  }

  private resourcesOf(apiVersion: string): Promise<JsonObject[] | RequestError> {
    const path = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const answer =
      this.resources.get(apiVersion) ??
      this.client.json(path).then(
        ({ resources }) => objectsOf(resources),
        (error: unknown) => RequestError.from(this.client.urlOf(path), error),
      );
    this.resources.set(apiVersion, answer);
    return answer;
  }
}
