// Which database a client means, where its error gives no address.
import type { PodFacts, ServiceFacts } from '../../model/facts';
import { refKey, sameRef, type ObjectRef } from '../../model/ref';
import { podsBehind, resolveAddress, workloadsSelected } from '../../world/address';
import type { World } from '../../world/world';

// Who says what, by its usual port.
const DIALECTS: readonly [RegExp, number][] = [
  [/mysql|mariadb|read-only option|Too many connections|max_user_connections|connection errors/, 3306],
  [/Access denied for user|Unknown database|Communications link failure/, 3306],
  [/read-only transaction|too many c|connection slots|password authentication|pg_hba|PSQLException/, 5432],
  [/READONLY|max number of clients|WRONGPASS|NOAUTH/, 6379],
  [/NotWritablePrimary|Mongo/, 27_017],
];
const SCHEME = /\w{1,20}:\/\//g;
const HOST = /[a-z][a-z\d.-]{1,252}/g;

export interface Database {
  service: ServiceFacts;
  workload: ObjectRef;
}

/**
 * The one database of that sort that a client's settings or log name. Its address may be in a Secret or a
 * configuration server: `mayGuess` then takes those of its namespace, unless it names one elsewhere.
 */
export function databaseOf(
  world: World,
  client: PodFacts,
  container: string,
  said: string,
  mayGuess: boolean,
): Database | undefined {
  const port = DIALECTS.find(([words]) => words.test(said))?.[1];
  if (!port) return undefined;
  const { namespace } = client.ref;
  const own = world.rolloutOf(client.ref);
  const { env = [], commandLine = [] } = client.containers.find(({ name }) => name === container) ?? {};
  const logged = (world.log(client.ref, container) ?? []).filter((line) => line.includes(`:${port}`));
  const settings = [...env.map(({ value = '' }) => value), ...commandLine, ...logged].join(' ');
  const behind = (service: ServiceFacts): Database[] =>
    service.ports.some((each) => each.port === port)
      ? [...podsBehind(world, service.ref), ...workloadsSelected(world, service.ref)]
          .map(({ ref }) => ({ service, workload: world.rolloutOf(ref) }))
          .filter(({ workload }) => !sameRef(workload, own))
      : [];
  const named = [...new Set(settings.replace(SCHEME, ' ').match(HOST))].flatMap((host) => {
    const found = resolveAddress(world, host, namespace);
    return found?.type === 'service' ? behind(found) : [];
  });
  if (named.length > 0 || !mayGuess || settings.includes(`:${port}`)) return sole(named);
  const near = world.services.filter(({ ref }) => ref.namespace === namespace).flatMap(behind);
  const stemOf = ({ name }: ObjectRef): string => name.replace(/[-_]?(?:db|database)?(?:-.*)?$/, '');
  // `registry-db` belongs to `registry`, and is no other workload's.
  const isPrivate = ({ workload }: Database): boolean =>
    world.podOwners.some((each) => each.name === stemOf(workload) && !sameRef(each, workload) && !sameRef(each, own));
  return (
    sole(near) ??
    sole(near.filter(({ workload }) => stemOf(workload) === own.name)) ??
    sole(near.filter((each) => !isPrivate(each)))
  );
}

function sole(databases: readonly Database[]): Database | undefined {
  return new Set(databases.map(({ workload }) => refKey(workload))).size === 1 ? databases[0] : undefined;
}
