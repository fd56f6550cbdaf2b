import type { PodFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { podsBehind, resolveAddress } from '../../world/address';
import type { World } from '../../world/world';

// Who says what, by its usual port.
const DIALECTS: readonly [RegExp, number][] = [
  [/mysql|mariadb|read-only option|Too many connections|max_user_connections|connection errors/, 3306],
  [/read-only transaction|too many c|connection slots/, 5432],
  [/READONLY|max number of clients/, 6379],
  [/NotWritablePrimary/, 27_017],
];
const HOST = /[a-z][a-z\d.-]{1,252}/g;

/** The workload behind the one Service of that kind of database that a client's settings or log name. */
export function databaseOf(world: World, client: PodFacts, container: string, said: string): ObjectRef | undefined {
  const port = DIALECTS.find(([words]) => words.test(said))?.[1];
  const { env = [], commandLine = [] } = client.containers.find(({ name }) => name === container) ?? {};
  const logged = (world.log(client.ref, container) ?? []).filter((line) => line.includes(`:${port}`));
  const hosts = new Set([...env.map(({ value = '' }) => value), ...commandLine, ...logged].join(' ').match(HOST));
  const servers = [...hosts].flatMap((host) => {
    const found = resolveAddress(world, host, client.ref.namespace);
    if (found?.type !== 'service' || !found.ports.some((each) => each.port === port)) return [];
    return podsBehind(world, found.ref).map(({ ref }) => world.rolloutOf(ref));
  });
  return new Set(servers.map(({ name }) => name)).size === 1 ? servers[0] : undefined;
}
