import type { KindInfo } from '../core/model/kinds';
import { objectsOf } from '../core/util/json';
import { apiVersionOf } from './collection';
import type { ApiClient } from './http/client';
import { RequestError } from './http/errors';

/**
 * Undefined if the server does not say. A list cannot tell, because permissions are checked first: it is forbidden even
 * where there is no such kind. Nor can the group: Argo CD shares one with Argo Rollouts.
 */
export async function isServed(client: ApiClient, kind: KindInfo): Promise<boolean | undefined> {
  try {
    const { resources } = await client.json(`/apis/${apiVersionOf(kind)}`);
    return objectsOf(resources).some(({ name }) => name === kind.plural);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return error.status === 404 ? false : undefined;
  }
}
