import type { CauseId } from './cause';

/** One step of a request's way to a container. */
export interface Hop {
  /** Which way it belongs to, by its Service and port. */
  path: string;
  type: 'route' | 'dns' | 'service' | 'port' | 'endpoints' | 'policies' | 'container' | 'tls' | 'readiness';
  name: string;
  /** `affected` fails because another hop does. */
  state: 'ok' | 'failed' | 'affected' | 'untested';
  detail: string;
  /** Null if no test was sent, and only the objects were read. */
  testedFrom: string | null;
  cause?: CauseId;
}

export const HOP_LABELS: Record<Hop['type'], string> = {
  route: 'Route',
  dns: 'DNS',
  service: 'Service',
  port: 'Port',
  endpoints: 'Endpoints',
  policies: 'Policies',
  container: 'Container',
  tls: 'TLS',
  readiness: 'Readiness',
};

export function testedWords({ state, testedFrom }: Hop): string {
  if (testedFrom) return `tested from ${testedFrom}`;
  return state === 'untested' ? 'not tested' : 'read from the objects';
}

/** Splits hops by their path. */
export function byPath(hops: readonly Hop[]): [string, Hop[]][] {
  return [...new Set(hops.map(({ path }) => path))].map((path) => [path, hops.filter((hop) => hop.path === path)]);
}
