// kubectl's connection flags, laid over a kubeconfig's entries by clientcmd's rules.
import { resolve } from 'node:path';
import { InputError } from '../../core/model/input-error';
import type { Entry } from './config-file';
import type { ClusterFields } from './config-schema';

/** Each field that is set wins over the kubeconfig's field of the same name. */
export interface Overrides {
  context?: { cluster?: string; user?: string };
  cluster?: {
    server?: string;
    'certificate-authority'?: string;
    'insecure-skip-tls-verify'?: boolean;
    'tls-server-name'?: string;
  };
  user?: {
    token?: string;
    'client-certificate'?: string;
    'client-key'?: string;
    as?: string;
    'as-uid'?: string;
    'as-groups'?: string[];
  };
  requests?: RequestOverrides;
}

export interface RequestOverrides {
  /** For each request that has no limit of its own. */
  answerWithinMs?: number;
  /** Gets a line for each request, which has no header and no body. */
  log?: (line: string) => void;
}

const PATH_FIELDS = new Set(['certificate-authority', 'client-certificate', 'client-key']);

export function overriddenCluster(
  entry: Entry<ClusterFields> | undefined,
  given: Overrides['cluster'] = {},
): Entry<ClusterFields> {
  const replacesTrust = given['certificate-authority'] || given['insecure-skip-tls-verify'];
  return overridden<ClusterFields>(entry, given, {
    ...(replacesTrust && {
      'certificate-authority': null,
      'certificate-authority-data': null,
      'insecure-skip-tls-verify': null,
    }),
    // That name was the other server's.
    ...(given.server && { 'tls-server-name': null }),
  });
}

/**
 * What reports call a context whose cluster or user was overridden. It is no context's name, so that a command that is
 * made from a recording cannot run on the context's own cluster, or as its own user.
 */
export function overriddenName(name: string | undefined, server: URL, { context, cluster, user }: Overrides): string {
  const changes = [
    context?.cluster && `cluster ${context.cluster}`,
    name && cluster?.server && `server ${server.host}`,
    context?.user && `user ${context.user}`,
    user?.token && 'given token',
    user?.['client-certificate'] && 'given certificate',
    user?.as && `as ${user.as}`,
    !user?.as && (user?.['as-uid'] || user?.['as-groups']?.length) && 'given impersonation',
  ].filter(Boolean);
  return `${name || server.host}${changes.length > 0 ? ` (${changes.join(', ')})` : ''}`;
}

/**
 * The flags with which kubectl reaches the same cluster as the same user, if any was overridden. A secret is replaced by
 * a word that the server refuses: without its flag, the command would run as the kubeconfig's user.
 */
export function flagsOf(name: string | undefined, { context, cluster, user }: Overrides): string[] | undefined {
  const shown = {
    ...context,
    ...cluster,
    ...user,
    server: cluster?.server?.replace(/^(\w+:\/\/)?[^/]*@/, '$1USER:PASSWORD@'),
    token: user?.token && 'YOUR_TOKEN',
  };
  const flags = setFields(shown).flatMap(([field, value]) =>
    [value].flat().map((each) => `--${field === 'as-groups' ? 'as-group' : field}=${each}`),
  );
  return flags.length > 0 ? [...(name ? [`--context=${name}`] : []), ...flags] : undefined;
}

/** A field that is empty or false is not set, so an unset variable in a script changes nothing. */
function setFields(given: object): [field: string, value: string | true | string[]][] {
  return Object.entries(given as Record<string, string | boolean | string[] | undefined>).flatMap(([field, value]) => {
    if (!value || (value !== true && value.length === 0)) return [];
    return [[field, typeof value === 'string' && PATH_FIELDS.has(field) ? resolve(value) : value]];
  });
}

export function overridden<Fields>(
  entry: Entry<Fields> | undefined,
  given: Fields | undefined,
  cleared?: Fields,
): Entry<Fields> {
  const set = Object.fromEntries(setFields(given ?? {}));
  return {
    name: entry?.name ?? '',
    fields: { ...entry?.fields, ...cleared, ...set } as Fields,
    pathOf: entry?.pathOf ?? resolve,
    fault: (why, ...path) =>
      entry && !Object.hasOwn(set, path[0] ?? '')
        ? entry.fault(why, ...path)
        : new InputError(`Cannot use the connection flags: ${why}`),
  };
}
