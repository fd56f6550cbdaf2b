import { PODS } from '../core/kinds/pod';
import type { NamespacePresence } from '../core/world/namespaces';
import { collectionPath, resourcePath } from './collection';
import type { ApiClient } from './http/client';
import { RequestError } from './http/errors';

/** For a user who may list the pods of a namespace, and may not list namespaces. */
export async function fetchNamespacePresence(client: ApiClient, name: string): Promise<NamespacePresence> {
  const statusOf = (path: string): Promise<number | undefined> =>
    client.text(path).then(
      () => 200,
      (error: unknown) => (error instanceof RequestError ? error.status : undefined),
    );
  const status = await statusOf(resourcePath({ group: '', plural: 'namespaces' }, undefined, name));
  if (status === 200) return 'present';
  if (status === 404) return 'absent';
  // A permission that does not hold across the cluster comes from a RoleBinding, which is in the namespace.
  return (await statusOf(collectionPath({ kind: PODS }, { limit: 1 }))) === 403 ? 'present' : 'unconfirmed';
}
