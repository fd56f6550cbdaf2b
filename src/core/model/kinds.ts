export interface KindInfo {
  kind: string;
  /** Empty for the core group. */
  group: string;
  /** Absent for v1. */
  version?: string;
  plural: string;
  shortName?: string;
  namespaced: boolean;
}

/** As discovery gives it. `kind` has its group if it only shares its name with a kind that has a file. */
export interface ServedKind extends KindInfo {
  /** Its singular and its short names. */
  aliases: readonly string[];
  versions: readonly string[];
  isWatchable?: boolean;
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** `Ingresses`, `NetworkPolicies`, `Endpoints`. */
export function pluralKind(kind: string): string {
  const [name = ''] = kind.split('.');
  if (/[^su]s$/.test(name)) return name;
  return /(?:s|x|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}
