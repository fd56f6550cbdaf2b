import { definitionOf, isAddOn, kindInfo, qualifiedKind } from '../core/kinds/index';
import { isCustomGroup } from '../core/kinds/served';
import type { KindInfo, ServedKind } from '../core/model/kinds';
import { objectOf, objectsOf, stringOf, stringsOf, type JsonObject } from '../core/util/json';
import { apiVersionOf } from './collection';
import type { ApiClient } from './http/client';
import { RequestError } from './http/errors';

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join();

/**
 * Which kinds a cluster serves. A list cannot tell, because permissions are checked first: it is forbidden even where
 * there is no such kind.
 */
export class Discovery {
  private answer?: Promise<ServedKind[] | RequestError>;
  /** Stands if asking again fails. */
  private earlier?: ServedKind[];

  constructor(private readonly client: ApiClient) {}

  /** Those outside the core group. The server is asked once. */
  kinds(): Promise<ServedKind[] | RequestError> {
    return (this.answer ??= discover(this.client, '/apis').then((answer) =>
      answer instanceof RequestError ? (this.earlier ?? answer) : (this.earlier = answer),
    ));
  }

  forget(): void {
    this.answer = undefined;
  }

  /** Several where groups share the name, and none if it is not served. */
  async named(kind: string): Promise<KindInfo[]> {
    const known = kindInfo(kind);
    if (definitionOf(kind) && !isAddOn(kind)) return known ? [known] : [];
    const served = await this.kinds();
    if (served instanceof RequestError) throw served;
    return known && !known.group ? [known] : served.filter((each) => each.kind === kind);
  }
}

/** The kinds that can be listed, each at one version. */
export async function discover(client: ApiClient, root: '/api' | '/apis'): Promise<ServedKind[] | RequestError> {
  try {
    const { items, groups } = await client.json(root, { headers: { accept: AGGREGATED } });
    const custom = objectsOf(groups).filter(({ name }) => isCustomGroup(stringOf(name) ?? ''));
    const unaggregated = await Promise.all(custom.map((group) => fetchGroup(client, group)));
    return [...objectsOf(items), ...unaggregated].flatMap(kindsOfGroup);
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

/** Before 1.27 each version of each group takes a request. This gives them the aggregated form. */
async function fetchGroup(client: ApiClient, { name, versions }: JsonObject): Promise<JsonObject> {
  const fetchVersion = async ({ version }: JsonObject): Promise<JsonObject> => {
    const path = `/apis/${encodeURIComponent(String(name))}/${encodeURIComponent(String(version))}`;
    // An aggregated API that is down has a finding of its own.
    const { resources } = await client.json(path, { isSentOnce: true }).catch((): JsonObject => ({}));
    return {
      version,
      resources: objectsOf(resources).map((each) => ({
        ...each,
        resource: each.name,
        singularResource: each.singularName,
        responseKind: { kind: each.kind },
        scope: each.namespaced ? 'Namespaced' : 'Cluster',
      })),
    };
  };
  return { metadata: { name }, versions: await Promise.all(objectsOf(versions).map(fetchVersion)) };
}

/** The preferred version comes first, and is taken unless the kind's file was written for another that is served. */
function kindsOfGroup({ metadata, versions }: JsonObject): ServedKind[] {
  const group = stringOf(objectOf(metadata).name) ?? '';
  const kinds = new Map<string, ServedKind>();
  for (const entry of objectsOf(versions).filter(({ freshness }) => freshness !== 'Stale')) {
    const version = stringOf(entry.version) ?? '';
    for (const { resource, responseKind, scope, singularResource, shortNames, verbs } of objectsOf(entry.resources)) {
      const [plural, name] = [stringOf(resource), stringOf(objectOf(responseKind).kind)];
      if (!plural || !name || !stringsOf(verbs).includes('list')) continue;
      const kind = qualifiedKind(name, apiVersionOf({ group, version }));
      const served = kinds.get(plural) ?? {
        kind,
        group,
        version,
        plural,
        namespaced: scope === 'Namespaced',
        aliases: [...stringsOf([singularResource]), ...stringsOf(shortNames)],
        versions: [],
        isWatchable: stringsOf(verbs).includes('watch'),
      };
      const definition = definitionOf(kind);
      if (definition && version === (definition.version ?? 'v1')) served.version = version;
      kinds.set(plural, { ...served, versions: [...served.versions, version] });
    }
  }
  return [...kinds.values()];
}
